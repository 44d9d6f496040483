"""A pytest plugin that skips the tests that need something Pyodide lacks, and no others."""

import builtins
import os
import re

import pytest
from hypothesis import settings

# The modules that wasmhtml itself may lack: its extras, and one that Pyodide ships separately.
OPTIONAL_MODULES = (
    "brotli distributed lz4 lzma numpy pandas polars pyarrow warcio zstandard".split()
)
PROJECT_MODULES = ("wasmhtml", "support", "bench", "docs")
UNAVAILABLE_FEATURES = ["can't start new thread", "emscripten does not support processes"]
MAX_EXAMPLES = 10  # Python is several times slower here, and the native run has the full count


def get_skip_reason(error):
    while error:
        if isinstance(error, ImportError):
            # Pyodide's errors for standard modules have the name only in their message.
            names = [error.name or "", *re.findall(r"^The module '(\w+)'", str(error))]
            if any(name.partition(".")[0] in OPTIONAL_MODULES for name in names):
                return f"Pyodide lacks {names[-1]}"
        if any(message in str(error) for message in UNAVAILABLE_FEATURES):
            return "Pyodide lacks threads and processes"
        error = error.__cause__
    return None


class UnavailableObject:
    """Replaces a module that a test file imports, to skip only the tests that use it."""

    def __init__(self, reason):
        self._reason = reason

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments, **options):
        if "PYTEST_CURRENT_TEST" in os.environ:
            pytest.skip(self._reason)
        # During collection, a compressor returns empty data.
        return b"" if arguments and isinstance(arguments[0], bytes) else self


def import_with_replacements(name, globals=None, *arguments, **options):
    try:
        return import_module(name, globals, *arguments, **options)
    except ModuleNotFoundError as error:
        is_test_code = str((globals or {}).get("__file__")).startswith("/project/")
        if is_test_code and not (error.name or "").startswith(PROJECT_MODULES):
            return UnavailableObject(f"Pyodide cannot import {name}")
        raise


import_module, builtins.__import__ = builtins.__import__, import_with_replacements


def pytest_runtest_setup(item):
    if test_settings := getattr(item.obj, "_hypothesis_internal_use_settings", None):
        item.function._hypothesis_internal_use_settings = settings(
            test_settings, max_examples=min(test_settings.max_examples, MAX_EXAMPLES)
        )


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    report = (yield).get_result()
    if report.failed and call.excinfo and (reason := get_skip_reason(call.excinfo.value)):
        report.outcome, report.longrepr = "skipped", (report.fspath, 0, reason)
