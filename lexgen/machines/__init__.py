"""Acceptors, recognizers, Mealy, Moore and stack machines whose states a person lists."""

from lexgen.machines.machine import StateMachine, distinguish, read
from lexgen.machines.model import Transition

__all__ = ["StateMachine", "Transition", "distinguish", "read"]
