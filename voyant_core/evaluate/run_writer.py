"""A run's books: it stores each turn as it comes, and keeps only totals in memory."""

import datetime as dt
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import get_args

from voyant_core.evaluate.player import outcome_of
from voyant_core.evaluate.run import Outcome, Run, RunOptions
from voyant_core.prompts import Prompts
from voyant_core.records import Turn, Verdict
from voyant_core.settings import Settings
from voyant_core.store import Store

_STAGES = ("plan", "blend", "verify")


class Ledger:
    def __init__(
        self, settings: Settings, prompts: Prompts, options: RunOptions, ids: Sequence[str]
    ) -> None:
        self.settings, self.prompts, self.options, self.ids = settings, prompts, options, ids
        self.store = Store(settings=settings)
        self._started = dt.datetime.now(dt.UTC)
        self.run_id = f"{self._started:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self._outcomes: list[Outcome] = []
        self._turns = 0
        self._verdicts: Counter[str | None] = Counter()
        self._calls: Counter[tuple[str, str]] = Counter()
        self._checks: dict[str, dict[str, int]] = {}
        self._write_run("running")

    def add_turn(self, turn: Turn) -> None:
        self.store.save(turn, self.prompts)
        self._turns += 1
        self._verdicts[turn.verdict] += 1
        self._calls.update((call.origin, call.stage) for call in turn.model_calls)
        for check in turn.checks:
            tally = self._checks.setdefault(check.kind, {"passed": 0, "total": 0})
            tally["passed"] += check.status == "passed"
            tally["total"] += 1

    def add_outcome(self, turns: Sequence[Turn]) -> Outcome:
        """Close one play, whose turns have been added."""
        outcome = outcome_of(turns)
        row = {"id": turns[0].thread_id, "run_id": self.run_id, **asdict(outcome)}
        self.store.write("outcomes", row)
        self._outcomes.append(outcome)
        return outcome

    def close(self, status: str, stopped: str | None = None) -> Run:
        place = {name: index for index, name in enumerate(self.ids)}
        run = Run(
            run_id=self.run_id,
            model=self.settings.model,
            store=self.store.folder,
            prompts=self.prompts.hashes,
            conversation_ids=tuple(self.ids),
            repeats=self.options.repeats,
            plan_only=self.options.plan_only,
            outcomes=tuple(
                sorted(self._outcomes, key=lambda o: (place[o.conversation_id], o.repeat))
            ),
            turns=self._turns,
            verdicts={verdict: self._verdicts[verdict] for verdict in get_args(Verdict)},
            model_calls={
                origin: {stage: self._calls[origin, stage] for stage in _STAGES}
                for origin in ("live", "replayed")
            },
            checks=self._checks,
            stopped=stopped,
        )
        self._write_run(status, ended_at=dt.datetime.now(dt.UTC), **run.counts)
        self.store.flush()
        return run

    def _write_run(self, status: str, **more: object) -> None:
        self.store.write(
            "runs",
            {
                "id": self.run_id,
                "started_at": self._started,
                "status": status,
                "model": self.settings.model,
                "judge_model": self.settings.judge_model or self.settings.model,
                "meta_agent_hash": self.prompts.meta_agent.hash,
                "verify_hash": self.prompts.verify.hash,
                "plan_only": self.options.plan_only,
                "repeats": self.options.repeats,
                "conversations": len(self.ids),
                **more,
            },
        )
