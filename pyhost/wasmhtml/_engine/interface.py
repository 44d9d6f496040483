"""The interface that the runtime requires of a WebAssembly engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol

# Functions that drop idle instances. An engine calls them when it is short of address space.
reclaim_callbacks: list[Callable[[], None]] = []


class MemoryReader(Protocol):
    """Reads a slice of the memory, which has a start and a stop, as an array of one item type."""

    def __getitem__(self, item_range: slice, /) -> memoryview:
        ...


class _CopyingReader:
    def __init__(self, instance: "ModuleInstance", item_format: str, item_size: int) -> None:
        self._read_memory, self._format, self._size = instance.read_memory, item_format, item_size

    def __getitem__(self, item_range: slice) -> memoryview:
        size = (item_range.stop - item_range.start) * self._size
        return self._read_memory(item_range.start * self._size, size).cast(self._format)


class ModuleInstance(ABC):
    """An instance of a module. It serves one thread at a time.

    The caller must keep every read and write within the size that `get_memory_size` last returned.
    """

    @abstractmethod
    def call_export(self, name: str, work_limit: int, parameters: tuple[int, ...]) -> str | None:
        """Call the export `name` with unsigned 32-bit `parameters` and then `work_limit` as an f64.

        Return the message of its trap, if any. After a trap, only the memory may be read.
        """

    @abstractmethod
    def get_work_used(self) -> int:
        """Return the f64 result of the last `call_export`, or its `work_limit` if it trapped."""

    @abstractmethod
    def call_setup_export(self, name: str, *parameters: int) -> int:
        """Call an export without a work limit, and return its i32 result, if any, as unsigned.

        Raises `SandboxError` if it traps.
        """

    @abstractmethod
    def get_memory_size(self) -> int:
        """Return the current size of the memory in bytes."""

    @abstractmethod
    def read_memory(self, address: int, size: int) -> memoryview:
        """Return `size` bytes at `address`: a view or a copy, depending on the engine."""

    def create_readers(self) -> tuple[MemoryReader, MemoryReader]:
        """Return readers of bytes and of unsigned 32-bit words, for the current memory size.

        An engine that can view the memory returns `memoryview`s, which need no Python call.
        """
        return _CopyingReader(self, "B", 1), _CopyingReader(self, "I", 4)

    def create_word_reader(self, address: int, count: int) -> Callable[[], list[int]]:
        """Return a function that reads `count` words at `address`, which is a multiple of 4."""
        return lambda: self.read_memory(address, 4 * count).cast("I").tolist()

    @abstractmethod
    def write_memory(self, address: int, data: bytes | memoryview) -> None:
        """Copy `data` to `address`."""

    @abstractmethod
    def set_memory_limit(self, size_kib: int) -> None:
        """Begin a new input, for which the module may allocate `size_kib` KiB.

        The limit is a backstop for the module's own accounting, so an engine may round it up.
        """

    def write_input(self, address: int, data: bytes, size_kib: int) -> None:
        """Call `set_memory_limit` and `write_memory`. An engine may do both in one step."""
        self.set_memory_limit(size_kib)
        self.write_memory(address, data)

    def protect_memory(self, address: int, size: int) -> tuple[int, int]:
        """Make as much of a range read-only as possible. Return that part's address and size."""
        return address, 0


class CompiledModule(ABC):
    """A compiled module, which threads share."""

    # The memory size in bytes that an instance cannot exceed, or None if it is the 4 GiB maximum.
    max_memory_size: int | None = None

    @abstractmethod
    def create_instance(self) -> ModuleInstance:
        """Return a new instance. Raises `SandboxError` or `NoAddressSpaceError` on failure."""

    def is_usable(self) -> bool:
        """Return False if the process has changed so that the module must be compiled again."""
        return True


class Engine(ABC):
    """A WebAssembly implementation."""

    @abstractmethod
    def compile_module(self, binary: bytes, *, use_cache: bool = False) -> CompiledModule:
        """Compile `binary`. With `use_cache`, the result may be shared between processes."""
