"""Playing one golden conversation."""

from collections.abc import AsyncIterator, Sequence

from voyant_core.agent.memory import Memory
from voyant_core.agent.turn import Scene, take_turn
from voyant_core.evaluate.checks import run_checks, status_of
from voyant_core.evaluate.golden import Conversation
from voyant_core.evaluate.run import Outcome
from voyant_core.llm.caller import Caller
from voyant_core.llm.models import Models
from voyant_core.prompts import Prompts
from voyant_core.records import Turn


async def play(
    conversation: Conversation,
    models: Models,
    prompts: Prompts,
    run_id: str = "",
    repeat: int = 0,
    plan_only: bool = False,
) -> AsyncIterator[Turn]:
    """Each turn, with its checks. It ends early after a turn that gave no reply."""
    thread = f"{run_id}/{conversation.id}/{repeat}"
    scene = Scene(thread, conversation.today, conversation.world, repeat, plan_only)
    memory = Memory.after(None)
    for step in conversation.turns:
        turn = await take_turn(models.settings.redact(step.user), memory, scene, models, prompts)
        judge = Caller(models, prompts.verify, models.judge_model, repeat, list(turn.model_calls))
        checks = await run_checks(turn, step.expect, plan_only, judge)
        turn = turn.model_copy(
            update={
                "channel": "golden",
                "run_id": run_id,
                "conversation_id": conversation.id,
                "tags": conversation.tags,
                "checks": tuple(checks),
                "model_calls": tuple(judge.calls),
            }
        )
        yield turn
        if turn.error:
            return
        memory = Memory.after(turn)


def outcome_of(turns: Sequence[Turn]) -> Outcome:
    """The outcome of one play, from its turns."""
    statuses = set(map(status_of, turns))
    return Outcome(
        conversation_id=str(turns[0].conversation_id),
        repeat=turns[0].repeat,
        status="errored"
        if "errored" in statuses
        else "failed"
        if "failed" in statuses
        else "passed",
        problems=tuple(f"turn {turn.index}, {text}" for turn in turns for text in _problems(turn)),
        seconds=round(sum(sum(turn.timings.values()) for turn in turns) / 1000, 3),
    )


def _problems(turn: Turn) -> list[str]:
    errors = [f"{turn.error_stage}: {turn.error}"] if turn.error else []
    errors += [f"verify: {v.notes[0]}" for v in turn.verifications if v.judge_verdict == "error"]
    return errors + [
        f"{check.kind}: expected {check.expected}; got {check.actual}"
        for check in turn.checks
        if check.status == "failed" or (check.status == "errored" and not errors)
    ]
