"""The wheel under Pyodide: engine-independent tests in Node.js, and a smoke test in Chromium."""

import functools
import http.server
import json
import re
import shutil
import subprocess
import threading
from importlib.metadata import distribution

import pytest

from support.browser import needs_chromium
from support.data import DATA, ROOT
from support.devtools import open_tab

PYODIDE = ROOT / "node_modules/pyodide"
pytestmark = pytest.mark.skipif(not PYODIDE.is_dir(), reason="Pyodide is absent: run `npm ci`")

PURE_PACKAGES = """pytest iniconfig packaging pluggy hypothesis attrs sortedcontainers rich
    markdown-it-py linkify-it-py uc-micro-py mdurl pygments""".split()
PYTEST_ARGUMENTS = """-q -rf --tb=short --capture=sys -o pythonpath=. -p support.pyodide_plugin
    -p no:cacheprovider -p no:faulthandler""".split()
TEST_PATHS = """api css detector dom encoding input markdown parser serializer table text
    tokenizer url xpath runtime/test_instance_pool.py
    runtime/test_isolation.py runtime/test_limits.py
    runtime/test_prefetch.py runtime/test_table_limits.py""".split()
# Slow tests of logic that does not depend on the engine, and tests of WARC files, for which a
# missing extra becomes a page's error instead of a skip.
EXCLUDED_KEYWORDS = "linear growth bounded_memory any_bytecode generated_tables warc".split()
EXCLUDED_KEYWORDS.append("calling_thread")  # expects some files to be read on other threads


def test_engine_independent_tests_pass_in_node(wheel, tmp_path):
    for name in PURE_PACKAGES:
        package = distribution(name)
        for path in package.files:
            if path.suffix == ".py" and path.parts[0] != "..":
                (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(package.locate_file(path), tmp_path / path)
    mounts = {"/project": ROOT, "/packages": tmp_path} | ({"/data": DATA} if DATA.is_dir() else {})
    command = [
        "node",
        ROOT / "tests/engine/run_in_pyodide.mjs",
        wheel,
        json.dumps(mounts, default=str),
    ]
    command += [*PYTEST_ARGUMENTS, *(f"tests/{path}" for path in TEST_PATHS)]
    command += ["-k", f"not ({' or '.join(EXCLUDED_KEYWORDS)})"]
    command += ["--ignore=tests/api/test_reference.py"]  # checks the checkout, not the wheel
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout[-20_000:] + process.stderr[-2000:]
    # Guards against a change that silently skips most of the tests.
    assert int(re.search(r"(\d+) passed", process.stdout)[1]) > 2000


SMOKE_TEST = """
import json, wasmhtml
page = "<table><tr><th>Город<th>n<tr><td>Тверь<td>1,234</table>".encode("koi8-r")
records = wasmhtml.parse(page, encoding="koi8-r").find("table").records(typed=True)
try:
    wasmhtml.Sandbox(wasmhtml.Limits(work=10_000, work_per_byte=0)).parse("<p>x" * 10_000)
except wasmhtml.LimitError as error:
    budget = error.budget
json.dumps([records, budget])
"""
LOAD_SCRIPT = """(async () => {
  const { loadPyodide } = await import("./pyodide/pyodide.mjs");
  const pyodide = await loadPyodide({ indexURL: "./pyodide/" });
  await pyodide.loadPackage(new URL(%s, location.href).href);
  return pyodide.runPython(%s);
})()"""


@needs_chromium
def test_wheel_installs_and_parses_in_chromium(wheel, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "index.html").write_text("<!DOCTYPE html><title>Pyodide</title>")
    (site / "pyodide").symlink_to(PYODIDE)
    (site / wheel.name).symlink_to(wheel)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            with open_tab(tmp_path / "profile") as tab:
                tab.visit(f"http://127.0.0.1:{server.server_port}/")
                result = tab.evaluate(
                    LOAD_SCRIPT % (json.dumps(wheel.name), json.dumps(SMOKE_TEST))
                )
        finally:
            server.shutdown()
    assert json.loads(result) == [[{"Город": "Тверь", "n": 1234}], "work"]
