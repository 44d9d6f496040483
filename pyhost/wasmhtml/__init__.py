"""A browser-grade HTML parser, encoding detector and table reader in a WebAssembly sandbox."""

import importlib
from typing import TYPE_CHECKING

from ._api.sandbox import Sandbox, parse, parse_fragment, read_html
from ._core.errors import (
    FileFormatError,
    LimitError,
    SandboxError,
    TableNotFoundError,
    WasmHTMLError,
)
from ._core.limits import Limits
from ._dom.nodes import (
    Comment,
    Doctype,
    Document,
    Element,
    Fragment,
    Node,
    ProcessingInstruction,
    StringMatch,
    Text,
)
from ._engine.module_file import module_path

__version__ = "0.1.0"
__all__ = [
    "ColumnSchema",
    "Comment",
    "Doctype",
    "Document",
    "Element",
    "FileFormatError",
    "Fragment",
    "HTMLIterable",
    "IncrementalParser",
    "LimitError",
    "Limits",
    "Link",
    "Node",
    "PageResult",
    "ProcessingInstruction",
    "Sandbox",
    "SandboxError",
    "StringMatch",
    "TableInfo",
    "TableNotFoundError",
    "TableSchema",
    "Text",
    "WasmHTMLError",
    "WriteSummary",
    "concat_tables",
    "detect",
    "module_path",
    "open_iterable",
    "parse",
    "parse_fragment",
    "read_html",
    "read_many",
    "write_many",
]

if TYPE_CHECKING:
    from . import detect
    from ._api.batch_reader import PageResult, read_many
    from ._api.cluster import WriteSummary, write_many
    from ._api.concatenation import concat_tables
    from ._api.incremental_parser import IncrementalParser
    from ._api.iterable import HTMLIterable, open_iterable
    from ._dom.nodes.link import Link
    from ._dom.nodes.table_info import TableInfo
    from ._tables.schema import ColumnSchema, TableSchema
else:
    # Imported on first use, to reduce the start-up time of a program that only parses.
    _LAZY_MODULES = {
        "HTMLIterable": "._api.iterable",
        "PageResult": "._api.batch_reader",
        "WriteSummary": "._api.cluster",
        "concat_tables": "._api.concatenation",
        "open_iterable": "._api.iterable",
        "read_many": "._api.batch_reader",
        "write_many": "._api.cluster",
        "IncrementalParser": "._api.incremental_parser",
        "Link": "._dom.nodes.link",
        "TableInfo": "._dom.nodes.table_info",
        "ColumnSchema": "._tables.schema",
        "TableSchema": "._tables.schema",
    }

    def __getattr__(name: str) -> object:
        if name == "detect":
            return importlib.import_module(".detect", __name__)
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(
            importlib.import_module(_LAZY_MODULES[name], __name__), name
        )
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
