"""The package in zip files, vendored and frozen copies, and hardened processes."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux process controls")

# Uses each part of the package that is imported lazily or by name.
WORKLOAD = """
import io, pickle
page = "<table><tr><th>name<tr><td>Привет, мир</table>".encode("cp1251")
records = [{"name": "Привет, мир"}]
table = pickle.loads(pickle.dumps(wasmhtml.parse(page).describe_tables()[0].element))
assert table.records(typed=True) == records == list(wasmhtml.open_iterable(io.BytesIO(page)))
assert wasmhtml.detect.detect(page).encoding == "windows-1251"
bzip2_page = bytes.fromhex(
    "425a6839314159265359cb33d83e0000000980000536040400200022"
    "0d327a8430212910f00af177245385090cb33d83e0"
)
assert next(wasmhtml.read_many([io.BytesIO(bzip2_page)])).tables == [[["a"]]]
assert all(getattr(wasmhtml, name) for name in wasmhtml.__all__)
assert wasmhtml.module_path().read_bytes().startswith(b"\\0asm")
"""
EXPECT_ERROR = """
try:
    check_parse()
except wasmhtml.WasmHTMLError as error:
    print(error)
"""
WASMTIME_DIRECTORY = Path(distribution("wasmtime").locate_file("wasmtime"))


def run_python(code, *paths, directory):
    """Run `code` with only the standard library and `paths` to import from."""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))}
    command = [sys.executable, "-S", "-W", "error", "-c", code]
    subprocess.run(command, env=environment, cwd=directory, check=True)


@pytest.fixture
def wasmtime_path(tmp_path):
    """A directory that contains wasmtime and no other package."""
    directory = tmp_path / "dependencies"
    directory.mkdir()
    (directory / "wasmtime").symlink_to(WASMTIME_DIRECTORY)
    return directory


def test_import_from_a_wheel_file(wheel, wasmtime_path, tmp_path):
    code = f"import wasmhtml\nassert '.whl' in wasmhtml.__file__\n{WORKLOAD}"
    run_python(code, wheel, wasmtime_path, directory=tmp_path)


def test_import_from_a_zip_file_that_also_contains_wasmtime(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(tmp_path / "plugin.zip", "w") as plugin:
        for name in source.namelist():
            plugin.writestr(f"lib/{name}", source.read(name))
        for path in WASMTIME_DIRECTORY.rglob("*"):
            plugin.write(path, f"lib/wasmtime/{path.relative_to(WASMTIME_DIRECTORY)}")
    run_python(f"import wasmhtml\n{WORKLOAD}", tmp_path / "plugin.zip/lib", directory=tmp_path)


def test_vendored_copy_under_another_name(wheel, wasmtime_path, tmp_path):
    vendor_directory = tmp_path / "plugin/vendor"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(vendor_directory)
    (vendor_directory / "wasmhtml").rename(vendor_directory / "html_tables")
    code = f"import plugin.vendor.html_tables as wasmhtml\n{WORKLOAD}"
    run_python(code, tmp_path, wasmtime_path, directory=tmp_path)


def test_copy_without_the_module_names_the_missing_file(wheel, run_script, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if name.endswith(".py")])
    assert "wasmhtml.wasm is missing" in run_script(EXPECT_ERROR)


def test_pyinstaller_needs_no_flags(wheel, tmp_path):
    pytest.importorskip("PyInstaller")
    # An environment without the extras, because PyInstaller takes minutes to analyze pandas.
    venv.create(tmp_path / "venv", symlinks=True)
    site_directory = Path(sysconfig.get_path("purelib", "venv", {"base": tmp_path / "venv"}))
    tools = ["pyinstaller", "pyinstaller-hooks-contrib", "altgraph", "setuptools"]
    for name in "wasmtime", "rich", "markdown-it-py", "mdurl", "pygments", *tools:
        package = distribution(name)
        for entry in {path.parts[0] for path in package.files} - {".."}:
            (site_directory / entry).symlink_to(package.locate_file(entry))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site_directory)
    (tmp_path / "app.py").write_text(f"import wasmhtml\n{WORKLOAD}", "utf-8")
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": ""}, "check": True}
    subprocess.run([tmp_path / "venv/bin/python", "-m", "PyInstaller", "app.py"], **options)
    subprocess.run([tmp_path / "dist/app/app"], **options)


def test_file_size_limit_of_zero(run_script, tmp_path):
    before = """
        import resource, signal, sys
        sys.dont_write_bytecode = True
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        """
    run_script(WORKLOAD, before=before, XDG_CACHE_HOME=tmp_path)


AUDIT_HOOK = """
def block_ctypes(event, arguments):
    if event.startswith("ctypes."):
        raise PermissionError(event)
sys.addaudithook(block_ctypes)
"""


@pytest.mark.parametrize(
    "block",
    ["sys.modules['_ctypes'] = None", AUDIT_HOOK, f"import ctypes\n{AUDIT_HOOK}"],
    ids=["import", "audit hook", "audit hook after import"],
)
def test_blocked_ctypes_is_named(run_script, block):
    message = run_script(block + EXPECT_ERROR)
    assert "requires ctypes, which is blocked" in message and "Allow ctypes" in message


def test_missing_native_library_names_musl(run_script, tmp_path):
    """On musl, pip installs a wasmtime wheel that has no library for the platform."""
    (tmp_path / "wasmtime").mkdir()
    for path in WASMTIME_DIRECTORY.glob("*.py"):
        (tmp_path / "wasmtime" / path.name).write_bytes(path.read_bytes())
    message = run_script(EXPECT_ERROR)
    assert "binary not found" in message and "musl" in message and "Debian image" in message


def test_missing_wasmtime_is_named(run_script):
    assert "pip install 'wasmtime" in run_script("sys.modules['wasmtime'] = None" + EXPECT_ERROR)


def test_denied_executable_memory_is_named(run_script):
    enable_mdwe = """
import ctypes
PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN = 65, 1
if ctypes.CDLL(None).prctl(*map(ctypes.c_ulong, [PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0])):
    sys.exit(print("unsupported"))
"""
    message = run_script(enable_mdwe + EXPECT_ERROR)
    if message == "unsupported":
        pytest.skip("PR_SET_MDWE requires Linux 6.3")
    assert "PR_SET_MDWE" in message and "Lift that policy" in message
