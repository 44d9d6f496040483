"""Installs the package outside the checkout from a wheel, an sdist and a Git URL."""

import os
import subprocess
import sys
import tarfile
from importlib.metadata import Distribution

import pytest

from support.data import ROOT

LICENSE_FILES = ["LICENSE", "THIRD_PARTY_NOTICES.md"]
CHECK = """
import sys, wasmhtml
assert wasmhtml.module_path().is_relative_to(sys.argv[1]), wasmhtml.module_path()
assert (wasmhtml.module_path().parent / "py.typed").exists()
print(wasmhtml.parse(b"<table><td>a<td>b").tables())
assert not {"numpy", "pandas", "rich"} & set(sys.modules)
"""


def run_command(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    run_command(sys.executable, "-m", "build", "--no-isolation", "--outdir", directory, ROOT)
    return directory


@pytest.mark.parametrize("kind", ["*-py3-none-any.whl", "*.tar.gz", "git"])
def test_installed_package_reads_tables(kind, dist, tmp_path):
    if kind == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    [source] = [f"git+{ROOT.as_uri()}"] if kind == "git" else dist.glob(kind)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    run_command(*pip, "--target", tmp_path, source)
    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path)}}
    assert run_command(sys.executable, "-c", CHECK, tmp_path, **outside) == "[[['a', 'b']]]\n"
    assert "Lighthouse" in run_command(
        tmp_path / "bin/wasmhtml", "tables", ROOT / "docs/example.html", **outside
    )
    for name in LICENSE_FILES:
        assert (tmp_path / "wasmhtml" / name).read_bytes() == (ROOT / "wasm" / name).read_bytes()
    [metadata_directory] = tmp_path.glob("wasmhtml-*.dist-info")
    metadata = Distribution.at(metadata_directory).metadata
    assert metadata["License"].startswith("MIT AND ")
    assert metadata.get_all("License-File") == ["LICENSE", "wasm/THIRD_PARTY_NOTICES.md"]


def test_sdist_contains_license_files(dist):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as archive:
        paths = {name.partition("/")[2] for name in archive.getnames()}
    assert {"LICENSE", *(f"wasm/{name}" for name in LICENSE_FILES)} <= paths
