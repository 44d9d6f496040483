"""Locates the WebAssembly file, and lowers its declared maximum memory size."""

import os
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

from .._core.errors import WasmHTMLError

if TYPE_CHECKING:
    from pathlib import Path

WASM_PAGE_SIZE = 1 << 16
_FILE_NAME = "wasmhtml.wasm"
_MEMORY_SECTION_ID = 5


def _read_module_file() -> tuple[str, bytes]:
    """Return the path and content of the module in the package, or else in the source tree.

    The package's loader reads the file, so the path may be inside a zip file.
    """
    loader: Any = sys.modules[__name__].__loader__
    package_directory = os.path.dirname(os.path.dirname(__file__))
    path = os.path.join(package_directory, _FILE_NAME)
    try:
        return path, loader.get_data(path)
    except OSError:
        pass
    source_path = os.path.normpath(os.path.join(package_directory, "../../wasm", _FILE_NAME))
    try:
        with open(source_path, "rb") as file:
            return source_path, file.read()
    except OSError:
        message = f"{path} is missing; copy or bundle the wasmhtml package with its data files"
        raise WasmHTMLError(message) from None


def read_module_binary() -> bytes:
    return _read_module_file()[1]


@cache
def module_path() -> "Path":
    """Locate the WebAssembly module that this package runs, for use in other hosts.

    Returns:
        The absolute path of `wasmhtml.wasm`. If the package is in a zip file, this is a temporary
        copy that exists until the process exits.

    Raises:
        WasmHTMLError: The package lacks the file.
    """
    import atexit
    import shutil
    import tempfile
    from pathlib import Path

    path, binary = _read_module_file()
    if not os.path.isfile(path):
        directory = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, directory, ignore_errors=True)
        path = os.path.join(directory, _FILE_NAME)
        Path(path).write_bytes(binary)
    return Path(path).absolute()


def _read_leb128(binary: bytes, offset: int) -> tuple[int, int]:
    """Return the LEB128 integer at `offset`, and its end offset."""
    end = offset + 1
    while binary[end - 1] & 0x80:
        end += 1
    return sum((byte & 0x7F) << 7 * i for i, byte in enumerate(binary[offset:end])), end


def patch_max_memory_size(binary: bytes, size: int) -> bytes:
    """Declare a maximum memory of `size` bytes, because wasmtime 9 reserves the declared size."""
    end = 8
    while True:
        section_id = binary[end]
        length, start = _read_leb128(binary, end + 1)
        end = start + length
        if section_id == _MEMORY_SECTION_ID:
            break
    page_count = size // WASM_PAGE_SIZE
    # The maximum is the last field of the section: 65,536 pages, encoded in three bytes.
    maximum = bytes([page_count & 0x7F | 0x80, page_count >> 7 & 0x7F | 0x80, page_count >> 14])
    return binary[: end - 3] + maximum + binary[end:]
