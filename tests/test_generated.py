import runpy
import shutil
import subprocess

import pytest

from support.data import ROOT
from wasmhtml._runtime import abi_constants

GENERATORS = sorted([*ROOT.glob("c/*/generate_*.py"), *ROOT.glob("wasm/generate_*.py")])


@pytest.mark.parametrize("script", GENERATORS, ids=lambda path: path.name)
def test_generated_files_are_current(script):
    files = runpy.run_path(str(script))["generate"]()
    assert files
    for name, text in files.items():
        assert (script.parent / name).read_text("utf-8") == text, name


@pytest.mark.skipif(shutil.which("emcc") is None, reason="Emscripten is not installed")
def test_abi_constants_equal_the_values_of_the_c_compiler():
    generator = runpy.run_path(str(ROOT / "wasm/generate_abi_constants.py"))
    patterns = generator["EXPORTED_HEADERS"]
    lines = [f'#include "{path}"' for pattern in patterns for path in (ROOT / "c").glob(pattern)]
    structs = {name.upper(): name for name in generator["WORD_STRUCTS"]}
    for name in filter(str.isupper, dir(abi_constants)):
        prefix, _, suffix = name.partition("_")
        expression = name
        if prefix in structs and suffix == "WORDS":
            expression = f"sizeof({structs[prefix]}) / 4"
        elif prefix in structs and suffix.startswith("FIELD_"):
            field = suffix.removeprefix("FIELD_").lower()
            expression = f"__builtin_offsetof({structs[prefix]}, {field}) / 4"
        lines.append(f'_Static_assert({expression} == {getattr(abi_constants, name)}, "{name}");')
    command = ["emcc", "-fsyntax-only", "-msimd128", "-I", ROOT / "c", "-xc", "-"]
    subprocess.run(command, input="\n".join(lines), text=True, check=True, timeout=120)
