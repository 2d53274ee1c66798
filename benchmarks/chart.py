"""The throughput as a picture."""

from pathlib import Path

from benchmarks.peers import library
from benchmarks.timing import Results

_SHOWN = ["lexgen", "lexgen, pure Python", "re loop", "SLY", "PLY", "lark", "re2c"]
_LABEL_BOX = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}  # Hides the line at 1.


def draw(results: Results, path: Path) -> None:
    library("matplotlib").rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "lexgen"})
    figure = library("matplotlib.figure").Figure(figsize=(11, 3.2), layout="constrained")
    panels = figure.subplots(1, len(results), sharex=True, sharey=True)
    for panel, (workload, taken) in zip(panels, results.items(), strict=True):
        names = [name for name in reversed(_SHOWN) if name in taken]
        speeds = [taken["re loop"] / taken[name] for name in names]
        colours = ["#2a6fb0" if name.startswith("lexgen") else "#a9b0b8" for name in names]
        bars = panel.barh(names, speeds, color=colours)
        labels = [f"{speed:.2g}" if speed < 10 else f"{speed:.0f}" for speed in speeds]
        panel.bar_label(bars, labels, padding=2, fontsize=8, bbox=_LABEL_BOX)
        panel.axvline(1, color="black", linewidth=0.6, zorder=0)
        panel.set(title=workload, xscale="log", xlim=(0.02, 40))
        panel.set_xticks([0.1, 1, 10], ["0.1", "1", "10"])
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Speed relative to the re loop (log scale; longer is faster)", fontsize=10)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
