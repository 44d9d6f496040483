"""Defers an import without the microsecond that an `import` statement adds to every call."""

from importlib import import_module
from typing import Any


class LazyModule:
    """Imports the module `name`, relative to `package`, on the first use of an attribute.

    Import the module itself under `TYPE_CHECKING`, so that its types and its layer are checked.
    """

    def __init__(self, name: str, package: str) -> None:
        self._location = name, package

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = getattr(import_module(*self._location), name)
        return value
