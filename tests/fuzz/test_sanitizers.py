"""Runs the native build under AddressSanitizer and UBSan. docs/conformance.md has longer runs."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from fuzz.run import FUZZ_DIRECTORY, build_targets, create_command, get_program_path, write_seeds
from fuzz.seeds import TARGETS

RUN_COUNT = 800
ALLOCATION_FAILURE_SEED_COUNT = 16


@pytest.fixture(scope="module", autouse=True)
def _programs():
    if not shutil.which("clang-14") or not shutil.which("make"):
        pytest.skip("clang-14 or make is not installed")
    if not any(
        Path(run_process(["clang-14", "-print-runtime-dir"]).stdout.strip()).glob("*fuzzer*")
    ):
        pytest.skip("clang's sanitizer runtimes (libclang-rt-14-dev) are not installed")
    build_targets()


def run_process(arguments, **variables):
    pipes = {"capture_output": True, "text": True, "errors": "replace"}
    return subprocess.run(arguments, env=os.environ | variables, timeout=900, **pipes)


def test_every_target_has_seeds():
    assert {path.stem for path in FUZZ_DIRECTORY.glob("targets/*.c")} == {*TARGETS, "overrun"}


@pytest.mark.parametrize("target", TARGETS)
def test_target_passes_seeds_findings_and_short_run(target, tmp_path):
    result = run_process(create_command(target, tmp_path, "-seed=1", f"-runs={RUN_COUNT}"))
    assert result.returncode == 0, result.stderr[-6000:]
    assert int(re.search(r"Done (\d+) runs", result.stderr)[1]) >= RUN_COUNT


@pytest.mark.parametrize("target", TARGETS)
def test_each_allocation_may_fail(target, tmp_path):
    seeds = [path for path in write_seeds(target, tmp_path) if path.stat().st_size < 1000]
    seeds = seeds[:: len(seeds) // ALLOCATION_FAILURE_SEED_COUNT + 1]
    result = run_process(
        [get_program_path(target), f"-artifact_prefix={tmp_path}/", *seeds], WASMHTML_FUZZ_SWEEP="1"
    )
    assert result.returncode == 0, result.stderr[-6000:]
    counts = [int(count) for count in re.findall(r"failed (\d+) allocations", result.stderr)]
    assert len(counts) >= len(seeds) > 10 and min(counts) > 0


@pytest.mark.parametrize(
    "misuse", ["past the end", "before the start", "source's end", "moved", "released", "none"]
)
def test_sanitizer_detects_heap_misuse(misuse, tmp_path):
    (tmp_path / "input").write_text(misuse)
    result = run_process(
        [get_program_path("overrun"), tmp_path / "input"], ASAN_OPTIONS="symbolize=0"
    )
    is_caught = result.returncode != 0 and "use-after-poison" in result.stderr
    assert is_caught if misuse != "none" else result.returncode == 0, result.stderr
