"""usage: python -m instrumentation INPUT OUTPUT, from the `wasm` directory."""

import sys
from pathlib import Path

from generate_abi_constants import C_DIRECTORY, parse_header

from .rewriter import Abi, instrument_module, parse_parameter_names
from .wat_module import BuildError


def read_abi() -> Abi:
    constants: dict[str, int] = {}
    for name in ("failure.h", "heap.h"):
        constants.update(parse_header((C_DIRECTORY / "base" / name).read_text("utf-8"), constants))
    headers = [path.read_text("utf-8") for path in C_DIRECTORY.glob("abi/*.h")]
    return Abi(parse_parameter_names(headers), constants["FAILURE_WORK"], constants["HEAP_PADDING"])


if __name__ == "__main__":
    input_path, output_path = map(Path, sys.argv[1:])
    try:
        output_path.write_bytes(instrument_module(input_path.read_bytes(), read_abi()))
    except BuildError as error:
        sys.exit(f"build check failed: {error}")
