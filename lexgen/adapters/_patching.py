"""What every `install` has in common."""

from contextlib import ExitStack

from lexgen.matching.lazy_rules import LazyRules, describe_left_out

_PATCHED: set[type] = set()
_ABSENT = object()


def patch(changes: dict[type, dict[str, object]]) -> ExitStack:
    """Give classes other attributes. Leaving the result undoes that, unless it was done already."""
    undo = ExitStack()
    if _PATCHED.isdisjoint(changes):
        _PATCHED.update(changes)
        undo.callback(_PATCHED.difference_update, list(changes))
        for owner, attributes in changes.items():
            for name, value in attributes.items():
                undo.callback(_restore, owner, name, vars(owner).get(name, _ABSENT))
                setattr(owner, name, value)
    return undo


def _restore(owner: type, name: str, value: object) -> None:
    if value is _ABSENT:
        delattr(owner, name)
    else:
        setattr(owner, name, value)


def log_left_out(rules: LazyRules, owner: str) -> None:
    """These are someone else's rules, which the user cannot mend, so this is no warning."""
    if rules.left_out:
        import logging

        logging.getLogger("lexgen").info("%s: %s", owner, describe_left_out([rules]))
