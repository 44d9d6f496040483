"""Lists what PyInstaller's analysis of import statements cannot find."""

import os
from importlib import import_module
from importlib.util import find_spec

from PyInstaller.utils.hooks import collect_submodules

# Imported by name. Those of an extra are bundled only if the extra is installed.
_DYNAMIC_IMPORTS = """bz2 lzma brotli lz4.frame zstandard warcio.archiveiterator pyarrow.compute
    pyarrow.parquet polars pandas""".split()

hiddenimports = collect_submodules("wasmhtml", lambda name: ".pyinstaller" not in name)
hiddenimports += [name for name in _DYNAMIC_IMPORTS if find_spec(name.partition(".")[0])]
datas = [(str(import_module("wasmhtml").module_path()), "wasmhtml")]

_library_path = import_module("wasmtime._ffi").filename
_platform_directory = os.path.basename(os.path.dirname(_library_path))
binaries = [(_library_path, os.path.join("wasmtime", _platform_directory))]
