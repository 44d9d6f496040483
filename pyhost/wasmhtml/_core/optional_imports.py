"""Imports the libraries that are installed as extras."""

import importlib
from typing import Any


def import_optional(module: str, extra: str) -> Any:
    """Import `module`, or raise `ModuleNotFoundError` with the command that installs `extra`."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        message = (
            f"this feature requires {module.partition('.')[0]}: pip install 'wasmhtml[{extra}]'"
        )
        raise ModuleNotFoundError(message, name=error.name) from error
