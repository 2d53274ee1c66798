"""Internal: rules that were written for PLY or lark, run as they are or rewritten as a spec."""
