"""Runs JavaScript in headless Chromium, the reference for what a browser does."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote

import pytest

CHROMIUM = shutil.which("chromium")
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not installed")

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --virtual-time-budget=600000""".split()
PAGE = """<!DOCTYPE html><html hidden><meta charset=utf-8><body><script src=job.js></script><script>
(async () => job(argument))()
  .then((value) => ({ value }), (error) => ({ error: String(error.stack ?? error) }))
  .then((result) => (document.body.textContent = `[${encodeURIComponent(JSON.stringify(result))}]`))
</script>"""


def run_in_chromium(function, argument):
    """Return the result of `function`, JavaScript source, for `argument`. Both must be JSON.

    Pass pages to DOMParser, which runs no script and fetches nothing.
    """
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        script = f"const job = {function};\nconst argument = {json.dumps(argument)};"
        (directory / "job.js").write_text(script, "utf-8")
        (directory / "index.html").write_text(PAGE)
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={directory / 'profile'}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        command += ["--dump-dom", (directory / "index.html").as_uri()]
        process = subprocess.run(command, capture_output=True, text=True, timeout=600, check=True)
    result = json.loads(unquote(re.search(r"<body>\[(.*?)\]", process.stdout)[1]))
    assert "error" not in result, result["error"]
    return result["value"]
