"""Internal: diagrams of automata and machines. The only part that knows graphviz."""
