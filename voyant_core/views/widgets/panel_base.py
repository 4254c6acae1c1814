"""What the panels share: their frame, their buttons, and work that leaves the kernel free."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from voyant_core.blocking import submit
from voyant_core.errors import VoyantError
from voyant_core.records import Stage
from voyant_core.settings import Settings
from voyant_core.views.render import CLASSES, style

log = logging.getLogger(__name__)

_DOING = {
    "plan": "Planning",
    "act": "Calling tools",
    "blend": "Writing the reply",
    "verify": "Verifying",
}


def box(*children: Any, classes: str) -> Any:
    return widgets.Box(children, _dom_classes=classes.split())


def row(*children: Any) -> Any:
    return box(*children, classes="vy-controls")


def column(*children: Any) -> Any:
    return box(*children, classes="vy-pile")


def button(text: str, pressed: Callable[[], object], classes: str = "") -> Any:
    made = widgets.Button(description=text, tooltip=text, _dom_classes=classes.split())
    made.on_click(lambda _: pressed())
    return made


def show(widget: Any, shown: object) -> None:
    widget.layout.display = None if shown else "none"


class Panel:
    """Displays as its `widget`."""

    def __init__(self, *children: Any) -> None:
        sheets = widgets.HTML(style("base", "inspector", "figures", "widgets"))
        show(sheets, False)
        self.widget = box(sheets, *children, classes=" ".join([*CLASSES, "vy-panel vy-pile"]))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        hint = {"text/plain": "Run this cell in JupyterLab (`voyant lab`) to use the panel."}
        return self.widget._repr_mimebundle_(**options) | hint


class Worker:
    """Does one job at a time on Voyant's loop, and shows its stage, result or error in `widget`.

    JupyterLab may deliver a click on any thread, so a handler only starts a job and returns.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.job: Future[None] | None = None
        self.status = widgets.HTML()
        self._cancel = button("Cancel", self.cancel)
        self.widget = row(self.status, self._cancel)
        show(self._cancel, False)
        self.say("")

    @property
    def busy(self) -> bool:
        return self.job is not None and not self.job.done()

    def start(self, work: Callable[..., Coroutine[Any, Any, str | None]], *args: Any) -> None:
        """Run `work` unless a job is running. What it returns is shown when it ends."""
        if not self.busy:
            self.job = submit(self._watched(work, args))

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def on_stage(self, stage: Stage) -> None:
        self.say(f"{_DOING[stage]}…", "accent vy-working")
        show(self._cancel, True)

    def say(self, text: str, tone: str = "accent") -> None:
        note = Markup('<p class="vy-note vy-lines vy-{}" role="status">{}</p>')
        self.status.value = note.format(tone, self._settings.redact(text)) if text else ""
        show(self.widget, text)

    async def _watched(self, work: Callable[..., Any], args: tuple[Any, ...]) -> None:
        try:
            self.say(await work(*args) or "")
        except asyncio.CancelledError:
            self.say("Cancelled.", "none")
            raise
        except VoyantError as error:
            self.say(str(error), "error")
        except Exception as error:  # nobody awaits the job, so a bug would pass unseen
            log.exception("A notebook action failed")
            self.say(f"{type(error).__name__}: {error}", "error")
        finally:
            show(self._cancel, False)
