"""Internal: from automata to text. The only part that knows jinja2."""
