"""Running the machine."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from lexgen.runtime.machines.tables import (
    _ACCEPTING,
    _OUTPUTS,
    _PACKED,
    _STAYS,
    _STEP_ACTIONS,
    INITIAL,
    INPUTS,
    STATES,
    _Output,
)
from lexgen.runtime.tables.unpacking import _numbers, _rows

_STEPS = [
    (_STEP_ACTIONS[action], STATES[target], _OUTPUTS[output])
    for action, target, output in _rows(3, _PACKED["steps"])
]
_MOVES = {
    state: {symbol: _STEPS[cell] for symbol, cell in zip(INPUTS, cells) if cell}
    for state, cells in zip(STATES, _rows(len(INPUTS), _PACKED["cells"])[1:])
}
_OUTPUT_OF = {state: _OUTPUTS[n] for state, n in zip(STATES, _numbers(_PACKED["state outputs"]))}
_Listener = Callable[[Any], object]  # What it is told depends on the machine.


class NoTransition(ValueError):
    """There is no move from `state` on `symbol`. `state` is None if the stack is empty."""

    def __init__(self, state: str | None, symbol: str) -> None:
        super().__init__(state, symbol)
        self.state, self.symbol = state, symbol

    def __str__(self) -> str:
        if self.state is None:
            return f"no transition on {self.symbol!r}: the stack is empty"
        inputs = [repr(key) for key, step in _MOVES[self.state].items() if step[0] != "reject"]
        takes = ", ".join([*inputs[:12], "..."] if len(inputs) > 12 else inputs) or "no input"
        return f"no transition on {self.symbol!r} from {self.state!r}, which takes {takes}"


def _checked(state: str) -> str:
    if state not in _MOVES:
        raise ValueError(f"no state is named {state!r}; STATES lists them")
    return state


class Machine:
    """A running machine. Its active state is the top of a stack, which starts as INITIAL alone."""

    def __init__(self) -> None:
        self._stack = [INITIAL]
        self._functions: dict[str | None, Callable[[Machine], object]] = {}
        self._listeners: list[_Listener] = []
        self._inbox: deque[str] = deque()

    def __repr__(self) -> str:
        return f"<Machine with stack {self.stack}>"

    @property
    def state(self) -> str | None:
        """The active state, or None if the stack is empty."""
        return self._stack[-1] if self._stack else None

    @property
    def stack(self) -> tuple[str, ...]:
        """The stack of states, the active one last."""
        return tuple(self._stack)

    def reset(self) -> None:
        """Return to the initial state. Listeners and state functions stay."""
        self._stack = [INITIAL]

    def tick(self, symbol: str) -> _Output:
        """Take one step and return its output. NoTransition leaves the state as it was."""
        stack = self._stack
        step = _MOVES[stack[-1]].get(symbol) if stack else None
        if step is None:
            if _STAYS and stack:
                return _OUTPUT_OF[stack[-1]]
            raise NoTransition(self.state, symbol)
        action, target, output = step
        if action == "goto":
            stack[-1] = target
        elif action == "push":
            self.push_state(target)
        elif action == "pop":
            stack.pop()
            return _OUTPUT_OF[stack[-1]] if output is None and stack else output
        else:
            raise NoTransition(self.state, symbol)
        return output

    def simulate(self, symbols: Iterable[str]) -> list[_Output]:
        """Take a step for each symbol, from the present state, and return the outputs."""
        return list(map(self.tick, symbols))

    def set_state(self, state: str) -> None:
        """Replace the active state."""
        self._stack[-1:] = [_checked(state)]

    def push_state(self, state: str) -> None:
        """Make a state active above the present one, unless it is active already."""
        if _checked(state) != self.state:
            self._stack.append(state)

    def pop_state(self) -> str:
        """Remove the active state and return it. Raises IndexError if the stack is empty."""
        if not self._stack:
            raise IndexError("the stack of states is empty")
        return self._stack.pop()

    def on(self, state: str, function: Callable[[Machine], object]) -> None:
        """Set the function that `update` calls while a state is active."""
        self._functions[_checked(state)] = function

    def update(self) -> None:
        """Call the active state's function with this machine, if there is one."""
        if (function := self._functions.get(self.state)) is not None:
            function(self)

    def subscribe(self, listener: _Listener) -> None:
        """Have a function told each output that `send` causes.

        In a machine with no outputs, it is told the label, or True, on entering an accepting state.
        """
        self._listeners = [*self._listeners, listener]

    def send(self, symbol: str) -> None:
        """Take a step and tell the listeners. A symbol that one of them sends waits its turn."""
        inbox = self._inbox
        inbox.append(symbol)
        if len(inbox) > 1:
            return
        try:
            while inbox:
                self._receive(inbox[0])
                inbox.popleft()
        finally:
            inbox.clear()

    def _receive(self, symbol: str) -> None:
        if len(_OUTPUTS) > 1:
            if (output := self.tick(symbol)) is not None:
                for listener in self._listeners:
                    listener(output)
            return
        try:
            self.tick(symbol)
        except NoTransition:
            self.reset()
            return
        if (label := _ACCEPTING.get(self.state)) is not None:
            try:
                for listener in self._listeners:
                    listener(label)
            finally:
                self.reset()


def _acceptance(symbols: Iterable[str]) -> str | bool | None:
    machine = Machine()
    try:
        for symbol in symbols:
            machine.tick(symbol)
    except NoTransition:
        return None
    return _ACCEPTING.get(machine.state)


def accepts(symbols: Iterable[str]) -> bool:
    """Whether the symbols lead from the initial state to an accepting one."""
    return _acceptance(symbols) is not None


def recognize(symbols: Iterable[str]) -> str | None:
    """The label of the accepting state that the symbols lead to, or None."""
    label = _acceptance(symbols)
    return label if isinstance(label, str) else None
