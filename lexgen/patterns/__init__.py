"""Internal: character sets, Unicode data, and patterns and rules free of spelling."""
