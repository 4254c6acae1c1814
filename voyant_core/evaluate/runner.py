"""Running a golden suite."""

import asyncio
import pickle
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from voyant_core.blocking import blocking
from voyant_core.errors import InputError, RunError
from voyant_core.evaluate.golden import Conversation
from voyant_core.evaluate.player import play
from voyant_core.evaluate.run import Outcome, Run, RunOptions
from voyant_core.evaluate.run_writer import Ledger
from voyant_core.evaluate.suite import read_suite
from voyant_core.llm.models import Models
from voyant_core.progress import progress
from voyant_core.prompts import Prompts
from voyant_core.settings import Settings

_AT_ONCE = 8

_Plays = Iterator[tuple[Conversation, int]]
_Done = Callable[[Outcome], None]


@dataclass(frozen=True)
class Job:
    """A run's inputs, read and checked. `suite` is pickled: a tenth of the memory of objects."""

    options: RunOptions
    settings: Settings
    prompts: Prompts
    suite: dict[str, bytes]

    @classmethod
    def of(cls, options: RunOptions, settings: Settings | None = None) -> Self:
        settings = settings or Settings.load()
        root = settings.root
        settings = settings.given(
            model=options.model or None, prompts=root / options.prompts if options.prompts else None
        )
        if options.repeats < 1 or (options.concurrency or 1) < 1:
            raise InputError("repeats and concurrency must be 1 or more")
        index, shards = options.shard or (1, 1)
        found = read_suite([root / path for path in options.paths or ["golden"]], options.tags)
        suite = {c.id: pickle.dumps(c) for n, c in enumerate(found) if n % shards == index - 1}
        return cls(options, settings, Prompts.load(settings.prompts), suite)

    @property
    def recordings(self) -> Path:
        return self.settings.root / (self.options.recordings or "golden/recordings")

    def models(self) -> Models:
        return Models(self.settings, self.recordings, self.options.mode, self.options.max_calls)

    def concurrency(self, models: Models) -> int:
        return self.options.concurrency or (1 if models.embedded else _AT_ONCE)

    def conversations(self) -> list[Conversation]:
        return [pickle.loads(frozen) for frozen in self.suite.values()]

    def plays(self, first: Collection[str] = ()) -> _Plays:
        """Each conversation with each repeat number, those named in `first` ahead of the rest."""
        for name in sorted(self.suite, key=lambda name: name not in first):
            for repeat in range(self.options.repeats):
                yield pickle.loads(self.suite[name]), repeat


async def run_golden_async(
    options: RunOptions | None = None, settings: Settings | None = None
) -> Run:
    """Play the golden conversations, store every turn, and return the totals.

    Raises InputError for a bad file or option, before any model call. A failure of the model
    is reported in the run's `stopped`, or as an errored conversation.
    """
    return await run_job(Job.of(options or RunOptions(), settings))


run_golden = blocking(run_golden_async)


async def run_job(
    job: Job,
    models: Models | None = None,
    first: Collection[str] = (),
    on_outcome: Callable[[Outcome], object] = lambda outcome: None,
) -> Run:
    models = models or job.models()
    ledger = Ledger(job.settings, job.prompts, job.options, list(job.suite))
    try:
        with progress(len(job.suite) * job.options.repeats, "conversations") as step:

            def done(outcome: Outcome) -> None:
                step()
                on_outcome(outcome)

            playing = _play_there if job.options.scheduler else _play_here
            await playing(job, models, ledger, job.plays(first), done)
    except BaseException as error:
        with suppress(RunError):  # on a full disk, the first message is the one to show
            ledger.close("stopped" if isinstance(error, Exception) else "interrupted")
        raise
    finally:
        await models.close()
    stop = models.fatal or models.missed
    return ledger.close("stopped", str(stop)) if stop else ledger.close("finished")


async def _play_there(job: Job, models: Models, ledger: Ledger, plays: _Plays, done: _Done) -> None:
    from voyant_core.evaluate.cluster import Order, play_on_cluster

    recorded = {name: models.recordings.load(name) or "" for name in models.recordings.names()}
    order = Order(ledger.run_id, job.options, job.settings, job.prompts, recorded)
    async for turns in play_on_cluster(order, plays, models):
        for turn in turns:
            ledger.add_turn(turn)
        done(ledger.add_outcome(turns))


async def _play_here(job: Job, models: Models, ledger: Ledger, plays: _Plays, done: _Done) -> None:
    async def worker() -> None:
        for conversation, repeat in plays:
            turns = []
            async for turn in play(
                conversation, models, job.prompts, ledger.run_id, repeat, job.options.plan_only
            ):
                ledger.add_turn(turn)
                turns.append(turn)
            done(ledger.add_outcome(turns))
            if models.fatal:
                return
            await asyncio.sleep(0)  # a replayed conversation never waits, and Ctrl-C must get in

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(job.concurrency(models)):
                workers.create_task(worker())
    except ExceptionGroup as failures:
        failure = failures.exceptions[0]
        raise failure from (failure.__cause__ if isinstance(failure, RunError) else None)
