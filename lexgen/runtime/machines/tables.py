"""States, inputs and tables."""  # A sample, written by scripts/regenerate.

from __future__ import annotations

from typing import Union

STATES: tuple[str, ...] = (
    "find_leaf", "go_home", "run_away",
)
INPUTS: tuple[str, ...] = (
    "leaf_reached", "cursor_near", "home_reached", "cursor_far",
)
INITIAL = STATES[0]

_Output = Union[str, None]
_OUTPUTS: tuple[_Output, ...] = (None,)
# For each accepting state its label, or True if it has none.
_ACCEPTING: dict[str | None, str | bool] = {}
_STAYS = True  # Whether an input with no transition leaves the state as it is.
_STEP_ACTIONS = ("goto", "pop", "push")
_PACKED = {
    # For each step, counted from 1, its action, its target state and its output.
    "steps": "0 1:1; 0 0-1:2; 0; 0 0:1",
    # By state and input, a step, or 0 for none.
    "cells": "0 0:1 1:2; 0 1:2 2:3; 0 3:4",
    "state outputs": "0*3",
}
