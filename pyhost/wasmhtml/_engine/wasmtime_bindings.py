"""Direct bindings to the C API of the library in the wasmtime 9 package.

The package has no public form of the unchecked call or of some settings, and importing its Python
code takes as long as the rest of the first parse.
"""

import ctypes
import os
import sys
from ctypes import byref, c_bool, c_size_t, c_uint8, c_uint64, c_void_p
from functools import cache
from importlib.util import find_spec
from typing import Any

EXTERN_FUNCTION, EXTERN_MEMORY = 0, 3  # wasmtime_extern_kind_t
_TYPE_NAMES = {0: "i32", 3: "f64"}  # by wasm_valkind_t; the ABI uses no others
_LIBRARY_NAMES = {"linux": "_libwasmtime.so", "darwin": "_libwasmtime.dylib"}


def _find_library() -> str:
    spec = find_spec("wasmtime")
    if spec and spec.origin and sys.platform in _LIBRARY_NAMES:
        directory = f"{sys.platform}-{os.uname().machine.replace('arm64', 'aarch64')}"
        path = os.path.join(os.path.dirname(spec.origin), directory, _LIBRARY_NAMES[sys.platform])
        if os.path.isfile(path):
            return path
    from wasmtime import _ffi  # finds the library on any other platform, or names the problem

    return str(_ffi.filename)


_library_path = _find_library()
# Distinguishes wasmtime builds. The file may be temporary, so it is read during the import.
LIBRARY_ID = f"{os.path.basename(os.path.dirname(_library_path))} {os.stat(_library_path).st_size}"
# These functions hold the GIL, so no fork can occur while they hold one of wasmtime's locks.
_library = ctypes.PyDLL(_library_path)
_gil_releasing_library = ctypes.CDLL(_library_path)


class Handle(ctypes.Structure):
    """A function, memory or instance in a store."""

    _fields_ = (("store_id", c_uint64), ("index", c_size_t))


class Extern(ctypes.Structure):
    _fields_ = (("kind", c_uint8), ("handle", Handle))


class _Vector(ctypes.Structure):
    _fields_ = (("size", c_size_t), ("items", c_void_p))


class _Pointer(c_void_p):
    """As a result type, a subclass is not converted to `int`, so it is a valid argument."""


@cache  # a ctypes function is a reference cycle, which only the garbage collector would free
def _bind_function(name: str, result_type: Any = _Pointer, library: ctypes.CDLL = _library) -> Any:
    """Return the C function `name` without argument conversion, which costs more than the call."""
    function = library[name]
    function.restype = result_type
    return function


# These three return the address of an error, or None.
call_holding_gil = _bind_function("wasmtime_func_call_unchecked", c_void_p)
call_releasing_gil = _bind_function(
    "wasmtime_func_call_unchecked", c_void_p, _gil_releasing_library
)
instantiate_module = _bind_function("wasmtime_instance_new", c_void_p)
find_export = _bind_function("wasmtime_instance_export_get", c_bool)
get_memory_address = _bind_function("wasmtime_memory_data", c_void_p)
get_memory_data_size = _bind_function("wasmtime_memory_data_size", c_size_t)
set_store_limits = _bind_function("wasmtime_store_limiter", None)
_create_store = _bind_function("wasmtime_store_new")
_get_store_context = _bind_function("wasmtime_store_context")


class CompilationError(Exception):
    """wasmtime rejected a module, or its serialized form. The message is the root cause."""


class Store:
    """Owns one instance and its memory."""

    # A class attribute, because globals may be cleared first during interpreter shutdown.
    _delete_store = _bind_function("wasmtime_store_delete", None)

    def __init__(self, engine: c_void_p) -> None:
        self.pointer = _create_store(engine, None, None)
        # ctypes converts the result of `byref` faster than any other argument.
        self.context = byref(ctypes.c_char.from_address(_get_store_context(self.pointer).value))

    def __del__(self) -> None:
        if hasattr(self, "pointer"):
            self._delete_store(self.pointer)


def _extract_bytes(vector: _Vector) -> bytes:
    content = ctypes.string_at(vector.items, vector.size)
    _bind_function("wasm_byte_vec_delete", None)(byref(vector))
    return content


def extract_message(address: int, *, is_trap: bool = False) -> str:
    """Free the error or trap at `address`. Return its last line, which states the root cause."""
    prefix, message = "wasm_trap" if is_trap else "wasmtime_error", _Vector()
    _bind_function(f"{prefix}_message", None)(c_void_p(address), byref(message))
    _bind_function(f"{prefix}_delete", None)(c_void_p(address))
    text = _extract_bytes(message).decode(errors="replace")
    return text.rstrip("\0").strip().rpartition("\n")[2].strip()


def create_native_engine(settings: dict[str, bool | int]) -> c_void_p:
    """Return an engine that is never freed. Each key names a `wasmtime_config_*_set` function."""
    config = _bind_function("wasm_config_new")()
    for name, value in settings.items():
        argument = c_bool(value) if isinstance(value, bool) else c_uint64(value)
        _bind_function(f"wasmtime_config_{name}_set", None)(config, argument)
    engine: c_void_p = _bind_function("wasm_engine_new_with_config")(config)
    return engine


def create_module(engine: c_void_p, content: bytes, *, is_serialized: bool = False) -> c_void_p:
    """Return a module that is never freed, from a binary or a result of `serialize_module`."""
    name = "wasmtime_module_deserialize" if is_serialized else "wasmtime_module_new"
    create, module = _bind_function(name, c_void_p, _gil_releasing_library), c_void_p()
    if error := create(engine, content, c_size_t(len(content)), byref(module)):
        raise CompilationError(extract_message(error))
    return module


def serialize_module(module: c_void_p) -> bytes:
    content = _Vector()
    if error := _bind_function("wasmtime_module_serialize", c_void_p)(module, byref(content)):
        raise CompilationError(extract_message(error))
    return _extract_bytes(content)


def format_signature(store: Store, function: Handle) -> list[str]:
    """Return the parameter types and the result types of `function`, as in "i32 f64"."""
    signature = _bind_function("wasmtime_func_type")(store.context, byref(function))
    get_kind, parts = _bind_function("wasm_valtype_kind", c_uint8), []
    for name in "wasm_functype_params", "wasm_functype_results":
        vector = _Vector.from_address(_bind_function(name, c_void_p)(signature))
        types = ctypes.cast(vector.items, ctypes.POINTER(_Pointer))
        kinds = [get_kind(types[index]) for index in range(vector.size)]
        parts.append(" ".join(_TYPE_NAMES.get(kind, "?") for kind in kinds))
    _bind_function("wasm_functype_delete", None)(signature)
    return parts
