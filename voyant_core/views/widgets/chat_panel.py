"""The widget chat."""

import asyncio
import datetime as dt
from functools import partial
from typing import Any

import ipywidgets as widgets

from voyant_core.agent.assistant import Assistant, why_command
from voyant_core.errors import InputError
from voyant_core.evaluate.golden import Conversation
from voyant_core.evaluate.suite import read_suite
from voyant_core.records import Turn
from voyant_core.settings import Settings
from voyant_core.views.render import render
from voyant_core.views.widgets.composer import Composer
from voyant_core.views.widgets.inspector import Inspector
from voyant_core.views.widgets.panel_base import Panel, Worker, box, button, column, row, show
from voyant_core.views.widgets.playground_panel import Playground

_THREADS = """SELECT thread_id, arg_min(left(message, 60), turn_index) AS opening FROM turns
    WHERE run_id IS NULL GROUP BY 1 ORDER BY max(created_at) DESC LIMIT 50"""


def chat(thread: str | None = None, settings: Settings | None = None) -> "Chat":
    """The chat panel, on a new thread or on a stored one. Make it a cell's value."""
    return Chat(Assistant(settings, channel="notebook"), thread)


class Chat(Panel):
    """`turns` holds the open thread, for use in other cells."""

    def __init__(self, assistant: Assistant, thread: str | None = None) -> None:
        self._assistant, self._store = assistant, assistant.store
        self.turns: list[Turn] = []
        self.worker = Worker(assistant.settings)
        self.composer = Composer(self.send)
        self.threads = widgets.Dropdown(tooltip="Reopen a thread")
        self.threads.observe(self._on_pick, "value")
        self.transcript, self._pending = column(), widgets.HTML()
        self.starters = row(*self._starter_buttons())
        self._heading, self._workshop = widgets.HTML(), column()
        self.inspector = Inspector(
            self._store,
            button("Edit the prompts", lambda: self.inspector.worker.start(self._edit)),
            button("Close", lambda: self._inspect(None)),
        )
        new = button("New thread", lambda: self.worker.start(self._reopen, None))
        # A reversed flex box stays scrolled to its end as the thread grows.
        scroller = box(column(self.transcript, self._pending), classes="vy-transcript")
        talk = column(
            row(self._heading, self.threads, new),
            scroller,
            self.starters,
            self.worker.widget,
            self.composer.widget,
        )
        super().__init__(talk.add_class("vy-card"), self.inspector.widget, self._workshop)
        self._open(thread)

    def send(self, message: str) -> None:
        """Answer a message or a `/why` in the background, unless a turn is under way."""
        self.worker.start(self._answer, message)

    @property
    def _thread(self) -> str | None:
        return self.turns[-1].thread_id if self.turns else None

    @property
    def _fixed_day(self) -> dt.date | None:
        """The day of a thread that was set on another than its own, as a starter's is."""
        first = self.turns[0] if self.turns else None
        fixed = first and abs((first.today - first.created_at.date()).days) > 1
        return first.today if first and fixed else None

    def _starter_buttons(self) -> list[Any]:
        folder = self._assistant.settings.root / "golden"
        try:
            suite = list(read_suite([folder])) if any(folder.glob("*.y*ml")) else []
        except InputError as error:
            self.worker.say(f"No starter questions: {error}", "warn")
            return []
        start = partial(self.worker.start, self._answer)
        return [
            button(c.turns[0].user, partial(start, c.turns[0].user, c), "vy-starter")
            for c in suite
            if "starter" in c.tags
        ]

    async def _answer(self, message: str, starter: Conversation | None = None) -> None:
        self.composer.text.value = ""
        is_why, number = why_command(message)
        if is_why:
            return await self._why(number)
        self._pending.value = render("exchange.html", message=message, turn=None)
        show(self.starters, False)
        try:
            turn = await self._assistant.ask_async(
                message,
                self._thread,
                today=starter.today if starter else self._fixed_day,
                world=starter.world if starter else None,
                on_stage=self.worker.on_stage,
            )
        except BaseException:
            self.composer.text.value = message  # cancelled or refused: keep it for another try
            show(self.starters, not self.turns)
            raise
        finally:
            self._pending.value = ""
        self.turns.append(turn)
        self.transcript.children += (self._exchange(turn),)
        if turn.index == 1:
            await asyncio.to_thread(self._refresh)

    async def _why(self, number: int | None) -> None:
        if not self.turns:
            raise InputError("There is no turn to explain yet. Ask something first.")
        if any(t.draft and not t.verifications for t in self.turns):
            self.worker.on_stage("verify")
        turn = await self._assistant.why_async(self._thread, number)
        for position, old in enumerate(self.turns):
            if old.id == turn.id:
                self.turns[position] = turn
                bubble = self.transcript.children[position].children[0]
                bubble.value = render("exchange.html", message=turn.message, turn=turn)
        self._inspect(turn)

    def _exchange(self, turn: Turn) -> Any:
        """The button is stretched over the exchange, so that a click anywhere on it counts."""
        return box(
            widgets.HTML(render("exchange.html", message=turn.message, turn=turn)),
            button(f"/why {turn.index}", partial(self._on_click, turn), "vy-cover"),
            classes="vy-exchange",
        )

    def _on_click(self, turn: Turn) -> None:
        if self.worker.busy:
            self._inspect(turn)
        self.worker.start(self._why, turn.index)

    def _inspect(self, turn: Turn | None) -> None:
        self.inspector.open(turn)
        if turn is None:
            self._workshop.children = ()

    async def _edit(self) -> None:
        if turn := self.inspector.turn:
            self.inspector.open(None)
            self._workshop.children = (Playground(turn, self._store).widget,)

    def _on_pick(self, change: Any) -> None:
        if change.new != self._thread:
            if self.worker.busy:
                self.threads.value = self._thread
            else:
                self.worker.start(self._reopen, change.new)

    async def _reopen(self, thread: str | None) -> None:
        await asyncio.to_thread(self._open, thread)

    def _open(self, thread: str | None) -> None:
        turns = self._store.turns("thread_id = ?", [thread]) if thread else []
        if thread and not turns:
            raise InputError(f"the store has no thread '{thread}'")
        self.turns = turns
        self.transcript.children = tuple(map(self._exchange, turns))
        self._inspect(None)
        self._refresh()

    def _refresh(self) -> None:
        """Bring the heading, the starters and the list of threads in line with the open thread."""
        openings = {row["thread_id"]: row["opening"] for row in self._store.rows(_THREADS)}
        if self.turns:
            openings.setdefault(self.turns[0].thread_id, self.turns[0].message[:60])
        # The browser tells options apart by their text, so each ends in its id.
        options = [(f"{text} · {name}", name) for name, text in openings.items()]
        self.threads.unobserve(self._on_pick, "value")
        self.threads.options = [("Earlier threads", None), *options]
        self.threads.value = self._thread
        self.threads.observe(self._on_pick, "value")
        show(self.starters, not self.turns)
        model = self._assistant.settings.model
        self._heading.value = render("chat_heading.html", model=model, day=self._fixed_day)
