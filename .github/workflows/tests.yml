name: Tests

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  readme:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.13"]
        include:
          - {os: ubuntu-latest, python: "3.11"}
          - {os: ubuntu-latest, python: "3.15"}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: The README's test command
        shell: bash
        run: python -m pip install --quiet --upgrade --target .uv uv && .uv/bin/uv run --locked pytest

  colab:
    name: Colab's versions
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --quiet --upgrade --target .uv uv
      - name: Download the survey, without which chapter 6 is skipped
        run: .uv/bin/uv run --locked python -c "import rosim; rosim.datasets.path('earnings')"
      - run: .uv/bin/uv run --locked .ci/colab/run
