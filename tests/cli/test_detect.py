import gzip
import io
import json
import sys
from pathlib import Path

from support.manual import read_commands

RUSSIAN = "<p>Завтра в городе ожидается небольшой дождь".encode("koi8-r")


def test_prints_one_line_per_file_and_continues_after_an_error(run_cli):
    Path("a.txt").write_bytes(RUSSIAN)
    Path("b.html.gz").write_bytes(gzip.compress("<p>é".encode("utf-16")))
    status, out, err = run_cli("detect", "a.txt", "missing", "b.html.gz")
    assert out.splitlines() == [
        "a.txt: KOI8-R (confidence 1.00)",
        "b.html.gz: UTF-16LE with a byte-order mark (confidence 1.00)",
    ]
    assert (status, err) == (1, "wasmhtml: missing: No such file or directory\n")


def test_json_lines_from_standard_input(run_cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\ufeffé".encode())))
    record = json.loads(run_cli("detect", "-f", "jsonl").out)
    assert (record["name"], record["encoding"], record["bom"]) == ("UTF-8", "utf-8-sig", True)


def test_options(run_cli):
    page = b"<meta charset=utf-8>" + RUSSIAN
    assert "UTF-8" in run_cli("detect", page=page).out
    assert "KOI8-R" in run_cli("detect", "--ignore-declaration", page=page).out
    assert "KOI8-U" in run_cli("detect", "--exclude", "koi8-r", page=RUSSIAN).out
    assert "IBM866" in run_cli("detect", "--allow", "cp866", page=RUSSIAN).out
    assert run_cli("detect", "--allow", "klingon", page=page).status == 2
    assert "--limit input=" in run_cli("detect", "--limit", "input=9", page=page).err


def test_control_characters_in_a_file_name_are_escaped(run_cli):
    Path("\x1b[2J\n.html").write_bytes(b"")
    assert run_cli("detect", ".").out == "./\\x1b[2J .html: windows-1252 (confidence 1.00)\n"


def test_reading_stops_when_the_detector_is_done(run_cli):
    page = "<p>Завтра ожидается дождь".encode("cp866") * 200_000
    assert "IBM866" in run_cli("detect", "--limit", "input=1M", page=page).out


def test_manual_example(run_cli):
    Path("report.html").write_bytes(RUSSIAN.decode("koi8-r").encode("cp1251"))
    Path("notes.txt.gz").write_bytes(gzip.compress("\ufeffnotes".encode("utf-16-le")))
    [(arguments, output)] = read_commands("encodings.md")
    assert run_cli(*arguments) == (0, output, "")
