import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"
NODE = ROOT / "tests/node"
_NO_SKIP = bool(os.environ.get("KIKKAKE_TESTS_NO_SKIP"))


def missing(what):
    (pytest.fail if _NO_SKIP else pytest.skip)(f"needs {what}")


def node_module(name):
    path = NODE / "node_modules" / name
    return path if path.exists() else missing("Node.js; `make test` installs the checkers")
