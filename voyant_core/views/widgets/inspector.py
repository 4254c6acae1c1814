"""The `/why` inspector, with the buttons that turn a turn into a label or a test."""

import asyncio
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from voyant_core.evaluate.freeze import replay_problem, save_as_golden
from voyant_core.records import Label, Turn, Verification
from voyant_core.store import Store
from voyant_core.views.render import render
from voyant_core.views.widgets.panel_base import Worker, button, column, row, show


def label_for(turn: Turn, verification: Verification, verifier_was_right: bool) -> Label:
    """Only `fail` stops a reply, so a verifier that warned has called it grounded."""
    grounded = (verification.verdict != "fail") == verifier_was_right
    label = "grounded" if grounded else "ungrounded"
    return Label(turn_id=turn.id, subject=verification.subject, label=label)  # type: ignore[arg-type]


class Inspector:
    """Hidden until a turn is opened. `more` are further buttons for its toolbar."""

    def __init__(
        self, store: Store, *more: Any, on_label: Callable[[], object] = lambda: None
    ) -> None:
        self._store, self._on_label = store, on_label
        self.turn: Turn | None = None
        self.worker = Worker(store.settings)
        self.page = widgets.HTML()
        start = self.worker.start
        self.right = button("The verifier was right", lambda: start(self._label, True))
        self.wrong = button("The verifier was wrong", lambda: start(self._label, False))
        self.save = button("Save as golden", lambda: start(self._save))
        toolbar = row(self.right, self.wrong, self.save, *more)
        self.widget = column(toolbar, self.worker.widget, self.page)
        self.open(None)

    def open(self, turn: Turn | None) -> None:
        self.turn = turn
        self.page.value = render("turn.html", turn=turn) if turn else ""
        self.right.disabled = self.wrong.disabled = not turn or turn.verdict in (None, "error")
        self.worker.say("")
        show(self.widget, turn)

    async def _label(self, verifier_was_right: bool) -> str | None:
        if not (self.turn and self.turn.verification):
            return None
        label = label_for(self.turn, self.turn.verification, verifier_was_right)
        message = self.turn.message
        self._store.save_label(label)
        self._on_label()
        return f"Labelled the {label.subject} for “{message}” as {label.label}."

    async def _save(self) -> str | None:
        if not self.turn:
            return None
        settings, where = self._store.settings, "thread_id = ? AND turn_index <= ?"
        turns = await asyncio.to_thread(
            self._store.turns, where, [self.turn.thread_id, self.turn.index]
        )
        path = save_as_golden(turns, tags=["from-chat"], settings=settings)
        name = path.relative_to(settings.root).as_posix()
        if problem := await replay_problem(path, settings):
            return f"Saved {name}, but it needs the model once more. {problem}"
        return f"Saved {name}. It replays with no model: voyant eval {name} --mode replay"
