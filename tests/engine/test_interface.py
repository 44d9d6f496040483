"""The runtime depends only on the engine interface, including when reads return copies."""

import pickle

import pytest

import wasmhtml
from bench.inputs import create_report
from wasmhtml._engine import create_engine
from wasmhtml._engine.interface import CompiledModule, Engine, ModuleInstance
from wasmhtml._runtime.instance import Program
from wasmhtml._runtime.instance_pool import InstancePool


class CopyingInstance(ModuleInstance):
    """Implements only the abstract methods, and never exposes a view of the memory."""

    def __init__(self, delegate):
        self.delegate = delegate

    def call_export(self, name, work_limit, parameters):
        return self.delegate.call_export(name, work_limit, parameters)

    def get_work_used(self):
        return self.delegate.get_work_used()

    def call_setup_export(self, name, *parameters):
        return self.delegate.call_setup_export(name, *parameters)

    def get_memory_size(self):
        return self.delegate.get_memory_size()

    def read_memory(self, address, size):
        return memoryview(bytes(self.delegate.read_memory(address, size)))

    def write_memory(self, address, data):
        self.delegate.write_memory(address, data)

    def set_memory_limit(self, size_kib):
        self.delegate.set_memory_limit(size_kib)


class CopyingModule(CompiledModule):
    def __init__(self, delegate):
        self.delegate = delegate

    def create_instance(self):
        return CopyingInstance(self.delegate.create_instance())


class CopyingEngine(Engine):
    def compile_module(self, binary, *, use_cache=False):
        return CopyingModule(create_engine().compile_module(binary, use_cache=use_cache))


@pytest.fixture
def sandbox(monkeypatch):
    monkeypatch.setattr("wasmhtml._runtime.instance.create_engine", CopyingEngine)
    program = Program(wasmhtml.module_path().read_bytes(), use_cache=True)
    assert isinstance(program.module, CopyingModule)
    sandbox = wasmhtml.Sandbox()
    sandbox._pool = InstancePool(wasmhtml.Limits(), True, program)
    return sandbox


@pytest.mark.parametrize(
    "page", [create_report(3), create_report(20_000), "<table><td>é".encode("utf-16")], ids=len
)
def test_results_are_independent_of_the_engine(sandbox, page):
    def edit_and_read(parser):
        document = parser.parse(page)
        parser.parse("<p>another page, so that the first must be reloaded")
        document.select_one("td").attrs["id"] = "edited"
        restored = pickle.loads(pickle.dumps(document))
        return document.tables(), document.xpath("count(//td[@id])"), restored.html

    assert edit_and_read(sandbox) == edit_and_read(wasmhtml)


def test_trap_reports_its_budget(sandbox):
    with pytest.raises(wasmhtml.LimitError, match="output budget"):
        sandbox.parse("<table>" + "<tr><td colspan=1000>xy" * 5000).tables()
    assert sandbox.parse("<table><td>a").tables() == [[["a"]]]
