import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings

# "quick" tries the same cases on every run, and does not shrink, which can take minutes here.
# `--hypothesis-profile=thorough` explores, and shrinks what it finds.
BASE = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.register_profile("thorough", BASE, max_examples=2000, report_multiple_bugs=False)
settings.register_profile(
    "quick",
    BASE,
    max_examples=100,
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],
    report_multiple_bugs=False,
)
settings.load_profile("quick")


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in an empty folder, and checks that it shows no traceback."""

    def run(*arguments, stdin=b"", env=None):
        result = subprocess.run(
            [sys.executable, "-m", "lexgen", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | {"PYTHONUTF8": "1"} | (env or {}),
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        assert "Traceback" not in result.stderr
        return result

    return run
