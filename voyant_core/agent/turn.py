"""One turn: plan, act, blend, verify, deliver."""

import datetime as dt
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from voyant_core.agent import blender, planner
from voyant_core.agent.delivery import deliver
from voyant_core.agent.memory import Memory
from voyant_core.llm.caller import Caller
from voyant_core.llm.models import Models
from voyant_core.llm.request import ModelError
from voyant_core.prompts import Prompts
from voyant_core.records import Receipt, Stage, Turn
from voyant_core.tools.execution import Context, Fixture
from voyant_core.verify.case import case_of
from voyant_core.verify.verifier import Verifier

OnStage = Callable[[Stage], None]


@dataclass(frozen=True)
class Scene:
    """What stays the same through a thread. With a `world`, tools answer from it."""

    thread_id: str
    today: dt.date
    world: Sequence[Fixture] | None = None
    repeat: int = 0
    plan_only: bool = False
    on_stage: OnStage | None = None


async def take_turn(
    message: str, memory: Memory, scene: Scene, models: Models, prompts: Prompts
) -> Turn:
    """Answer `message`. A model failure ends up in the turn's `error`. Nothing is stored here."""
    settings = models.settings
    caller = Caller(models, prompts.meta_agent, settings.model, scene.repeat)
    said = [*(m.content for m in memory.history if m.role == "user"), message]
    context = Context(settings, scene.today, said, scene.world)
    clock = _Clock(scene.on_stage)
    receipts: list[Receipt] = []
    fields: dict[str, Any] = {"slots": memory.slots}

    def so_far() -> Turn:
        return Turn(
            id=uuid.uuid4().hex,
            thread_id=scene.thread_id,
            index=memory.count + 1,
            created_at=dt.datetime.now(dt.UTC),
            today=scene.today,
            repeat=scene.repeat,
            model=settings.model,
            prompts=prompts.hashes,
            message=message,
            history=memory.history,
            receipts=tuple(receipts),
            carried=memory.receipts,
            model_calls=tuple(caller.calls),
            timings=clock.timings,
            **fields,
        )

    try:
        with clock.stage("plan"):
            plan = await planner.plan(message, memory, scene.today, caller)
        fields |= {"plan": plan, "slots": plan.slots}
        if scene.plan_only:
            return so_far()
        with clock.stage("act"):
            for found in await blender.act(() if plan.consent else plan.calls, context):
                receipts += found
        with clock.stage("blend"):
            draft = await blender.blend(plan, receipts, memory, context, caller)
    except ModelError as error:
        reply = f"Sorry, I could not answer that. {error}"
        fields |= {"error": str(error), "error_stage": clock.current, "reply": reply}
        return so_far()
    fields |= {"draft": draft, "reply": draft, "delivery": "draft"}
    if not settings.auto_verify:
        return so_far()
    with clock.stage("verify"):
        verifier = Verifier(models, prompts, scene.repeat)
        case = case_of(so_far())
        checked = [await verifier.verify(case, caller.calls)]
        revision = checked[0].revised_answer
        if checked[0].verdict == "fail" and revision and revision.split() != draft.split():
            second = await verifier.verify(
                case.model_copy(update={"reply": revision}), caller.calls
            )
            checked.append(second.model_copy(update={"subject": "revision"}))
    fields["delivery"], fields["reply"] = deliver(checked, receipts, settings.withhold)
    fields["verifications"] = tuple(checked)
    return so_far()


class _Clock:
    def __init__(self, on_stage: OnStage | None) -> None:
        self.timings: dict[str, float] = {}
        self.current: Stage = "plan"
        self._on_stage = on_stage

    @contextmanager
    def stage(self, name: Stage) -> Iterator[None]:
        self.current = name
        if self._on_stage:
            self._on_stage(name)
        started = time.perf_counter()
        try:
            yield
        finally:
            self.timings[name] = round((time.perf_counter() - started) * 1000, 1)
