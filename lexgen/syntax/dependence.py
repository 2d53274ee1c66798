"""Puts names in the order in which they need each other."""

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from lexgen.errors.diagnostics import Problem, Report
from lexgen.text.quoting import clip


def in_dependency_order(
    needs: Mapping[str, Iterable[str]], offsets: Mapping[str, int], verb: str, report: Report
) -> Iterator[str]:
    """Each name after those that it needs. A cycle is reported, and then cut."""
    graph = {name: [other for other in others if other in needs] for name, others in needs.items()}
    while True:
        try:
            return iter(list(TopologicalSorter(graph).static_order()))
        except CycleError as error:
            cycle: list[str] = error.args[1][:0:-1]
        first = cycle.index(min(cycle, key=offsets.__getitem__))
        cycle = cycle[first:] + cycle[: first + 1]
        message = f"{cycle[0]} {verb} itself: {clip(' -> '.join(cycle), 100)}"
        hint = "for text that nests, use a mode with push and pop"
        report.add(Problem("cycle", message, offsets[cycle[0]], hint))
        graph[cycle[0]] = [other for other in graph[cycle[0]] if other != cycle[1]]
