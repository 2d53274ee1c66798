"""Runs the benchmark, or the sections that are named."""

import argparse
import platform

from benchmarks import machines, scaling, throughput

SECTIONS = {
    "throughput": throughput.measure,
    "scaling": scaling.measure,
    "machines": machines.measure,
}

parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
options = parser.parse_args()
if unknown := set(options.sections) - set(SECTIONS):
    parser.error(f"no section is named {unknown.pop()}; choose from {', '.join(SECTIONS)}")
print(f"{platform.python_implementation()} {platform.python_version()} on {platform.machine()}")
for section in options.sections or SECTIONS:
    SECTIONS[section]()
