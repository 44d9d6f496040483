"""Enforces the dependency tables of docs/architecture.md for Python imports and C includes."""

import ast
import graphlib
import re

import pytest

from support.data import ROOT

PACKAGE = ROOT / "pyhost/wasmhtml"
PYTHON_LAYERS = {
    "_core": "",
    "_engine": "_core",
    "_runtime": "_core _engine",
    "_tables": "_core _runtime",
    "_frames": "_core _runtime _tables",
    "_dom": "_core _runtime _tables _frames",
    "_input": "_core _runtime _dom",
    "_export": "_core _tables _dom",
    "_api": "_core _engine _runtime _tables _frames _dom _input _export",
    "cli": "_core _engine _runtime _tables _frames _dom _input _export _api",
}
# Every directory may also include `base`.
C_LAYERS = {
    "base": "",
    "encoding": "",
    "tokenizer": "encoding",
    "detector": "encoding tokenizer",
    "dom": "tokenizer",
    "parser": "dom tokenizer",
    "css": "dom",
    "xpath": "dom",
    "serializer": "dom",
    "style": "css dom",
    "value": "",
    "url": "dom",
    "text": "style dom tokenizer",
    "table": "url text style value dom tokenizer",
    "markdown": "table text style url dom tokenizer",
}
C_LAYERS["abi"] = " ".join(C_LAYERS)


def get_module_name(path):
    parts = path.relative_to(PACKAGE).with_suffix("").parts
    return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)


MODULES = {get_module_name(path): path for path in sorted(PACKAGE.rglob("*.py"))}


def find_imports(source, package):
    """Return the package's modules that `source` imports, at any nesting level."""
    imported = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            assert not any(alias.name.split(".")[0] == "wasmhtml" for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            assert node.module.split(".")[0] != "wasmhtml", "imports must be relative"
        elif isinstance(node, ast.ImportFrom):
            parts = [*package[: len(package) - node.level + 1], *filter(None, [node.module])]
            for alias in node.names:
                submodule = ".".join([*parts, alias.name])
                imported.add(submodule if submodule in MODULES else ".".join(parts))
    return imported


def get_imports(module):
    path = MODULES[module]
    return find_imports(path.read_text("utf-8"), path.relative_to(PACKAGE).parts[:-1])


def test_function_level_and_type_checking_imports_are_found():
    source = "if TYPE_CHECKING:\n from .._core import errors\ndef f():\n from ..cli import main"
    assert find_imports(source, ("_dom",)) == {"_core.errors", "cli"}


def test_every_python_directory_is_a_layer():
    root_modules = {"", "__main__", "detect"}
    assert {module.partition(".")[0] for module in MODULES} == {*PYTHON_LAYERS, *root_modules}


@pytest.mark.parametrize("layer", PYTHON_LAYERS)
def test_python_layer_imports_only_allowed_layers(layer):
    allowed = {layer, *PYTHON_LAYERS[layer].split()}
    if layer == "cli":
        allowed.add("")  # the package root, which defines __version__
    violations = [
        f"{module} imports {imported or 'the package root'}"
        for module in MODULES
        if module.partition(".")[0] == layer
        for imported in get_imports(module)
        if imported.partition(".")[0] not in allowed
    ]
    assert violations == []


def test_python_imports_have_no_cycle():
    graph = {module: get_imports(module) for module in MODULES}
    # The annotations of the node classes refer to each other: `Node.find` returns an `Element`.
    node_modules = {module for module in MODULES if module.startswith("_dom.nodes.")}
    for module in node_modules:
        graph[module] -= node_modules
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_only_the_engine_layer_imports_wasmtime():
    pattern = re.compile(r"(?m)^\s*(from|import) wasmtime\b")
    users = {name for name, path in MODULES.items() if pattern.search(path.read_text("utf-8"))}
    assert {name.partition(".")[0] for name in users} == {"_engine"}


def test_every_c_directory_is_a_layer():
    assert {path.relative_to(ROOT / "c").parts[0] for path in ROOT.glob("c/**/*.[ch]")} == {
        *C_LAYERS
    }


@pytest.mark.parametrize("layer", C_LAYERS)
def test_c_layer_includes_only_allowed_layers(layer):
    violations = []
    for path in sorted(ROOT.glob(f"c/{layer}/*.[ch]")):
        allowed = {"base", layer, *C_LAYERS[layer].split()}
        if layer == "table" and path.name.startswith("stream_"):
            allowed.add("parser")
        for included in re.findall(r'#include "([^"]+)"', path.read_text("utf-8")):
            if included.partition("/")[0] not in allowed:
                violations.append(f"{path.name} includes {included}")
    assert violations == []
