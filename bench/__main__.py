"""Runs the benchmark suites and prints their figures as Markdown."""

import argparse
import importlib
import pkgutil

from . import suites


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("suite", nargs="*", help=f"any of {', '.join(names)}; all by default")
    selected = parser.parse_args().suite or names
    if unknown := set(selected) - set(names):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    for name in selected:
        importlib.import_module(f"{suites.__name__}.{name}").run()


main()
