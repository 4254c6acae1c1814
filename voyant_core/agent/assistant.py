"""The assistant behind the terminal, the server and the widget chat, with threads in the store."""

import asyncio
import datetime as dt
import re
import uuid
from collections import OrderedDict
from collections.abc import Sequence
from weakref import WeakValueDictionary

from voyant_core.agent.memory import Memory
from voyant_core.agent.turn import OnStage, Scene, take_turn
from voyant_core.blocking import blocking
from voyant_core.errors import InputError
from voyant_core.files import well_formed
from voyant_core.llm.models import Models
from voyant_core.prompts import Prompts
from voyant_core.records import Turn
from voyant_core.settings import Settings
from voyant_core.store import Store
from voyant_core.tools.execution import Fixture
from voyant_core.verify.case import case_of
from voyant_core.verify.verifier import Verifier

LONGEST_MESSAGE = 2000
LONGEST_THREAD_ID = 64
_THREADS_IN_MEMORY = 1000
_LAST_TURNS = """id IN (SELECT arg_max(id, created_at) FROM turns
    WHERE thread_id IN (SELECT unnest(?::VARCHAR[])) GROUP BY thread_id)"""
_WHY = re.compile(r"\s*/why(?:\s+(.*?))?\s*", re.IGNORECASE | re.DOTALL)


def why_command(message: str) -> tuple[bool, int | None]:
    """Whether `message` is `/why`, and the turn number that follows it, if any."""
    match = _WHY.fullmatch(message)
    if match and match[1] and not re.fullmatch(r"[0-9]{1,9}", match[1]):
        raise InputError("/why takes a turn number, as in /why 2")
    return bool(match), int(match[1]) if match and match[1] else None


class Assistant:
    """Answers messages and stores each turn. The prompt files are read afresh for every turn."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        channel: str = "ask",
        models: Models | None = None,
    ) -> None:
        self.settings = settings or Settings.load()
        self.channel = channel
        self.store = Store(settings=self.settings)
        self.models = models or Models(self.settings)
        self._latest: OrderedDict[str, Turn] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._wanted: set[str] = set()
        self._reading = asyncio.Lock()
        Prompts.load(self.settings.prompts)  # a broken file is reported before the first message

    async def ask_async(
        self,
        message: str,
        thread: str | None = None,
        *,
        today: dt.date | None = None,
        on_stage: OnStage | None = None,
        world: Sequence[Fixture] | None = None,
    ) -> Turn:
        """One turn, in a new thread unless `thread` names one. Messages to a thread go in order.

        A failure of the model is in the turn's `error`. `on_stage` hears of each stage as it
        starts. With a `world`, tools answer from it and use no network.
        """
        message = self.settings.redact(well_formed(message)).strip()
        if not 0 < len(message) <= LONGEST_MESSAGE:
            raise InputError(
                f"a message has 1 to {LONGEST_MESSAGE:,} characters, not {len(message):,}"
            )
        if thread is not None and not 0 < len(thread) <= LONGEST_THREAD_ID:
            raise InputError(f"a thread id has 1 to {LONGEST_THREAD_ID} characters")
        name = well_formed(thread) if thread else uuid.uuid4().hex[:12]
        async with self._locks.setdefault(name, asyncio.Lock()):
            last = await self._last_of(name) if thread else None
            prompts = Prompts.load(self.settings.prompts)
            scene = Scene(name, today or dt.date.today(), world, on_stage=on_stage)
            turn = await take_turn(message, Memory.after(last), scene, self.models, prompts)
            turn = turn.model_copy(update={"channel": self.channel})
            self.store.save(turn, prompts)
            self._latest[name] = turn
            self._latest.move_to_end(name)
            while len(self._latest) > _THREADS_IN_MEMORY:
                self._latest.popitem(last=False)
        return turn

    async def why_async(self, thread: str | None = None, number: int | None = None) -> Turn:
        """Turn `number` of a thread, or its last. With no `thread`, the one most recently used.

        A turn that was never verified is verified now; its reply stays as it was delivered.
        """
        latest = await self._find(thread, None)
        if latest is None:
            raise InputError("there is no turn to explain yet. Ask something first.")
        turn = latest if number is None else await self._find(latest.thread_id, number)
        if turn is None:
            raise InputError(f"there is no turn {number}; this thread has {latest.index}")
        if turn.verifications or turn.draft is None:
            return turn
        prompts, calls = Prompts.load(self.settings.prompts), list(turn.model_calls)
        verification = await Verifier(self.models, prompts).verify(case_of(turn), calls)
        turn = turn.model_copy(
            update={
                "verifications": (verification,),
                "model_calls": tuple(calls),
                "prompts": turn.prompts | {"verify.md": prompts.verify.hash},
            }
        )
        if verification.judge_verdict != "error":  # or the next /why could not try again
            self.store.save(turn, prompts)
        return turn

    ask = blocking(ask_async)
    why = blocking(why_async)

    async def _last_of(self, thread: str) -> Turn | None:
        """The thread's last turn. Threads that wait together are read from the store together."""
        if thread not in self._latest:
            self._wanted.add(thread)
            async with self._reading:
                if thread in self._wanted:
                    names = list(self._wanted)
                    for turn in await asyncio.to_thread(self.store.turns, _LAST_TURNS, [names]):
                        self._latest.setdefault(turn.thread_id, turn)
                    self._wanted.difference_update(names)
        return self._latest.get(thread)

    async def _find(self, thread: str | None, number: int | None) -> Turn | None:
        where = "thread_id = coalesce(?, thread_id) AND turn_index = coalesce(?, turn_index)"
        turns = await asyncio.to_thread(self.store.turns, where, [thread, number], 1)
        return turns[0] if turns else None
