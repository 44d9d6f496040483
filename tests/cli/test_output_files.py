"""Output destroys and alters nothing."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from support.archives import create_page

COMMAND = [sys.executable, "-m", "wasmhtml", "tables"]


def read_directory(directory):
    return {path.name: path.read_text() for path in Path(directory).iterdir()}


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
def test_descriptor_path_appends_to_the_redirected_file(tmp_path, path):
    (tmp_path / "link").symlink_to("/dev/stdout")
    (log_path := tmp_path / "log.csv").write_text("old\n")
    with log_path.open("a") as log:
        command = [*COMMAND, "-f", "csv", "-o", path]
        subprocess.run(command, input=create_page(1), stdout=log, cwd=tmp_path, check=True)
        log.write("last\n")
    assert log_path.read_text() == "old\nn\n1\nlast\n"


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "./"])
@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN], ids=["default", "nohup"])
def test_hangup_leaves_no_temporary_file(tmp_path, output, handler):
    (tmp_path / "a.html").write_bytes(create_page(1))
    with subprocess.Popen(
        [*COMMAND, "-j1", "-o", output, "a.html", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, handler),
    ) as process:
        process.stdin.write(b"<p>" * 100_000)  # returns once the command is reading
        process.stdin.flush()
        assert any(name.startswith(".wasmhtml-") for name in os.listdir(tmp_path))
        process.send_signal(signal.SIGHUP)
    if handler == signal.SIG_DFL:
        assert (process.returncode, os.listdir(tmp_path)) == (128 + signal.SIGHUP, ["a.html"])
    else:
        assert (process.returncode, len(os.listdir(tmp_path))) == (0, 2)


def test_second_run_never_mixes_with_the_first(run_cli):
    assert run_cli("tables", "-o", "out/", page=create_page(1) * 2).status == 0
    Path("out/notes.txt").write_text("mine")
    assert run_cli("tables", "-o", "out/", page=create_page(2) * 2).status == 0
    expected = {"notes.txt": "mine", "table-0.csv": "n\n2\n", "table-1.csv": "n\n2\n"}
    assert read_directory("out") == expected
    result = run_cli("tables", "-o", "out/", page=create_page(3))
    assert (result.status, result.out, read_directory("out")) == (1, "", expected)
    assert "table-1.csv" in result.err and "--overwrite" in result.err
    assert run_cli("tables", "-o", "out/", "--overwrite", page=create_page(3)).status == 0
    assert read_directory("out") == {"notes.txt": "mine", "table-0.csv": "n\n3\n"}
    result = run_cli("tables", "-o", "out/", "-f", "json", page=create_page(4))
    assert (result.status, "also contains .csv tables" in result.err) == (0, True)


def test_read_only_file_is_not_replaced(run_cli, monkeypatch):
    Path("out.csv").write_text("old")
    monkeypatch.setattr(os, "access", lambda path, mode: path != "out.csv")  # root may write
    result = run_cli("tables", "-o", "out.csv", page=create_page(1))
    assert (result.err, Path("out.csv").read_text()) == (
        "wasmhtml: out.csv: Permission denied\n",
        "old",
    )


def test_workbook_is_valid_in_a_file_opened_for_appending(tmp_path):
    with (path := tmp_path / "out.xlsx").open("ab") as file:
        subprocess.run([*COMMAND, "-f", "xlsx"], input=create_page(1), stdout=file, check=True)
    assert list(openpyxl.load_workbook(path).active.values) == [("n",), ("1",)]
