"""The engine for Pyodide: the WebAssembly implementation of the surrounding JavaScript host.

Python has its own memory there, so every read and write of the module's memory is a copy.
"""

from collections.abc import Callable
from typing import Any

from js import Object, Uint8Array, WebAssembly
from pyodide.ffi import JsException

from .._core.errors import NoAddressSpaceError, SandboxError
from .interface import CompiledModule, Engine, ModuleInstance, reclaim_callbacks


class BrowserInstance(ModuleInstance):
    def __init__(self, module: Any) -> None:
        self._exports = WebAssembly.Instance.new(module, Object.new()).exports
        self._functions: dict[str, Any] = {}  # a JavaScript property lookup costs as much as a call
        self._memory = self._get_export("memory")
        self._work_used = 0
        self._create_views()

    def _create_views(self) -> None:
        """Views are kept until growth empties them, because each new one costs more than a call."""
        self._array = Uint8Array.new(self._memory.buffer)
        self._create_subarray = self._array.subarray
        self._range_readers: dict[tuple[int, int], Callable[[], bytes]] = {}

    def _get_export(self, name: str) -> Any:
        try:
            return getattr(self._exports, name)
        except AttributeError:
            raise SandboxError(f"the module lacks the export {name}") from None

    def call_setup_export(self, name: str, *parameters: int) -> int:
        try:
            return int(self._get_export(name)(*parameters) or 0) & 0xFFFFFFFF
        except JsException as error:
            raise SandboxError(f"the module trapped: {error}") from None
        finally:
            if not self._array.length:
                self._create_views()

    def call_export(self, name: str, work_limit: int, parameters: tuple[int, ...]) -> str | None:
        function = self._functions.get(name)
        if function is None:
            function = self._functions[name] = self._get_export(name)
        try:
            self._work_used = function(*parameters, work_limit)
        except JsException as error:
            self._work_used = work_limit
            return str(error)
        finally:
            if not self._array.length:
                self._create_views()
        return None

    def get_work_used(self) -> int:
        return int(self._work_used)

    def get_memory_size(self) -> int:
        return int(self._array.length)

    def read_memory(self, address: int, size: int) -> memoryview:
        return memoryview(self._create_subarray(address, address + size).to_bytes())

    def create_word_reader(self, address: int, count: int) -> Callable[[], list[int]]:
        bounds = address, address + 4 * count

        def read_words() -> list[int]:
            if (read_bytes := self._range_readers.get(bounds)) is None:
                read_bytes = self._range_readers[bounds] = self._create_subarray(*bounds).to_bytes
            return memoryview(read_bytes()).cast("I").tolist()

        return read_words

    def write_memory(self, address: int, data: bytes | memoryview) -> None:
        if data:
            self._create_subarray(address, address + len(data)).assign(data)

    def set_memory_limit(self, size_kib: int) -> None:
        """JavaScript has no such limit. The code that the build inserts enforces `memory_kib`."""


class BrowserModule(CompiledModule):
    def __init__(self, module: Any) -> None:
        self._module = module

    def create_instance(self) -> ModuleInstance:
        try:
            return BrowserInstance(self._module)
        except JsException:
            for callback in reclaim_callbacks:
                callback()
        try:
            return BrowserInstance(self._module)
        except JsException as error:
            if error.name == "RangeError":
                message = f"the JavaScript host has no memory left for a sandbox ({error})"
                raise NoAddressSpaceError(message, "memory") from None
            raise SandboxError(f"the module does not start: {error}") from None


class BrowserEngine(Engine):
    def compile_module(self, binary: bytes, *, use_cache: bool = False) -> CompiledModule:
        array = Uint8Array.new(len(binary))
        array.assign(binary)
        try:
            return BrowserModule(WebAssembly.Module.new(array))
        except JsException as error:
            raise SandboxError(
                f"the module does not compile: {error}. The host must support WebAssembly SIMD."
                " If it limits compilation on the main thread, run Pyodide in a web worker"
            ) from None
