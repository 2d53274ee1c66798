"""In this spec, no hook is a guard."""

from lexgen.runtime.slow.choosing import _best_match

_next_match = _best_match
