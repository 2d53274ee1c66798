"""The one class that the command line turns into a message."""


class Failure(Exception):
    """A call that cannot be carried out, and one line that says why."""
