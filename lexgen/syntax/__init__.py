"""Internal: from spec text to rules. The only part of the core that knows lark."""
