"""A wasmtime instance: calls, memory access, and the GIL policy."""

import ctypes
import errno
import struct
from collections.abc import Callable
from functools import partial
from mmap import PAGESIZE
from typing import Any

from .._core.errors import NoAddressSpaceError, SandboxError
from .interface import ModuleInstance
from .memory_protection import make_read_only
from .wasmtime_bindings import (
    EXTERN_FUNCTION,
    EXTERN_MEMORY,
    Extern,
    Handle,
    Store,
    call_holding_gil,
    call_releasing_gil,
    extract_message,
    find_export,
    format_signature,
    get_memory_address,
    get_memory_data_size,
    instantiate_module,
    set_store_limits,
)

_MAX_PARAMETER_COUNT = 24
_MAX_TABLE_ELEMENT_COUNT = 4096
_I32_FORMAT = "I12x"  # a 16-byte union
# Calls hold the GIL until a single write for the current input exceeds this size.
_MAX_SMALL_WRITE_SIZE = 16384
# Releasing and reacquiring the GIL takes longer than a call that uses this much work.
_SHORT_CALL_WORK = 100_000
# The store's memory limit changes in steps, so that few inputs need a call to set it, and it
# includes an allowance for the module's static data.
_MEMORY_STEP_KIB = 16384
_STATIC_DATA_KIB = 2048

# The function that writes an export's parameters, and the arguments of the unchecked call.
_PreparedCall = tuple[Callable[..., None], tuple[Any, ...]]


class _AddressRange(ctypes.c_char * (1 << 32)):  # type: ignore[misc]
    """The 4 GiB address range of a memory. Only the allocated part is accessed."""

    store: Store  # keeps the memory mapped while a view exists


