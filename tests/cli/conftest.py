from collections import namedtuple
from pathlib import Path

import pytest

from wasmhtml.cli import main

CommandResult = namedtuple("CommandResult", "status out err")


@pytest.fixture
def run_cli(capsysbinary, tmp_path, monkeypatch):
    """Run the CLI in this process, in an empty directory. `page` is saved as page.html."""
    monkeypatch.chdir(tmp_path)

    def run_main(*arguments, page=None):
        if page is not None:
            Path("page.html").write_bytes(page.encode() if isinstance(page, str) else page)
            arguments += ("page.html",)
        status = main([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        assert err.count(b"\n") == err.count(b"wasmhtml: ")
        return CommandResult(status, out.decode(), err.decode())

    return run_main
