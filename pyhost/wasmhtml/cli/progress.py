"""A progress bar on stderr, shown only on a terminal and after `_DELAY_SECONDS`."""

import sys
import threading
from typing import Self

_DELAY_SECONDS = 0.5
_REFRESH_SECONDS = 0.1


class Progress:
    """Counts progress in `unit`. While the bar is visible, stderr lines are printed above it."""

    def __init__(self, total: int | None, unit: str = "bytes", *, enabled: bool = True) -> None:
        self._total, self._unit, self._completed = total, unit, 0
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._render_bar, daemon=True)
        self._is_enabled = enabled and sys.stderr.isatty()

    def __enter__(self) -> Self:
        if self._is_enabled:
            self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        if self._is_enabled:
            self._thread.join()

    def advance(self, amount: int = 1) -> None:
        self._completed += amount

    def _render_bar(self) -> None:
        if self._finished.wait(_DELAY_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        count_template = "{task.completed:,}" + (f" of {self._total:,}" if self._total else "")
        bar = progress.Progress(
            progress.BarColumn(),
            progress.DownloadColumn()
            if self._unit == "bytes"
            else progress.TextColumn(f"{count_template} {self._unit}"),
            progress.TimeRemainingColumn() if self._total else progress.TimeElapsedColumn(),
            console=Console(file=sys.stderr, soft_wrap=True, markup=False, highlight=False),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        task = bar.add_task("", total=self._total, completed=self._completed)
        with bar:
            while not self._finished.wait(_REFRESH_SECONDS):
                bar.update(task, completed=self._completed, refresh=True)
