"""Loads wasmtime's library, and explains the failure in a process that cannot run it."""

import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from zipimport import zipimporter

from .._core.errors import WasmHTMLError
from .interface import Engine

_ALTERNATIVE = "or run wasmhtml in Pyodide or from its npm package, which need no native library"


def _create_platform_error(cause: str, remedy: str) -> WasmHTMLError:
    return WasmHTMLError(f"wasmhtml cannot run in this process: {cause}. {remedy}, {_ALTERNATIVE}")


@contextmanager
def _extract_zipped_wasmtime() -> Iterator[None]:
    """If wasmtime is in a zip file, import it from a temporary copy: a library must be a file."""
    spec = None if "wasmtime" in sys.modules else importlib.util.find_spec("wasmtime")
    if spec is None or not isinstance(spec.loader, zipimporter):
        yield
        return
    from pathlib import Path
    from tempfile import TemporaryDirectory
    from zipfile import ZipFile

    prefix = Path(spec.loader.prefix, "wasmtime").as_posix() + "/"
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        with ZipFile(spec.loader.archive) as archive:
            names = [name for name in archive.namelist() if name.startswith(prefix)]
            archive.extractall(directory, names)
        import_path = str(Path(directory, spec.loader.prefix))
        sys.path.insert(0, import_path)
        try:
            yield
        finally:
            sys.path.remove(import_path)


def load_wasmtime_engine() -> Engine:
    try:
        from .memory_protection import can_create_executable_memory

        can_execute = can_create_executable_memory()
    except Exception as error:  # an import hook or an audit hook may raise any exception
        cause = f"wasmtime requires ctypes, which is blocked or missing ({error!r})"
        raise _create_platform_error(cause, "Allow ctypes in this process") from error
    if not can_execute:  # wasmtime would abort the process
        raise _create_platform_error(
            "wasmtime requires executable memory, which PR_SET_MDWE, systemd's"
            " MemoryDenyWriteExecute or a similar policy denies",
            "Lift that policy for this process",
        )
    try:
        with _extract_zipped_wasmtime():
            from .wasmtime_engine import WasmtimeEngine
    except ImportError as error:
        cause = f"wasmtime cannot be imported ({error})"
        raise _create_platform_error(cause, "Run `pip install 'wasmtime>=9,<10'`") from error
    except Exception as error:
        raise _create_platform_error(
            f"ctypes cannot load wasmtime's native library ({error}). It exists for 64-bit macOS,"
            " Windows and Linux with glibc, but not for Linux with musl, such as Alpine",
            "Use one of those platforms, for example a Debian image",
        ) from error
    return WasmtimeEngine()
