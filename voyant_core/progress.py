"""Progress on stderr, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_SILENT_SECONDS = 3
_SECONDS_A_LINE = 15


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[], object]]:
    """Yields a function to call after each unit. The first few seconds show nothing.

    A terminal gets a bar. A log or a notebook gets a line now and then.
    """
    done, due = 0, time.monotonic() + _SILENT_SECONDS
    draw: Callable[[int], None] | None = None

    def step() -> None:
        nonlocal done, due, draw
        done += 1
        if not draw and time.monotonic() >= due:
            if sys.stderr.isatty():
                draw = shown.enter_context(_bar(total, unit))
            else:
                print(f"{done:,} of {total:,} {unit}", file=sys.stderr, flush=True)
                due = time.monotonic() + _SECONDS_A_LINE
        if draw:
            draw(done)

    with ExitStack() as shown:
        yield step


@contextmanager
def _bar(total: int, unit: str) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(unit, total=total)
        yield lambda done: bar.update(task, completed=done)
