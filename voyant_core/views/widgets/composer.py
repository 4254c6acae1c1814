"""The message box."""

import threading
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from voyant_core.views.widgets.panel_base import button, row

# How long Enter waits for its text, in seconds: with none at hand, and with an older one.
_FOR_TEXT, _FOR_AN_EDIT = 10, 0.5


class Composer:
    """Calls `send` with the text on Enter or Send. Leaving the box sends nothing.

    The browser reports Enter just before it reports the text, so Enter has to wait for it. Live
    updates would not help: they are throttled, and Enter overtakes the last few letters.
    """

    def __init__(self, send: Callable[[str], object]) -> None:
        self._send = send
        self._waiting: threading.Timer | None = None
        self._lock = threading.Lock()
        self.text = widgets.Text(
            placeholder="Ask about a trip, or type /why", continuous_update=False
        )
        self.text.on_msg(self._on_event)
        self.text.observe(lambda _: self._finish(), "value")
        self.widget = row(self.text, button("Send", self.submit, "vy-primary"))

    def submit(self) -> None:
        if message := self.text.value.strip():
            self._send(message)

    def _on_event(self, widget: Any, content: dict[str, Any], buffers: Any) -> None:
        if content.get("event") == "submit":
            timer = threading.Timer(_FOR_AN_EDIT if self.text.value else _FOR_TEXT, self._finish)
            timer.daemon = True
            with self._lock:
                if self._waiting:
                    self._waiting.cancel()
                self._waiting = timer
            timer.start()

    def _finish(self) -> None:
        with self._lock:
            timer, self._waiting = self._waiting, None
        if timer:
            timer.cancel()
            self.submit()
