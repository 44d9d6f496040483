import os
import subprocess
import sys
import textwrap
from collections import Counter

import pytest

from support.data import ROOT
from wasmhtml._runtime.instance import Instance
from wasmhtml._runtime.instance_pool import default_pool

PRELUDE = """\
import os, sys, wasmhtml
PAGE = "<table><tr><td>a<td>b</table>"
def check_parse(sandbox=wasmhtml):
    assert sandbox.parse(PAGE).tables() == [[["a", "b"]]]
def catch_limit_error(sandbox, page):
    try:
        sandbox.parse(page).tables()
    except wasmhtml.LimitError as error:
        return error
    raise AssertionError("expected LimitError; got a result")
def read_process_status(field):
    with open("/proc/self/status") as file:
        return next(int(line.split()[1]) << 10 for line in file if line.startswith(field))
"""


@pytest.fixture
def run_script(tmp_path):
    """Run code in a new process, which must exit with 0 and no stderr. None unsets a variable."""

    def run_script(code, *, before="", **variables):
        script = tmp_path / "script.py"
        script.write_text(textwrap.dedent(before) + "\n" + PRELUDE + textwrap.dedent(code))
        path = os.pathsep.join([os.environ["PYTHONPATH"], str(ROOT)])
        variables = {**os.environ, "PYTHONPATH": path, **variables}
        environment = {name: str(value) for name, value in variables.items() if value is not None}
        process = subprocess.run(
            [sys.executable, script],
            env=environment,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert not process.returncode and not process.stderr, process.stderr
        return process.stdout.strip()

    return run_script


@pytest.fixture
def measure_work(monkeypatch):
    """Return a function that measures the total work of the module calls that a function makes."""
    instance_class = type(default_pool.create_instance()._module_instance)
    work_per_call, call = [], instance_class.call_export

    def metered_call(instance, *arguments):
        trap = call(instance, *arguments)
        work_per_call.append(instance.get_work_used())
        return trap

    def measure_work(function, *arguments):
        work_per_call.clear()
        function(*arguments)
        return sum(work_per_call)

    monkeypatch.setattr(instance_class, "call_export", metered_call)
    return measure_work


@pytest.fixture
def measure_request_work(monkeypatch):
    """Like `measure_work`, but without the calls that reset an instance or load a page."""
    work_per_request, request = [], Instance.request

    def record_work(self, *arguments):
        reply = request(self, *arguments)
        work_per_request.append(self.get_work_used())
        return reply

    def measure_request_work(function, *arguments):
        work_per_request.clear()
        function(*arguments)
        return sum(work_per_request)

    monkeypatch.setattr(Instance, "request", record_work)
    return measure_request_work


@pytest.fixture
def call_counts(monkeypatch):
    """Return a `Counter` of the requests to each export."""
    counts, request = Counter(), Instance.request

    def count_request(self, export, *arguments):
        counts[export] += 1
        return request(self, export, *arguments)

    monkeypatch.setattr(Instance, "request", count_request)
    return counts
