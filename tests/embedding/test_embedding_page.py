"""Checks docs/embedding.md against the module's exports."""

import re

import wasmtime

import wasmhtml
from support.data import ROOT

PAGE = (ROOT / "docs/embedding.md").read_text("utf-8")
HEADERS = " ".join(path.read_text("utf-8") for path in ROOT.glob("c/abi/*.h"))
DECLARATIONS = dict(re.findall(r"(?ms)^\w+ (wh_\w+)\((.*?)\);", HEADERS))
# The exports that the build generates, which c/abi/setup.h describes in a comment.
DECLARATIONS |= dict(re.findall(r"(wh_\w+)\((.*?)\)", "".join(re.findall(r"// - .*", HEADERS))))
EXPORTS = set(DECLARATIONS)


def test_module_exports_every_declared_function_and_no_other():
    module = wasmtime.Module.from_file(wasmtime.Engine(), str(wasmhtml.module_path()))
    assert {export.name for export in module.exports if export.name.startswith("wh_")} == EXPORTS


def test_manual_names_every_export_and_no_other():
    assert set(re.findall(r"\bwh_[a-z_]+", PAGE)) == EXPORTS


def test_manual_lists_the_parameters_of_each_export():
    documented = dict(re.findall(r"`(wh_\w+)\((.*?)\)`", PAGE))
    for name in EXPORTS:
        parameters = (
            " ".join(DECLARATIONS[name].split()).replace("uint32_t ", "").replace("void", "")
        )
        for common_parameters in (
            "size, argument_size, memory_kib, output_kib",
            "argument_size, node",
        ):
            parameters = parameters.replace(common_parameters, "…")
        assert documented[name] == parameters, name
