"""Runs JavaScript against the package in wasm/."""

import json
import shutil
import subprocess

import pytest

from support.data import ROOT

needs_node = pytest.mark.skipif(shutil.which("node") is None, reason="node is not installed")

SCRIPT = """
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as wasmhtml from "./wasm/wasmhtml.mjs";
const { Sandbox } = wasmhtml;
const wasm = readFileSync("wasm/wasmhtml.wasm");
const sandbox = await Sandbox.create();
const argument = JSON.parse(readFileSync(0));
const captureError = async (callback) => {
  try { return await callback(); } catch (error) { return `${error.name}: ${error.message}`; }
};
console.log(JSON.stringify((await (async () => { %s })()) ?? null));
"""


def run_script(source, directory=ROOT, stdin=""):
    """Run the ES module `source` in `directory`, and return its output."""
    command = ["node", "--input-type=module", "--eval", source]
    return subprocess.check_output(
        command, cwd=directory, input=stdin, encoding="utf-8", timeout=300
    )


def run_in_node(body, argument=None):
    """Run `body` as an async function, and return its result."""
    return json.loads(run_script(SCRIPT % body, stdin=json.dumps(argument)))
