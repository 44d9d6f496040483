import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.archives import create_mhtml

PAGE = "<nav>Menu</nav><script>x</script><div>Low <div>tide</div></div><div>4 m</div>"


@pytest.fixture
def page(run_cli):
    Path("a.html").write_text(PAGE)
    return "a.html"


def test_prints_the_visible_text(run_cli, page):
    assert run_cli("text", page) == (0, "Menu\nLow\ntide\n4 m\n", "")
    assert run_cli("text", page, "--drop", "nav").out == "Low\ntide\n4 m\n"


def test_select_prints_each_outermost_match_once(run_cli, page):
    assert run_cli("text", page, "--select", "div").out == "Low\ntide\n\n4 m\n"
    assert run_cli("text", page, "-s", "p") == (1, "", "wasmhtml: a.html: no element matches 'p'\n")


def test_multiple_pages_are_named_and_a_failure_does_not_stop_the_rest(run_cli, page):
    Path("b.html").write_text("<p>Ebb")
    status, out, err = run_cli("text", page, "missing.html", "b.html", "--drop", "div")
    assert out == "==> a.html <==\nMenu\n\n==> b.html <==\nEbb\n"
    assert status == 1 and "missing.html" in err


def test_output_file_has_the_format_of_its_suffix(run_cli, page):
    assert run_cli("text", page, "-s", "nav", "-o", "out.jsonl") == (0, "", "")
    assert json.loads(Path("out.jsonl").read_text()) == {"source": "a.html", "text": "Menu"}


def test_input_is_never_overwritten(run_cli, page):
    assert run_cli("text", page, "-o", page).status == 2
    assert Path(page).read_text() == PAGE


def test_control_characters_are_escaped_on_a_terminal(run_cli, monkeypatch):
    Path("a.html").write_text("<p>\x1b[2Ja")
    assert run_cli("text", "a.html").out == "\x1b[2Ja\n"
    monkeypatch.setattr(sys.stdout.buffer, "isatty", lambda: True)
    assert run_cli("text", "a.html").out == "\\x1b[2Ja\n"


@pytest.mark.parametrize("options", [(), ("--member", "*")])
@pytest.mark.parametrize("root, expected", [(b"<p>Story", "Story\n"), (b"<frameset>", "Cell\n")])
def test_mhtml_root_part_is_read_unless_it_is_a_frameset(run_cli, root, expected, options):
    archive = create_mhtml({"root.htm": root, "frame.htm": b"<table><td>Cell"})
    assert run_cli("text", *options, page=archive).out.endswith(expected)


def test_output_file_must_not_be_the_redirected_standard_input(page):
    command = [sys.executable, "-m", "wasmhtml", "text", "-o", page]
    with open(page) as file:
        result = subprocess.run(command, stdin=file, capture_output=True, text=True)
    assert "is an input" in result.stderr and Path(page).read_text() == PAGE
