"""Runs the paths in turns, and the user's code on their tokens."""
