"""Runs the benchmark, or the sections that are named."""

import argparse
import platform
from pathlib import Path

from benchmarks import (
    chart,
    cliffs,
    columns,
    context,
    generation,
    importing,
    installing,
    machines,
    parsing,
    reading,
    scaling,
    scanning,
    short_texts,
    starting,
    throughput,
)

SECTIONS = {
    "throughput": throughput.measure,
    "reading": reading.measure,
    "parsing": parsing.measure,
    "context": context.measure,
    "cliffs": cliffs.measure,
    "scan": scanning.measure,
    "start": starting.measure,
    "pygments": installing.measure_pygments,
    "install": installing.measure,
    "antlr": importing.measure,
    "columns": columns.measure,
    "short": short_texts.measure,
    "scaling": scaling.measure,
    "generation": generation.measure,
    "machines": machines.measure,
}

parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the throughput as an SVG file")
options = parser.parse_args()
if unknown := set(options.sections) - set(SECTIONS):
    parser.error(f"no section is named {unknown.pop()}; choose from {', '.join(SECTIONS)}")
print(f"{platform.python_implementation()} {platform.python_version()} on {platform.machine()}")
for section in options.sections or SECTIONS:
    results = SECTIONS[section]()
    if section == "throughput" and options.chart:
        chart.draw(results, options.chart)
