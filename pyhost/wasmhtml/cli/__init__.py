"""The `wasmhtml` command."""

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from .messages import EXPECTED_ERRORS, UsageError, format_error, print_diagnostic

# Each command module defines `add_arguments(parser)` and `run_command(arguments) -> int`.
_COMMANDS = {
    "list": ("list_command", "list the tables of a page"),
    "tables": ("tables_command", "print tables, or write them as CSV, JSON, Parquet and more"),
    "text": ("text_command", "print the visible text of pages"),
    "markdown": ("markdown_command", "convert pages to Markdown"),
    "detect": ("detect_command", "detect the encoding of files"),
}
# A shell reports this plus the signal number for a process that a signal terminated.
_SIGNAL_EXIT_BASE = 128
_SIGPIPE = 13
_TERMINATION_SIGNALS = "SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def _run_command(argv: list[str]) -> int:
    parser = _Parser(prog="wasmhtml", description="Read the tables of HTML pages, in a sandbox.")
    parser.add_argument("--version", action="version", version=f"wasmhtml {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (module_name, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:  # import only the requested command
            module = importlib.import_module(f"{__name__}.{module_name}")
            module.add_arguments(command)
            return int(module.run_command(command.parse_intermixed_args(argv[1:])))
    parser.parse_args(argv or ["--help"])
    raise UsageError("the command must be the first argument")


def _handle_termination(signal_number: int, frame: object) -> None:
    if hasattr(signal, "SIGHUP"):  # a closing terminal and its shell each send one
        signal.signal(signal.SIGHUP, lambda *_: None)
    raise SystemExit(_SIGNAL_EXIT_BASE + signal_number)  # unwinding deletes temporary files


def _install_signal_handlers() -> None:
    for name in _TERMINATION_SIGNALS:
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP
            signal.signal(number, _handle_termination)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Return 0 on success, 1 for a read or write error, or 2 for a usage error."""
    if argv is None:
        _install_signal_handlers()
    try:
        status = _run_command(sys.argv[1:] if argv is None else list(argv))
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        _discard_output()
        return _SIGNAL_EXIT_BASE + _SIGPIPE
    except KeyboardInterrupt:
        return _SIGNAL_EXIT_BASE + signal.SIGINT
    except EXPECTED_ERRORS as error:
        print_diagnostic(format_error(error))
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
        return 2 if isinstance(error, UsageError) else 1


def _discard_output() -> None:
    """Redirect stdout to the null device, so that the flush at exit cannot fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
