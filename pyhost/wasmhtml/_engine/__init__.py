"""Runs a WebAssembly module. Independent of pages and replies."""

import sys

from .interface import Engine


def create_engine() -> Engine:
    """Return the engine for this platform. Raises `WasmHTMLError` if none can run."""
    if sys.platform == "emscripten":
        from .browser_engine import BrowserEngine

        return BrowserEngine()
    from .wasmtime_loader import load_wasmtime_engine

    return load_wasmtime_engine()
