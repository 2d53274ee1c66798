"""A spec's tables, unpacked and handed to the compiled loop."""
