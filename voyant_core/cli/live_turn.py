"""A turn in progress, as a person at a terminal sees it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.live import Live
from rich.text import Text

from voyant_core.cli.options import printable

_DOING = {"plan": "Planning", "act": "Looking it up", "blend": "Writing", "verify": "Verifying"}


class _Progress:
    """Names each stage, and shows the draft until the verified reply takes its place."""

    def __init__(self, console: Console) -> None:
        self.console, self.stage, self.draft = console, "plan", ""
        self.live = Live(self, console=console, transient=True, refresh_per_second=12)

    def on_stage(self, stage: str) -> None:
        self.stage = stage
        if not self.live.is_started:
            self.console.print(f"{_DOING[stage]}…", style="dim")

    def on_draft(self, text: str) -> None:
        self.draft = text
        self.live.start(refresh=True)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Only the end of a long draft, since what scrolls off the screen cannot be erased."""
        yield Text(f"Unverified draft · {_DOING[self.stage]}…", style="yellow")
        lines = Text(printable(self.draft), style="dim").wrap(console, options.max_width)
        yield from lines[-max(1, console.height - 3) :]


@contextmanager
def watched() -> Iterator[dict[str, Any]]:
    """The callbacks for `Assistant.ask`. With no terminal there are none, and nothing streams."""
    if not sys.stderr.isatty():
        yield {}
        return
    progress = _Progress(Console(stderr=True, highlight=False))
    try:
        yield {"on_stage": progress.on_stage, "on_draft": progress.on_draft}
    finally:
        progress.live.stop()
