"""Internal: what a generated module is made of. `emit/assemble.py` copies these files whole.

They import only the standard library and each other, run on Python 3.9, and share one namespace
once copied. Here they run on the tables of a sample spec and of a sample machine.
"""
