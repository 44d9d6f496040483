"""The command as a process: pipes, signals, terminals and output files."""

import gzip
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.archives import create_page, create_report
from support.data import ROOT
from support.manual import read_commands
from wasmhtml.cli import single_page

pty = pytest.importorskip("pty")
COMMAND = [sys.executable, "-m", "wasmhtml"]
PIPE = subprocess.PIPE


@pytest.fixture(autouse=True)
def _change_to_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def large_page():
    return create_report(300_000)


def test_closed_pipe_exits_without_a_message(large_page):
    Path("page.html").write_bytes(large_page)
    command = [*COMMAND, "tables", "-f", "csv", "page.html"]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE) as process:
        assert process.stdout.readline() == b"n,text\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_optional_modules_are_not_imported():
    Path("page.html").write_bytes(create_page(1))
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "tables", "page.html"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "wasmhtml.cli" in imported
    assert not imported & {"rich", "pyarrow", "numpy", "email", "ssl", "concurrent.futures"}


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_signal_preserves_the_existing_output_file(large_page, signal_number):
    Path("out.jsonl").write_text("old")
    # With multiple inputs, the output is opened before the first is read.
    command = [*COMMAND, "tables", "-o", "out.jsonl", "-", os.devnull]
    with subprocess.Popen(
        command,
        stdin=PIPE,
        stderr=PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(large_page[:-100])
        process.stdin.flush()
        assert len(os.listdir()) == 2  # including the temporary file
        process.send_signal(signal_number)
        process.stdin.close()  # a signal that arrives between two reads does not interrupt the next
        assert (process.stderr.read(), process.wait()) == (b"", 128 + signal_number)
    assert (os.listdir(), Path("out.jsonl").read_text()) == (["out.jsonl"], "old")


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet"])
def test_error_after_partial_output_leaves_no_file(run_cli, monkeypatch, format):
    monkeypatch.setattr(single_page, "_MAX_PARSED_SIZE", 0)
    result = run_cli(
        "tables", "-t0", "-o", f"out.{format}", page=gzip.compress(create_report(50_000), 1)[:-9]
    )
    assert (result.status, "truncated" in result.err, os.listdir()) == (1, True, ["page.html"])


def test_replaced_file_preserves_mode_and_symlink(run_cli):
    Path("private.csv").touch(0o600)
    Path("link.csv").symlink_to("private.csv")
    assert run_cli("tables", "-o", "link.csv", page=create_page(1)).status == 0
    assert Path("link.csv").is_symlink() and Path("private.csv").read_text() == "n\n1\n"
    assert Path("private.csv").stat().st_mode & 0o777 == 0o600


def test_a_named_pipe_is_written_to_and_not_replaced(run_cli):
    os.mkfifo("pipe.csv")
    reader = os.open("pipe.csv", os.O_RDONLY | os.O_NONBLOCK)
    assert run_cli("tables", "-o", "pipe.csv", page=create_page(1)).status == 0
    assert os.read(reader, 100) == b"n\n1\n"
    os.close(reader)


def test_csv_on_a_terminal_escapes_control_characters():
    master_fd, slave_fd = pty.openpty()
    subprocess.run([*COMMAND, "tables", "-f", "csv"], input=create_page("\x1b[2J"), stdout=slave_fd)
    os.close(slave_fd)
    assert os.read(master_fd, 100).split() == [b"n", rb"\x1b[2J"]
    os.close(master_fd)


def test_slow_input_shows_progress_on_a_terminal():
    master_fd, slave_fd = pty.openpty()
    command = [*COMMAND, "tables", "-f", "csv"]
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(
        command, stdin=PIPE, stdout=PIPE, stderr=slave_fd, env=environment
    ) as process:
        os.close(slave_fd)
        terminal_output = b""
        while b"bytes" not in terminal_output:  # withhold the input until the bar appears
            terminal_output += os.read(master_fd, 1000)
        assert process.communicate(create_page(1))[0] == b"n\n1\n"
    os.close(master_fd)


def test_manual_examples(run_cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    arguments, outputs = zip(*read_commands("command-line.md"))
    assert [run_cli(*command_arguments) for command_arguments in arguments] == [
        (0, output, "") for output in outputs
    ]
