"""What a run would cost, found by replaying it without calling or storing anything."""

from collections import Counter
from statistics import fmean

from voyant_core.agent.memory import Memory
from voyant_core.agent.turn import Scene, take_turn
from voyant_core.evaluate.checks import run_checks
from voyant_core.evaluate.runner import Job
from voyant_core.llm.caller import Caller
from voyant_core.llm.models import Models
from voyant_core.records import Record

# For a stage that the replay never reached, and for what the model writes.
_USUAL_PROMPT_TOKENS = 500
_USUAL_REPLY_TOKENS = 60


class Forecast(Record):
    """Calls by stage. Repairs, revisions and further tool rounds cannot be foreseen."""

    live: dict[str, int]
    replayed: dict[str, int]
    live_tokens: int


async def forecast(job: Job) -> Forecast:
    """A stage that follows a live one counts as live; a draft is taken to pass a new judge."""
    options, prompts = job.options, job.prompts
    models = Models(job.settings, job.recordings, "replay")
    stages = ["plan", "blend", "verify"][: 1 if options.plan_only else 2 + job.settings.auto_verify]
    live: Counter[str] = Counter()
    for conversation, repeat in job.plays():
        scene = Scene("", conversation.today, conversation.world, repeat, options.plan_only)
        memory = Memory.after(None)
        for step in conversation.turns:
            turn = await take_turn(step.user, memory, scene, models, prompts)
            judge = Caller(models, prompts.verify, models.judge_model, repeat)
            await run_checks(turn, step.expect, options.plan_only, judge)
            agreed = turn.plan and not any(call.stage == "plan" for call in turn.model_calls)
            served = {call.stage for call in turn.model_calls} | ({"plan"} if agreed else set())
            live.update(stage for stage in stages if stage not in served)
            live["verify"] += 0 if options.plan_only else len(step.expect.rubric) - len(judge.calls)
            reply = turn.draft if turn.verdict == "error" else turn.reply
            memory = Memory.after(turn.model_copy(update={"reply": reply, "error": None}))
    replayed = models.replayed
    if options.mode == "live":
        live, replayed = live + replayed, Counter()
    tokens = sum(
        count
        * (fmean(models.missed_tokens.get(stage, [_USUAL_PROMPT_TOKENS])) + _USUAL_REPLY_TOKENS)
        for stage, count in live.items()
    )
    return Forecast(
        live={stage: live[stage] for stage in stages},
        replayed={stage: replayed[stage] for stage in stages},
        live_tokens=round(tokens),
    )
