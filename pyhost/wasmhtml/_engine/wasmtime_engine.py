"""The wasmtime engine: compiles a module, and fits its instances into the address space."""

import os
import time
import weakref
from ctypes import c_void_p
from functools import cache

from .._core.errors import NoAddressSpaceError, SandboxError
from . import compilation_cache
from .address_space import compute_max_memory_size, has_spare_address_space
from .interface import CompiledModule, Engine, ModuleInstance, reclaim_callbacks
from .module_file import WASM_PAGE_SIZE, patch_max_memory_size
from .wasmtime_bindings import (
    LIBRARY_ID,
    CompilationError,
    create_module,
    create_native_engine,
    serialize_module,
)
from .wasmtime_instance import WasmtimeInstance

# A deep recursion must trap before it overflows the smallest possible thread stack.
_MAX_STACK_SIZE = 16384
# Each instance has its own copy of the module's static data, about 600 KB.
_MAX_INSTANCE_COUNT = 256
_SHORT_TIMEOUT_SECONDS = 0.25
_LONG_TIMEOUT_SECONDS = 10.0
_RETRY_INTERVAL_SECONDS = 0.001

_live_instances: "weakref.WeakSet[WasmtimeInstance]" = weakref.WeakSet()


def count_instances() -> int:
    """Return the number of live instances in the process."""
    return len(_live_instances)


def _reclaim_idle_instances() -> None:
    for callback in reclaim_callbacks:
        callback()


if hasattr(os, "register_at_fork"):
    # A worker may set `ulimit -v` later, and inherited reservations would exceed that limit.
    os.register_at_fork(after_in_child=_reclaim_idle_instances)


@cache
def _get_native_engine(max_memory_size: int | None) -> c_void_p:
    """Create the engine on first use, because the first engine installs signal handlers."""
    settings = {
        "parallel_compilation": False,  # its thread pool deadlocks in a forked child
        "wasm_reference_types": False,
        "max_wasm_stack": _MAX_STACK_SIZE,
    }
    if max_memory_size is not None:
        settings["static_memory_maximum_size"] = max_memory_size
        settings["static_memory_guard_size"] = WASM_PAGE_SIZE
        settings["dynamic_memory_guard_size"] = WASM_PAGE_SIZE
    return create_native_engine(settings)


def _compile_binary(engine: c_void_p, binary: bytes) -> c_void_p:
    try:
        return create_module(engine, binary)
    except CompilationError as error:
        raise SandboxError(f"the module does not compile: {error}") from None


def _compile_with_cache(engine: c_void_p, binary: bytes, settings: str) -> c_void_p:
    key = compilation_cache.compute_key(binary, settings)
    entry = compilation_cache.load_entry(key)
    if entry is not None:
        try:
            return create_module(engine, entry, is_serialized=True)
        except CompilationError:
            pass  # compiled for another processor or wasmtime version
    module = _compile_binary(engine, binary)
    compilation_cache.store_entry(key, serialize_module(module))
    return module


class WasmtimeEngine(Engine):
    def compile_module(self, binary: bytes, *, use_cache: bool = False) -> CompiledModule:
        max_memory_size = compute_max_memory_size()
        engine = _get_native_engine(max_memory_size)
        if max_memory_size is not None:
            binary = patch_max_memory_size(binary, max_memory_size)
        if use_cache:
            module = _compile_with_cache(engine, binary, f"{LIBRARY_ID} {max_memory_size}")
        else:
            module = _compile_binary(engine, binary)
        return WasmtimeModule(engine, module, max_memory_size)


class WasmtimeModule(CompiledModule):
    def __init__(self, engine: c_void_p, module: c_void_p, max_memory_size: int | None) -> None:
        self.max_memory_size = max_memory_size
        self._engine = engine
        self._module = module
        self._checked_signatures: set[tuple[str, int, bool]] = set()

    def is_usable(self) -> bool:
        """Return False after `ulimit -v` has changed."""
        return self.max_memory_size == compute_max_memory_size()

    def create_instance(self) -> ModuleInstance:
        """Under `ulimit -v` few instances fit, so this may wait until another thread frees one."""
        if count_instances() >= _MAX_INSTANCE_COUNT:
            _reclaim_idle_instances()
        start_time = time.monotonic()
        while True:
            elapsed, is_first = time.monotonic() - start_time, not count_instances()
            if is_first or elapsed > _SHORT_TIMEOUT_SECONDS or has_spare_address_space():
                try:
                    instance = WasmtimeInstance(
                        self._engine, self._module, self._checked_signatures
                    )
                except NoAddressSpaceError:
                    if elapsed > (_SHORT_TIMEOUT_SECONDS if is_first else _LONG_TIMEOUT_SECONDS):
                        raise
                else:
                    _live_instances.add(instance)
                    return instance
            _reclaim_idle_instances()
            time.sleep(_RETRY_INTERVAL_SECONDS)
