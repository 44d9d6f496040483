"""Builds and runs a fuzz target: `PYTHONPATH=tests python -m fuzz.run TARGET [MINUTES]`."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from fuzz.seeds import TARGETS
from support.data import ROOT

FUZZ_DIRECTORY = Path(__file__).parent
BUILD = ROOT / "build/fuzz"
MAX_INPUT_SIZE = 4096


def build_targets():
    subprocess.run(["make", "-s", f"-j{os.cpu_count()}", "-C", FUZZ_DIRECTORY], check=True)


def get_program_path(target):
    return BUILD / "bin" / target


def write_seeds(target, directory):
    """Write the seeds, the regression inputs and the dictionary. Return the paths of the seeds."""
    seeds, words = TARGETS[target]()
    seeds += [path.read_bytes() for path in sorted(FUZZ_DIRECTORY.glob(f"findings/{target}-*"))]
    (directory / "corpus").mkdir(parents=True, exist_ok=True)
    paths = [directory / f"corpus/seed-{number}" for number in range(len(seeds))]
    for path, seed in zip(paths, seeds):
        path.write_bytes(seed)
    entries = {word.encode() if isinstance(word, str) else word for word in words}
    escaped = ("".join(f"\\x{byte:02x}" for byte in entry[:64]) for entry in sorted(entries))
    (directory / "dictionary").write_text("".join(f'"{entry}"\n' for entry in escaped))
    return paths


def create_command(target, directory, *flags):
    """Return the libFuzzer command that uses `directory` for the corpus and failing inputs."""
    write_seeds(target, directory)
    return [
        get_program_path(target),
        *[
            f"-dict={directory}/dictionary",
            f"-artifact_prefix={directory}/",
            f"-max_len={MAX_INPUT_SIZE}",
        ],
        *["-timeout=60", "-print_final_stats=1", "-detect_leaks=0", *flags, directory / "corpus"],
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("minutes", type=float, nargs="?", default=20)
    arguments = parser.parse_args()
    build_targets()
    directory, seconds = BUILD / "runs" / arguments.target, max(1, round(arguments.minutes * 60))
    return subprocess.call(
        create_command(arguments.target, directory, f"-max_total_time={seconds}")
    )


if __name__ == "__main__":
    sys.exit(main())
