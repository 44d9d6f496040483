"""Locates the test inputs."""

import base64
import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("WASMHTML_DATA", ROOT.parent / "shared/data"))


def get_data_file_params(pattern):
    """Parameters for the public data files that match, or one that skips if there are none."""
    skip = pytest.mark.skip(reason="the public test data is absent: see docs/development.md")
    paths = sorted(DATA.glob(pattern))
    return [pytest.param(path, id=path.name) for path in paths] or [pytest.param(None, marks=skip)]


def get_table_case_params(*kinds):
    """Parameters for our own model-labelled cases. Each gains a `markup` key."""
    paths = sorted(ROOT.glob("tests/table/cases*.json"))
    cases = [case for path in paths for case in json.loads(path.read_text("utf-8"))]
    for case in cases:
        case["markup"] = case.get("html") or base64.b64decode(case["html_base64"])
    return [pytest.param(case, id=case["name"]) for case in cases if case["kind"] in kinds]
