"""Internal: rules that were written for other tools, rewritten once as a spec."""
