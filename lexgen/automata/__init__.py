"""Internal: automata over integer symbols, shared by lexers and machines."""
