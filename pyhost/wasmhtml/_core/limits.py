"""The resource budgets that apply to every page."""

from dataclasses import dataclass, fields

from .errors import LimitError

MIB = 1 << 20
# Offsets into a page have 31 bits, and the module's memory has 32.
MAX_INPUT_SIZE = (1 << 31) - MIB
MAX_MEMORY_SIZE = (1 << 32) - MIB
_MAX_OUTPUT_KIB = (1 << 32) - 1
_MAX_WORK = 1 << 46  # hours of computation, and far from overflowing a 64-bit total
_HARD_LIMITS = {"input": MAX_INPUT_SIZE, "memory": MAX_MEMORY_SIZE}
_UNITS = {"work": "instructions", "nodes": "nodes"}
_MAX_NODES_PER_BYTE = 0.625  # the 10 bytes of "<col><td>x" create 6, including implied nodes
_EMPTY_PAGE_NODE_COUNT = 5  # the null node, the document, html, head and body

# The limits of one call on one page: memory in KiB, output in KiB, and work.
Budgets = tuple[int, int, int]


@dataclass(frozen=True)
class Limits:
    """The budgets for one call on one page. A call that exceeds one raises `LimitError`.

    The `memory`, `work` and `output` budgets are a base value plus a rate per byte of the page.

    Args:
        input: The maximum size of a page in bytes.
        memory: The base budget for memory inside the module, in bytes.
        memory_per_byte: The additional `memory` per byte of the page.
        work: The base budget for computation, in WebAssembly instructions.
        work_per_byte: The additional `work` per byte of the page.
        output: The base budget for the estimated size of the result's Python objects, in bytes.
        output_per_byte: The additional `output` per byte of the page.
        nodes: The maximum number of nodes. It applies only if the parser creates more nodes than
            markup of the page's size can express, as it does when it reopens unclosed formatting
            elements in every paragraph.
        expansion: The decompressed size in bytes that any compressed file may have.
        expansion_per_byte: The decompressed size allowed per compressed byte, if that is larger
            than `expansion`.

    Raises:
        ValueError: A value is not a non-negative `int`.
    """

    input: int = 512 * MIB
    memory: int = 64 * MIB
    memory_per_byte: int = 48
    work: int = 200_000_000
    work_per_byte: int = 1000
    output: int = 64 * MIB
    output_per_byte: int = 64
    nodes: int = 600_000
    expansion: int = 64 * MIB
    expansion_per_byte: int = 500

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int) or value < 0:
                raise ValueError(f"Limits.{field.name} must be an int >= 0; got {value!r}")

    def compute_budgets(self, page_size: int) -> Budgets:
        """Compute the budgets for one call on a page.

        Args:
            page_size: The size of the page in bytes.

        Returns:
            The memory budget in KiB, the output budget in KiB, and the work budget.

        Raises:
            LimitError: `page_size` exceeds `input`.
        """
        if page_size > self.input or page_size > MAX_INPUT_SIZE:
            raise create_budget_error("input", min(self.input, MAX_INPUT_SIZE))
        memory = self.memory + self.memory_per_byte * page_size
        output = self.output + self.output_per_byte * page_size >> 10
        work = self.work + self.work_per_byte * page_size
        return (
            (memory if memory < MAX_MEMORY_SIZE else MAX_MEMORY_SIZE) >> 10,
            output if output < _MAX_OUTPUT_KIB else _MAX_OUTPUT_KIB,
            work if work < _MAX_WORK else _MAX_WORK,
        )

    def check_node_count(self, node_count: int, page_size: int) -> None:
        """Enforce the `nodes` budget, which keeps a traversal proportional to the page size.

        Args:
            node_count: The number of nodes in the parsed page.
            page_size: The size of the page in bytes.

        Raises:
            LimitError: `node_count` exceeds the budget.
        """
        max_count = max(self.nodes, int(page_size * _MAX_NODES_PER_BYTE), _EMPTY_PAGE_NODE_COUNT)
        if node_count > max_count:
            raise create_budget_error("nodes", max_count)


def create_budget_error(budget: str, amount: int) -> LimitError:
    """Return the error for exceeding the budget named `budget`, whose value is `amount`."""
    if amount >= _HARD_LIMITS.get(budget, amount + 1):
        message = (
            f"the page needs more {budget} than the {amount:,} bytes that a module can address"
        )
        return LimitError(f"{message}; open_iterable reads a table of any size", budget)
    unit = _UNITS.get(budget, "bytes")
    return LimitError(
        f"the page is over its {budget} budget of {amount:,} {unit}; "
        f"to allow more, use Sandbox(Limits({budget}=...))",
        budget,
    )
