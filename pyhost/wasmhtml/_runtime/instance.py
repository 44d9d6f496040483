"""The host side of the ABI, and the only code that accesses the module's memory.

No value from the module is trusted: every range is validated before it is read. An `Instance`
serves one thread at a time and must be discarded after any exception.
"""

from .._core.errors import LimitError, SandboxError
from .._core.limits import Budgets, create_budget_error
from .._engine import create_engine
from .._engine.module_file import WASM_PAGE_SIZE, read_module_binary
from .abi_constants import (
    ABI_VERSION,
    COST_OF_BYTE,
    FAILURE_MEMORY,
    FAILURE_NAMES,
    FAILURE_OUTPUT,
    FAILURE_WORK,
    HEAP_PADDING,
    REPLY_FIELD_FAILURE,
    REPLY_WORDS,
)
from .atomic import create_fork_safe_lock
from .reply import Reply, create_reply_error, split_strings

# Passed as a tuple, because CPython does not inline a call that unpacks its arguments.
Parameters = tuple[int, ...]

_SETUP_BUDGETS = (4096, 1024, 10_000_000)
_CONSTANT_RANGE_COUNT = 2
_MAX_UNCHECKED_REPLY_SIZE = 4096
_MIN_WORD_COST = 32  # a lower bound of what the module charges to the output budget for a word
# An image counts against the memory budget instead. Decoders measure the strings at cost 1.
_TEXT_BYTE_COSTS = {
    "wh_parse": 0,
    "wh_edit": 0,
    "wh_tables": 1,
    "wh_columns": 1,
    "wh_export_nodes": 4,
}
_EMPTY_TEXT = memoryview(b"")


def _check_output_budget(export: str, text_size: int, word_count: int, budget: int) -> None:
    """Enforce the output `budget` independently of the module, which charges at least as much."""
    text_cost = text_size * _TEXT_BYTE_COSTS.get(export, COST_OF_BYTE)
    if word_count * _MIN_WORD_COST + text_cost > budget:
        raise create_budget_error("output", budget)


class Program:
    """A compiled module, and its tag names and encoding names by ID."""

    def __init__(self, binary: bytes, *, use_cache: bool = False) -> None:
        self.module = create_engine().compile_module(binary, use_cache=use_cache)
        self.is_capped = self.module.max_memory_size is not None  # by `ulimit -v`
        _, words, text = Instance(self, False).call_export("wh_names", _SETUP_BUDGETS, ())
        names = split_strings(text, "wh_names")
        if len(words) != 1:
            raise create_reply_error("wh_names", f"expected 1 word; got {len(words)}")
        self.tags, self.encodings = names[: words[0]], names[words[0] :]
        # The `Name` (tag ID and namespace) of each known tag in the HTML namespace.
        self.html_names = {tag: tag_id << 2 for tag_id, tag in enumerate(self.tags)}


_program: Program | None = None
# A child forked during a compilation would inherit the engine's locks in the locked state.
_compilation_lock = create_fork_safe_lock()


def get_shared_program() -> Program:
    """Return the package's own module, compiled on first use."""
    global _program
    with _compilation_lock:
        if _program is None or not _program.module.is_usable():
            _program = Program(read_module_binary(), use_cache=True)
        return _program


