"""The two primitives that make edits atomic: an uninterruptible commit, and the edit lock."""

import os
from _thread import RLock  # type: ignore[attr-defined]  # `threading` is slow to import
from collections import deque
from collections.abc import Callable, Iterable
from itertools import starmap
from operator import call
from typing import Any, TypeVar

Result = TypeVar("Result")
# A built-in function and its arguments. The call must not fail or run Python code.
Operation = tuple[Any, ...]


def create_fork_safe_lock() -> Any:
    """Return a reentrant lock that no other thread holds during a fork."""
    lock = RLock()
    if hasattr(os, "register_at_fork"):
        release = lock.release
        os.register_at_fork(before=lock.acquire, after_in_parent=release, after_in_child=release)
    return lock


_edit_lock = create_fork_safe_lock()
is_edit_lock_owned: Callable[[], bool] = _edit_lock._is_owned


def run_atomically(operations: Iterable[Operation]) -> None:
    """Run `operations` in one bytecode instruction, which no signal or thread can interrupt."""
    deque(starmap(call, operations), 0)


def run_locked(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call `function`, which only reads, while no other thread edits a document."""
    return function(*arguments) if is_edit_lock_owned() else run_edit(function, *arguments)


def run_edit(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call `function`, which edits documents, while holding the edit lock."""
    if is_edit_lock_owned():
        raise RuntimeError("a signal handler or finalizer must not edit while an edit is running")
    try:
        with _edit_lock:
            return function(*arguments)
    except BaseException:
        if is_edit_lock_owned():  # The exception interrupted the `with` statement's own exit.
            _edit_lock.release()
        raise
