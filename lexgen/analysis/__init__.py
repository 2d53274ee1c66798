"""Internal: what can be proved about a spec from its automaton."""
