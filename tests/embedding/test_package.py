"""Packs the npm package in wasm/, installs it outside the checkout, and uses it there."""

import json
import re
import shutil
import subprocess

import pytest

import wasmhtml
from support.data import ROOT
from support.node import run_script

PACKAGE_DIRECTORY = ROOT / "wasm"
TOOL_DIRECTORY = ROOT / "node_modules/.bin"
SOURCE_PATTERNS = "wasm/**/*.mjs", "bench/**/*.mjs"
EXAMPLE_PAGES = ["wasm/README.md", "docs/javascript.md", "docs/embedding.md"]
EXAMPLES = [
    pytest.param(source, id=f"{page}-{index}")
    for page in EXAMPLE_PAGES
    for index, source in enumerate(
        re.findall(r"(?s)```js\n(.*?)```", (ROOT / page).read_text("utf-8"))
    )
]

needs_tools = pytest.mark.skipif(not TOOL_DIRECTORY.is_dir(), reason="run `npm ci`")


def run_command(*command, directory=ROOT):
    process = subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=300)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Return a directory with the installed package, docs/example.html and wasmhtml.wasm."""
    if shutil.which("npm") is None:
        pytest.skip("npm is not installed")
    directory = tmp_path_factory.mktemp("project")
    (directory / "package.json").write_text('{"type": "module"}')
    npm = "npm", "--offline", "--silent", "--no-audit", "--cache", "npm-cache"
    archive_name = run_command(*npm, "pack", PACKAGE_DIRECTORY, directory=directory).strip()
    run_command(*npm, "install", f"./{archive_name}", directory=directory)
    (directory / "docs").mkdir()
    shutil.copy(ROOT / "docs/example.html", directory / "docs")
    (directory / "wasm").symlink_to("node_modules/wasmhtml")
    return directory


def test_manifest_has_the_python_version_and_no_dependencies():
    manifest = json.loads((PACKAGE_DIRECTORY / "package.json").read_text("utf-8"))
    assert manifest["version"] == wasmhtml.__version__
    assert not [key for key in manifest if "dependencies" in key.lower()]


def test_declarations_cover_every_export_and_member(project):
    script = """import * as wasmhtml from "wasmhtml";
      import { createRequire } from "node:module";
      createRequire(process.cwd() + "/").resolve("wasmhtml/wasmhtml.wasm");
      console.log(JSON.stringify(Object.entries(wasmhtml).map(([name, { prototype }]) =>
        [name, Object.getOwnPropertyNames(prototype ?? {})])));"""
    members = dict(json.loads(run_script(script, project)))
    declarations = (project / "node_modules/wasmhtml/wasmhtml.d.ts").read_text("utf-8")
    assert set(members) == set(re.findall(r"export (?:class|const|function) (\w+)", declarations))
    for name in "Node", "Element", "Document", "Sandbox":
        body = re.search(rf"(?ms)^export class {name} .*?^}}", declarations)[0]
        declared = set(re.findall(r"(?m)^  (?:readonly )?(\w+)[:(<]", body))
        assert declared | {"constructor"} == set(members[name])


@needs_tools
def test_typescript_example_compiles_and_runs(project):
    shutil.copy(ROOT / "tests/embedding/example.ts", project)
    flags = "--strict --target es2022 --module node16 --skipDefaultLibCheck".split()
    run_command(TOOL_DIRECTORY / "tsc", *flags, "example.ts", directory=project)
    expected = ["North", 12, ["Port", "2023"], "%", "/n", "UTF-8", "Port2023/nNorth12%"]
    assert json.loads(run_command("node", "example.js", directory=project)) == expected


@needs_tools
def test_source_passes_eslint():
    run_command(TOOL_DIRECTORY / "eslint", "--max-warnings", "0", *SOURCE_PATTERNS)


@needs_tools
def test_source_is_formatted():
    run_command(TOOL_DIRECTORY / "prettier", "--check", *SOURCE_PATTERNS, "wasm/*.ts")


@pytest.mark.parametrize("source", EXAMPLES)
def test_manual_example_prints_its_comments(source, project):
    expected = "".join(re.findall(r"(?m)^// (.*\n)", source))
    assert expected and run_script(source, project) == expected


def test_call_of_the_first_release_works(project):
    script = """import { readFileSync } from "node:fs";
      import { Sandbox } from "./wasm/wasmhtml.mjs";
      const sandbox = await Sandbox.create(readFileSync("wasm/wasmhtml.wasm"), { input: 9999 });
      const page = sandbox.parse(readFileSync("docs/example.html"));
      console.log(page.encoding, page.tables()[0].length, page.records(0)[0].Code);"""
    assert run_script(script, project) == "UTF-8 5 0042\n"