class WasmtimeInstance(ModuleInstance):
    def __init__(
        self,
        engine: ctypes.c_void_p,
        module: ctypes.c_void_p,
        checked_signatures: set[tuple[str, int, bool]],
    ) -> None:
        self._checked_signatures = checked_signatures  # shared by all instances of `module`
        self._store = Store(engine)
        self._context = self._store.context
        self._parameters = bytearray(struct.calcsize(_I32_FORMAT * _MAX_PARAMETER_COUNT))
        self._trap = ctypes.c_void_p()
        self._prepared_calls: dict[str, _PreparedCall] = {}
        self._results = memoryview(self._parameters).cast("d")  # a result replaces the parameters
        self._has_large_input = False
        self._short_exports: set[str] = set()  # their last call used less than _SHORT_CALL_WORK
        self._step_start_kib = self._step_end_kib = 0  # the `size_kib` range of the current limit
        self.set_memory_limit(0)
        self._instance = self._instantiate_module(module)
        self._memory = ctypes.byref(self._get_export("memory", EXTERN_MEMORY))
        # The memory is static: it grows in place.
        self._base_address = get_memory_address(self._context, self._memory)
        address_range = _AddressRange.from_address(self._base_address)
        address_range.store = self._store
        self._address_range = memoryview(address_range).cast("B")
        self._bytes = self._address_range[:0]

    def _instantiate_module(self, module: ctypes.c_void_p) -> Any:
        instance, trap = ctypes.byref(Handle()), ctypes.byref(self._trap)
        import_count = ctypes.c_size_t(0)
        error = instantiate_module(self._context, module, None, import_count, instance, trap)
        reason = self._extract_trap(error) if error or self._trap else ""
        if f"os error {errno.ENOMEM})" in reason:
            message = f"no address space is left for a sandbox; raise `ulimit -v` ({reason})"
            raise NoAddressSpaceError(message, "memory")
        if reason:
            raise SandboxError(f"the module does not start: {reason}")
        return instance

    def _get_export(self, name: str, kind: int) -> Handle:
        export, name_size = Extern(), ctypes.c_size_t(len(name))
        is_found = find_export(
            self._context, self._instance, name.encode(), name_size, ctypes.byref(export)
        )
        if not is_found or export.kind != kind:
            raise SandboxError(f"the module lacks the export {name}")
        handle: Handle = export.handle
        return handle

    def set_memory_limit(self, size_kib: int) -> None:
        self._has_large_input = False
        if not self._step_start_kib <= size_kib < self._step_end_kib:
            limit_kib = ((size_kib + _STATIC_DATA_KIB) // _MEMORY_STEP_KIB + 1) * _MEMORY_STEP_KIB
            limits = limit_kib << 10, _MAX_TABLE_ELEMENT_COUNT, 1, 1, 1
            set_store_limits(self._store.pointer, *map(ctypes.c_int64, limits))
            self._step_end_kib = limit_kib - _STATIC_DATA_KIB
            self._step_start_kib = self._step_end_kib - _MEMORY_STEP_KIB

    def get_memory_size(self) -> int:
        self._bytes = self._address_range[: get_memory_data_size(self._context, self._memory)]
        return len(self._bytes)

    def read_memory(self, address: int, size: int) -> memoryview:
        return self._bytes[address : address + size]

    def create_readers(self) -> tuple[memoryview, memoryview]:
        return self._bytes, self._bytes.cast("I")

    def create_word_reader(self, address: int, count: int) -> Callable[[], list[int]]:
        return self.read_memory(address, 4 * count).cast("I").tolist

    def write_memory(self, address: int, data: bytes | memoryview) -> None:
        size = len(data)
        self._bytes[address : address + size] = data
        if size > _MAX_SMALL_WRITE_SIZE:
            self._has_large_input = True
            self._short_exports.clear()

    def write_input(self, address: int, data: bytes, size_kib: int) -> None:
        size = len(data)
        if size <= _MAX_SMALL_WRITE_SIZE and self._step_start_kib <= size_kib < self._step_end_kib:
            self._has_large_input = False
            self._bytes[address : address + size] = data
        else:
            super().write_input(address, data, size_kib)

    def protect_memory(self, address: int, size: int) -> tuple[int, int]:
        start, end = address + -address % PAGESIZE, (address + size) // PAGESIZE * PAGESIZE
        if start < end and make_read_only(self._base_address + start, end - start):
            return start, end - start
        return address, 0

    def _check_signature(self, name: str, function: Handle, parameters: str, results: str) -> None:
        """The unchecked call would access memory beyond `_parameters` if the signature differed."""
        actual = format_signature(self._store, function)
        if actual[0] != parameters or actual[1] not in (results, ""):
            raise SandboxError(
                f"the export {name} must have the type ({parameters}) -> ({results});"
                f" got ({actual[0]}) -> ({actual[1]})"
            )

    def _prepare_call(self, name: str, parameter_count: int, is_metered: bool) -> _PreparedCall:
        function = self._get_export(name, EXTERN_FUNCTION)
        if (name, parameter_count, is_metered) not in self._checked_signatures:
            types = " ".join(["i32"] * parameter_count + ["f64"] * is_metered)
            self._check_signature(name, function, types, "f64" if is_metered else "i32")
            self._checked_signatures.add((name, parameter_count, is_metered))
        layout = struct.Struct("<" + _I32_FORMAT * parameter_count + "d" * is_metered)
        first_byte = ctypes.c_char.from_buffer(self._parameters)
        target, buffer, trap = map(ctypes.byref, (function, first_byte, self._trap))
        arguments = self._context, target, buffer, _MAX_PARAMETER_COUNT, trap
        return partial(layout.pack_into, self._parameters, 0), arguments

    def call_setup_export(self, name: str, *parameters: int) -> int:
        write_parameters, arguments = self._prepare_call(name, len(parameters), False)
        write_parameters(*parameters)
        error = call_holding_gil(*arguments)
        if error or self._trap:
            raise SandboxError(f"the module trapped: {self._extract_trap(error)}")
        return int.from_bytes(self._parameters[:4], "little")

    def call_export(self, name: str, work_limit: int, parameters: tuple[int, ...]) -> str | None:
        try:
            write_parameters, arguments = self._prepared_calls[name]
        except KeyError:
            prepared_call = self._prepare_call(name, len(parameters), True)
            write_parameters, arguments = self._prepared_calls[name] = prepared_call
        write_parameters(*parameters + (work_limit,))
        if not self._has_large_input:
            error = call_holding_gil(*arguments)
        elif name in self._short_exports:
            error = call_holding_gil(*arguments)
            if self._results[0] >= _SHORT_CALL_WORK:
                self._short_exports.discard(name)
        else:
            error = call_releasing_gil(*arguments)
            if self._results[0] < _SHORT_CALL_WORK:
                self._short_exports.add(name)
        if error or self._trap:
            self._results[0] = work_limit
            return self._extract_trap(error)
        return None

    def get_work_used(self) -> int:
        return int(self._results[0])

    def _extract_trap(self, error: int | None) -> str:
        """Free the wasmtime `error` or, if there is none, the pending trap. Return its message."""
        if error:
            return extract_message(error)
        address, self._trap.value = self._trap.value, None
        return extract_message(address or 0, is_trap=True)
