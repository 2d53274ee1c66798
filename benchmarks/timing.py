"""Timing in turns, and printing the results as Markdown."""

import gc
import time
from collections.abc import Callable, Iterable, Mapping
from statistics import geometric_mean, median

ROUNDS = 15
_SECONDS_EACH = 4.0  # A slow contestant sits out the later rounds.


def timed(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def _yardstick() -> None:
    for _ in range(400_000):
        pass


def race(contestants: Mapping[str, Callable[[], object]], rounds: int = ROUNDS) -> dict[str, float]:
    """Each one's typical time, in units that only ratios give a meaning.

    They take turns. A shared machine can halve its speed from one second to the next, so each run
    is divided by a fixed loop timed just before and after it, and the median is taken.
    """
    seconds = dict.fromkeys(contestants, 0.0)
    scores: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(rounds):
        for name, run in contestants.items():
            if len(scores[name]) < 3 or seconds[name] < _SECONDS_EACH:
                gc.collect()
                before, taken, after = timed(_yardstick), timed(run), timed(_yardstick)
                seconds[name] += taken
                scores[name].append(taken / (before + after))
    return {name: median(found) for name, found in scores.items()}


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n")
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


Results = dict[str, dict[str, float]]  # Times by workload and contestant.


def print_speeds(title: str, results: Results, duels: Iterable[tuple[str, str, str]]) -> None:
    """A duel is a row's heading, a contestant, and the one to whose speed it is relative."""

    def row(heading: str, name: str, base: str) -> list[str]:
        ratios = [t[base] / t[name] if name in t and base in t else None for t in results.values()]
        if not any(ratios):
            return [heading, *["absent"] * (len(ratios) + 1)]
        ratios.append(geometric_mean(ratios) if all(ratios) else None)
        return [heading, *(times(ratio) if ratio else "" for ratio in ratios)]

    print_table(title, ["", *results, "Geometric mean"], (row(*duel) for duel in duels))


def times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.0f}x"
