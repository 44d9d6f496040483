"""The library's exception classes. They can be pickled, so a worker process can return them."""


class WasmHTMLError(Exception):
    """The base class of the exceptions that wasmhtml defines."""


class LimitError(WasmHTMLError):
    """A page exceeded one of its budgets. See `Limits`.

    Args:
        message: The description of the error.
        budget: The name of the exceeded budget.

    Attributes:
        budget: `"input"`, `"memory"`, `"work"`, `"output"`, `"nodes"`, `"expansion"` or `"names"`.
    """

    def __init__(self, message: str, budget: str = "") -> None:
        super().__init__(message)
        self.budget = budget


class NoAddressSpaceError(LimitError):
    """The process has too little free address space for another instance."""


class SandboxError(WasmHTMLError):
    """The WebAssembly module trapped, failed to start, or returned an invalid reply."""


class FileFormatError(WasmHTMLError, ValueError):
    """A file is not a page, is corrupt or truncated, or has multiple pages and none is selected."""


class TableNotFoundError(WasmHTMLError, LookupError):
    """No table matches the requested index, ID, caption or filters."""
