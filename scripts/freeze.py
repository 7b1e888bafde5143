"""Freeze this version into tests/released/: `python -m scripts.freeze [--again]`.

The work is done beside the tests, since it makes its data with their tools.
"""

import runpy

if __name__ == "__main__":
    runpy.run_module("tests.released.freezing", run_name="__main__")