class Instance:
    """One instance of the module, with its own memory and at most one loaded page."""

    def __init__(self, program: Program, isolate: bool) -> None:
        self.program = program
        self.size_class = self.expected_size = self.excess_size = 0  # maintained by the pool
        self._module_instance = program.module.create_instance()
        self._argument_address = 0
        call_setup_export = self._module_instance.call_setup_export
        self._update_memory_size()
        self.initial_size = self.size
        call_setup_export("_initialize")
        version = call_setup_export("wh_version")
        if version != ABI_VERSION:
            raise SandboxError(f"the module must have ABI version {ABI_VERSION}; got {version}")
        self._page_address = call_setup_export("wh_page_address")
        self._check_range("wh_page_address", self._page_address, 0)
        reply_address = call_setup_export("wh_reply_address")
        self._check_range("wh_reply_address", reply_address, 4 * REPLY_WORDS, alignment=4)
        self._reply_address = reply_address
        self._read_reply = self._module_instance.create_word_reader(reply_address, REPLY_WORDS)
        self.protected_ranges: list[tuple[int, int]] = []  # addresses and sizes
        if isolate:
            self._protect_constants()
        else:
            call_setup_export("wh_disable_isolation")

    def _protect_constants(self) -> None:
        """Write-protect the constants if the engine can, so that the page reset may skip them."""
        call_setup_export = self._module_instance.call_setup_export
        for index in range(_CONSTANT_RANGE_COUNT):
            address = call_setup_export("wh_constants_address", index)
            size = call_setup_export("wh_constants_size", index)
            if address + size > self._page_address:
                detail = f"expected a range below {self._page_address}; got {size} at {address}"
                raise create_reply_error("wh_constants_address", detail)
            address, size = self._module_instance.protect_memory(address, size)
            self.protected_ranges.append((address, size))
            call_setup_export("wh_skip_constants", index, address, size)

    def _update_memory_size(self) -> None:
        self.size = self._module_instance.get_memory_size()
        self._wasm_page_count = self.size // WASM_PAGE_SIZE
        self._bytes, self._words = self._module_instance.create_readers()

    def _check_range(self, export: str, address: int, size: int, alignment: int = 1) -> None:
        if address + size > self.size:
            detail = f"expected a range within {self.size} bytes; got {size} bytes at {address}"
            raise create_reply_error(export, detail)
        if address % alignment:
            detail = f"expected an address aligned to {alignment} bytes; got {address}"
            raise create_reply_error(export, detail)

    def _handle_trap(self, trap: str, budgets: Budgets) -> Exception:
        """Return the exception for `trap`, and free the memory, which a traceback would retain."""
        failure = self._read_reply()[REPLY_FIELD_FAILURE]
        del self._read_reply, self._bytes, self._words, self._module_instance
        if failure == FAILURE_WORK:
            return create_budget_error("work", budgets[2])
        if failure == FAILURE_MEMORY:
            return self._create_memory_error(budgets)
        if failure == FAILURE_OUTPUT:
            return create_budget_error("output", budgets[1] << 10)
        if failure == FAILURE_NAMES:
            return LimitError("the page is over the fixed limit of a million tag names", "names")
        return SandboxError(f"the module trapped: {trap}")

    def _create_memory_error(self, budgets: Budgets) -> LimitError:
        max_memory_size = self.program.module.max_memory_size
        if max_memory_size is None or max_memory_size > budgets[0] << 10:
            return create_budget_error("memory", budgets[0] << 10)
        message = f"the page needs more memory than the {max_memory_size:,} bytes that fit"
        return LimitError(f"{message} under `ulimit -v`; raise that limit", "memory")

    def _grow_memory(self, min_size: int, budgets: Budgets) -> None:
        if min_size >= 1 << 32:
            raise self._create_memory_error(budgets)
        if trap := self._module_instance.call_export("wh_provide", budgets[2], (min_size,)):
            raise self._handle_trap(trap, budgets)
        self._update_memory_size()
        if min_size > self.size:
            detail = f"expected a memory of at least {min_size} bytes; got {self.size}"
            raise create_reply_error("wh_provide", detail)

    def _write_data(self, address: int, data: bytes | memoryview, budgets: Budgets) -> None:
        if address + len(data) > self.size:
            self._grow_memory(address + len(data), budgets)
        self._module_instance.write_memory(address, data)

    def call_export(self, export: str, budgets: Budgets, parameters: Parameters) -> Reply:
        """Call `export` with exactly `parameters`, and validate the ranges of its reply."""
        # No local variable refers to `_module_instance`, because a traceback would retain it.
        if trap := self._module_instance.call_export(export, budgets[2], parameters):
            raise self._handle_trap(trap, budgets)
        reply = Reply()
        (
            _,
            reply.status,
            wasm_page_count,
            self._argument_address,
            text_address,
            text_size,
            words_address,
            word_count,
        ) = self._read_reply()
        if wasm_page_count != self._wasm_page_count:
            self._update_memory_size()
        text_end = text_address + text_size
        if text_end > self.size:
            self._check_range(export, text_address, text_size)
        if words_address + 4 * word_count > self.size or words_address & 3:
            self._check_range(export, words_address, 4 * word_count, alignment=4)
        if text_size + word_count > _MAX_UNCHECKED_REPLY_SIZE:
            _check_output_budget(export, text_size, word_count, budgets[1] << 10)
        start = words_address >> 2
        reply.words = self._words[start : start + word_count].tolist() if word_count else []
        reply.text = self._bytes[text_address:text_end] if text_size else _EMPTY_TEXT
        return reply

    def get_work_used(self) -> int:
        """Return the work that the last call used."""
        return self._module_instance.get_work_used()

    def request(
        self, export: str, budgets: Budgets, argument: bytes, parameters: Parameters
    ) -> Reply:
        """Call an `export` that operates on the loaded page."""
        size = len(argument)
        if size:  # _write_data, inlined
            address = self._argument_address
            if address < self._page_address:  # a write to protected memory would end the process
                detail = f"expected an argument address in the heap; got {address}"
                raise create_reply_error(export, detail)
            if address + size > self.size:
                self._grow_memory(address + size, budgets)
            self._module_instance.write_memory(address, argument)
        return self.call_export(export, budgets, (size,) + parameters)

    def submit(
        self, export: str, budgets: Budgets, page: bytes, argument: bytes, parameters: Parameters
    ) -> Reply:
        """Call an `export` that takes a new `page`, which replaces the loaded one."""
        page_size = len(page)
        page_end = self._page_address + page_size
        if page_end > self.size:
            self._module_instance.set_memory_limit(budgets[0])
            self._grow_memory(page_end, budgets)
        self._module_instance.write_input(self._page_address, page, budgets[0])
        if argument:
            self._write_data(page_end, argument, budgets)
        parameters = (page_size, len(argument), budgets[0], budgets[1]) + parameters
        return self.call_export(export, budgets, parameters)

    def load_page(
        self, budgets: Budgets, source: bytes | memoryview, image: bytes | memoryview
    ) -> None:
        """Load a previously parsed page from its `source` and `image`."""
        self._module_instance.set_memory_limit(budgets[0])
        self._write_data(self._page_address, source, budgets)
        self._write_data(
            self._page_address + (len(source) + HEAP_PADDING + 15 & ~15), image, budgets
        )
        self.call_export("wh_load", budgets, (len(source), len(image), budgets[0], budgets[1]))

    def read_source(self, size: int) -> memoryview:
        """Return the first `size` bytes of the loaded page's source."""
        self._check_range("wh_parse", self._page_address, size)
        return self._module_instance.read_memory(self._page_address, size)
