"""Builds the package's wheel once per test session."""

import subprocess
import sys

import pytest

from support.data import ROOT


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", directory]
    subprocess.run([*command, ROOT], check=True, stdout=subprocess.DEVNULL)
    (path,) = directory.iterdir()
    return path
