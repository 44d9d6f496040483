"""The methods of `Sandbox` that delegate to a module-level function or class."""

import importlib
import inspect
import io
import subprocess
import sys

import pytest

import wasmhtml
from wasmhtml import LimitError, Limits, Sandbox, detect

PAGE = b"<table><tr><th>a<tr><td>1</table>"
# The module that defines each entry point, and the entry point's positional arguments.
DELEGATES = {
    "open_iterable": ("iterable", ["page.html", None]),
    "read_many": ("batch_reader", [[]]),
    "concat_tables": ("concatenation", [[]]),
    "write_many": ("cluster", [[], "output"]),
    "IncrementalParser": ("incremental_parser", []),
    "detect": ("detection", [PAGE]),
    "detect_all": ("detection", [PAGE]),
    "decode": ("detection", [PAGE, None]),
    "EncodingDetector": ("detection", []),
}
POSITIONAL_ARGUMENTS = {
    **{name: arguments for name, (_, arguments) in DELEGATES.items()},
    "parse": [PAGE],
    "parse_fragment": [PAGE],
    "read_html": [PAGE],
}


def get_entry_point(name):
    return getattr(detect if name in detect.__all__ else wasmhtml, name)


def list_parameters(function):
    parameters = inspect.signature(function).parameters.values()
    return [(p.name, p.kind, p.default) for p in parameters if p.name != "sandbox"]


@pytest.mark.parametrize("name", DELEGATES)
def test_method_has_the_parameters_of_its_entry_point(name):
    method = getattr(Sandbox(), name)
    assert inspect.ismethod(method)
    assert list_parameters(method) == list_parameters(get_entry_point(name))


@pytest.mark.parametrize("name", DELEGATES)
def test_method_forwards_every_argument(name, monkeypatch):
    signature, sandbox = inspect.signature(get_entry_point(name)), Sandbox()
    module = importlib.import_module(f"wasmhtml._api.{DELEGATES[name][0]}")
    monkeypatch.setattr(module, name, signature.bind)
    arguments = {key: object() for key in signature.parameters if key != "sandbox"}
    assert getattr(sandbox, name)(**arguments).arguments == {**arguments, "sandbox": sandbox}


def test_methods_enforce_the_limits():
    sandbox = Sandbox(Limits(input=10))
    assert isinstance(next(sandbox.read_many(io.BytesIO(PAGE))).error, LimitError)
    for function in (
        sandbox.detect,
        sandbox.detect_all,
        sandbox.decode,
        sandbox.IncrementalParser().feed,
        sandbox.EncodingDetector().feed,
        lambda page: list(sandbox.open_iterable(io.BytesIO(page))),
    ):
        with pytest.raises(LimitError, match="input"):
            function(PAGE)


@pytest.mark.parametrize("name", POSITIONAL_ARGUMENTS)
def test_misspelt_option_error_names_the_public_function(name):
    for function in get_entry_point(name), getattr(Sandbox(), name):
        with pytest.raises(TypeError, match=rf"\b{name}(\.__init__)?\(\) .*'encodng'"):
            function(*POSITIONAL_ARGUMENTS[name], encodng="utf-8")


@pytest.mark.parametrize("key", ["tabel", "path"])
def test_unknown_iterableargs_key_error_names_open_iterable(key):
    for function in wasmhtml.open_iterable, Sandbox().open_iterable:
        with pytest.raises(TypeError, match=rf"^open_iterable\(\) .*'{key}'.*table_index"):
            function(io.BytesIO(PAGE), {key: "x"})


def test_sandbox_argument_must_be_a_sandbox():
    with pytest.raises(TypeError, match="sandbox must be a Sandbox or None; got Limits"):
        wasmhtml.read_many([], sandbox=Limits())


def test_import_does_not_load_file_or_detection_modules():
    command = [sys.executable, "-c", "import sys, wasmhtml; print(*sys.modules)"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    deferred = ["_input", "_export", "cli", *(f"_api.{name}" for name, _ in DELEGATES.values())]
    assert "wasmhtml._api.sandbox" in modules
    assert not {f"wasmhtml.{name}" for name in deferred} & set(modules)
