"""Acceptors, recognizers, Mealy, Moore and stack machines whose states a person lists."""

from lexgen.machines.machine import StateMachine, distinguish, read

__all__ = ["StateMachine", "distinguish", "read"]
