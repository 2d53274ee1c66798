"""The input, places in it, and errors at those."""
