"""The review queue: verified turns that nobody has labelled yet."""

import ipywidgets as widgets
from markupsafe import Markup

from voyant_core.store import Store
from voyant_core.views.widgets.inspector import Inspector
from voyant_core.views.widgets.panel_base import Panel, button
from voyant_core.views.words import counted

# A replayed run repeats its turns word for word, so one label stands for all of its copies.
_QUEUE = """SELECT arg_max(id, created_at) AS id,
        coalesce(bool_or(judge_verdict <> 'error'
            AND (code_verdict = 'fail') <> (judge_verdict = 'fail')), false) AS disputed
    FROM turns WHERE verdict IN ('pass', 'warn', 'fail') GROUP BY message, reply, verdict
    HAVING NOT bool_or(id IN (SELECT turn_id FROM labels))
    ORDER BY disputed DESC, verdict = 'pass', max(created_at) DESC LIMIT 1000"""


def review(store: Store | None = None) -> "Review":
    """Step through unlabelled turns, first those on which code and judge disagree."""
    return Review(store or Store())


class Review(Panel):
    def __init__(self, store: Store) -> None:
        self._store = store
        self._queue = store.rows(_QUEUE)
        self.heading = widgets.HTML()
        self.skip = button("Skip", lambda: self.inspector.worker.start(self._skip))
        self.inspector = Inspector(store, self.skip, on_label=self._next)
        super().__init__(self.heading, self.inspector.widget)
        self._next()

    async def _skip(self) -> None:
        self._next()

    def _next(self) -> None:
        if not self._queue:
            self._say("Nothing is left to review. Chat or run `voyant eval` for more turns.")
            self.inspector.open(None)
            return
        disputed = sum(entry["disputed"] for entry in self._queue)
        waiting = counted(len(self._queue), "turn")
        self._say(f"{waiting} to go; code and judge disagree on {disputed}, which come first.")
        self.inspector.open(self._store.turns("id = ?", [self._queue.pop(0)["id"]])[0])

    def _say(self, text: str) -> None:
        self.heading.value = Markup('<h2>Review queue</h2><p class="vy-soft">{}</p>').format(text)
