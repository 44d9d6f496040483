import os

import pytest
import wasmtime

from wasmhtml._engine import compilation_cache, wasmtime_engine

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions")


def build_module(result):
    text = (
        f'(module (memory (export "memory") 1) (func (export "f") (result i32) i32.const {result}))'
    )
    return bytes(wasmtime.wat2wasm(text))


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "wasmhtml"


@pytest.fixture
def is_cache_miss(cache_directory, monkeypatch):
    """Return a function that runs a module through the cache and returns whether it compiled."""
    compiled, compile_module = [], wasmtime_engine._compile_binary
    monkeypatch.setattr(
        wasmtime_engine,
        "_compile_binary",
        lambda *arguments: compiled.append(1) or compile_module(*arguments),
    )

    def is_cache_miss(result=1):
        compiled.clear()
        engine = wasmtime_engine.WasmtimeEngine()
        instance = engine.compile_module(build_module(result), use_cache=True).create_instance()
        assert instance.call_setup_export("f") == result
        return bool(compiled)

    return is_cache_miss


@pytest.fixture
def entry(is_cache_miss, cache_directory):
    assert is_cache_miss()
    (path,) = cache_directory.iterdir()
    return path


def test_entry_is_private_and_reused(is_cache_miss, entry):
    assert (entry.parent.stat().st_mode & 0o777, entry.stat().st_mode & 0o777) == (0o700, 0o600)
    assert not is_cache_miss()
    assert is_cache_miss(2)


def flip_bit(content):
    return content[:5000] + bytes([content[5000] ^ 1]) + content[5001:]


@pytest.mark.parametrize(
    "corrupt",
    [flip_bit, lambda content: content[:-1], lambda content: content + b"\0", lambda _: b""],
    ids=["flipped", "truncated", "extended", "empty"],
)
def test_corrupt_entry_is_replaced(is_cache_miss, entry, corrupt):
    entry.write_bytes(corrupt(entry.read_bytes()))
    assert is_cache_miss()
    assert not is_cache_miss()


def test_entry_of_another_module_is_not_loaded(is_cache_miss, entry, cache_directory):
    is_cache_miss(2)
    (other,) = set(cache_directory.iterdir()) - {entry}
    other.replace(entry)
    assert is_cache_miss()


def test_entry_with_other_engine_settings_is_not_loaded(is_cache_miss, entry):
    config = wasmtime.Config()
    config.consume_fuel = True
    with_fuel = wasmtime.Module(wasmtime.Engine(config), build_module(2))
    compilation_cache.store_entry(entry.name, bytes(with_fuel.serialize()))
    assert is_cache_miss()
    assert not is_cache_miss()


@pytest.mark.parametrize("mode", [0o720, 0o702])
@pytest.mark.parametrize("part", [".", ".."], ids=["file", "directory"])
def test_group_or_world_writable_entry_is_not_loaded(is_cache_miss, entry, mode, part):
    os.chmod(os.path.normpath(entry / part), mode)
    assert is_cache_miss()


def test_entry_owned_by_another_user_is_not_loaded(is_cache_miss, entry, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: entry.stat().st_uid + 1)
    assert is_cache_miss()


@pytest.mark.parametrize("kind", ["symlink", "fifo", "directory", "oversized"])
def test_special_or_oversized_file_is_a_cache_miss(is_cache_miss, entry, tmp_path, kind):
    moved = entry.replace(tmp_path / "moved")
    if kind == "oversized":
        entry.touch(0o600)
        os.truncate(entry, 1 << 40)
    else:
        {"symlink": lambda path: path.symlink_to(moved), "fifo": os.mkfifo, "directory": os.mkdir}[
            kind
        ](entry)
    assert is_cache_miss()
    assert list(entry.parent.iterdir()) == [entry]


def test_least_recently_used_entries_are_evicted(is_cache_miss, entry, cache_directory):
    (cache_directory / "notes.txt").touch()
    for result in range(2, 20):
        for path in cache_directory.iterdir():
            os.utime(path, (0, path.stat().st_mtime - 10))
        assert not is_cache_miss()
        assert is_cache_miss(result)
    assert len(list(cache_directory.iterdir())) == 9
    assert (cache_directory / "notes.txt").exists()


def test_cache_directory_defaults_to_home_cache(is_cache_miss, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    is_cache_miss()
    assert len(list(tmp_path.glob(".cache/wasmhtml/*"))) == 1


@pytest.mark.parametrize("home", ["missing", "file", "read-only"])
def test_unusable_home_directory_disables_the_cache(is_cache_miss, tmp_path, monkeypatch, home):
    (tmp_path / "file").touch()
    (tmp_path / "read-only").mkdir(0o500)
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setenv("HOME", str(tmp_path / home))
    if home == "read-only" and not os.geteuid():
        monkeypatch.setenv("HOME", "/proc")  # which root cannot write either
    assert is_cache_miss() and is_cache_miss()
    assert len(list(tmp_path.rglob("*"))) == 2


def test_failed_write_leaves_no_temporary_file(run_script, tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))"
    run_script(
        """
        from wasmhtml._engine import compilation_cache
        compilation_cache._exceeds_file_size_limit = lambda size: False  # so that the write fails
        compilation_cache.store_entry("k", bytes(2 << 20))
        """,
        before=limit,
        XDG_CACHE_HOME=tmp_path,
    )
    assert list((tmp_path / "wasmhtml").iterdir()) == []


def test_second_process_does_not_compile(run_script):
    run_script("check_parse()")
    run_script(
        "from wasmhtml._engine import wasmtime_engine as e; e._compile_binary = None; check_parse()"
    )
