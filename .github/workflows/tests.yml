name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # pip and pre-commit clone the checkout.
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
        python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable ".[test]"
      - run: python -m pytest -n auto -rs

  # The tests of the compiled loop, without the compiled packages of the extra `test`.
  free-threaded:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14t"
      - run: python -m pip install --editable ".[hypothesis,ply,pygments,sly]" pytest pytest-xdist
      - run: python .ci/check_wheel.py
      - run: >-
          python -m pytest -n auto -rs tests/test_against_reference.py tests/test_going_back.py
          tests/test_native.py tests/test_portability.py
