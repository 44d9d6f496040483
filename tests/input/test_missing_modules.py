"""Pyodide can lack some standard modules, and cannot start threads."""

import gzip
import subprocess
import sys

from support.archives import create_page

SCRIPT = """
import importlib, os, pkgutil, sys, threading
sys.modules.update(dict.fromkeys(["lzma", "_lzma", "bz2", "_bz2", "ssl", "_ssl"]))
import wasmhtml
wasmhtml.parse("")  # starts the native engine, before the platform is replaced
sys.platform, threading.Thread.start = "emscripten", None
for package in "_input", "_export", "_api":
    for module in pkgutil.iter_modules([os.path.join(wasmhtml.__path__[0], package)]):
        importlib.import_module(f"wasmhtml.{package}.{module.name}")
print(*[result.error or result.tables for result in wasmhtml.read_many(sys.stdin.buffer)])
"""


def test_file_readers_work_without_lzma_ssl_or_threads():
    command, page = [sys.executable, "-c", SCRIPT], gzip.compress(create_page(1))
    result = subprocess.run(command, input=page, capture_output=True)
    assert (result.stdout, result.stderr) == (b"[[['n'], ['1']]]\n", b"")
