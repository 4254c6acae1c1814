"""Holding a turn to what its golden conversation expects."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from voyant_core.evaluate.golden import Expect
from voyant_core.llm.caller import Caller
from voyant_core.llm.request import ModelError
from voyant_core.records import Check, Stage, Status, ToolCall, Turn
from voyant_core.tools.execution import same
from voyant_core.verify.judge import grade

# kind, stage, whether it held (None if it could not be checked), expected, actual
_Finding = tuple[str, Stage, bool | None, str, str]


async def run_checks(turn: Turn, expect: Expect, plan_only: bool, judge: Caller) -> list[Check]:
    """A check whose stage never ran is `errored`. With no expectations, a reply must not fail."""
    findings = list(_of_plan(turn, expect))
    if not plan_only:
        if not expect.model_fields_set:
            expect = Expect(verdict=("pass", "warn"))
        findings += _of_reply(turn, expect)
        findings += [await _rubric(turn, rule, judge) for rule in expect.rubric]
    checks = []
    for kind, stage, held, expected, actual in findings:
        if turn.error and (stage != "plan" or turn.plan is None):
            held, actual = None, turn.error
        status: Status = "errored" if held is None else "passed" if held else "failed"
        checks.append(
            Check(kind=kind, status=status, stage=stage, expected=expected, actual=actual)
        )
    return checks


def status_of(turn: Turn) -> Status:
    statuses = {check.status for check in turn.checks}
    judged = [verification.judge_verdict for verification in turn.verifications]
    if turn.error or "errored" in statuses or "error" in judged:
        return "errored"
    return "failed" if "failed" in statuses else "passed"


def _of_plan(turn: Turn, expect: Expect) -> Iterator[_Finding]:
    plan = turn.plan
    if expect.route:
        yield "route", "plan", turn.route == expect.route, expect.route, str(turn.route)
    if expect.slots:
        yield (
            "slots",
            "plan",
            _within(expect.slots, turn.slots),
            pairs(expect.slots),
            pairs(turn.slots),
        )
    made = [ToolCall(tool=receipt.tool, args=receipt.args) for receipt in turn.receipts]
    made = made or (list(plan.calls) if plan and not plan.consent else [])
    listed = ", ".join(f"{call.tool}({pairs(call.args)})" for call in made) or "no call"
    for wanted in expect.calls:
        found = any(call.tool == wanted.tool and _within(wanted.args, call.args) for call in made)
        yield "calls", "plan", found, f"{wanted.tool}({pairs(wanted.args)})", listed
    if isinstance(expect.no_calls, bool):
        expected = "no call" if expect.no_calls else "a call"
        yield "no_calls", "plan", expect.no_calls != bool(made), expected, listed
    for name in expect.no_calls if isinstance(expect.no_calls, tuple) else ():
        absent = all(call.tool != name.lower() for call in made)
        yield "no_calls", "plan", absent, f"no call of {name}", listed
    if expect.missing is not None:
        asked = plan.missing if plan else ()
        held = set(expect.missing) <= set(asked) if expect.missing else not asked
        yield (
            "missing",
            "plan",
            held,
            ", ".join(expect.missing) or "none",
            ", ".join(asked) or "none",
        )


def _of_reply(turn: Turn, expect: Expect) -> Iterator[_Finding]:
    # A caution quotes the true value, which must not satisfy an expectation of the answer.
    reply = (turn.draft or "") if turn.delivery == "caution" else turn.reply
    folded = reply.casefold()
    for text in expect.contains:
        yield "contains", "blend", text.casefold() in folded, text, reply
    for text in expect.not_contains:
        yield (
            "not_contains",
            "blend",
            text.casefold() not in turn.reply.casefold(),
            text,
            turn.reply,
        )
    for pattern in expect.matches:
        yield "matches", "blend", bool(re.search(pattern, reply, re.IGNORECASE)), pattern, reply
    facts = [fact for receipt in turn.receipts or turn.carried for fact in receipt.facts]
    sources = {fact.source.casefold() for fact in facts}
    if isinstance(expect.cites, bool):
        cited = any(source in folded for source in sources)
        expected = "a source" if expect.cites else "no source"
        yield "cites", "blend", cited == expect.cites, expected, reply
    for name in expect.cites if isinstance(expect.cites, tuple) else ():
        held = name.casefold() in folded and any(name.casefold() in source for source in sources)
        yield "cites", "blend", held, name, reply
    if expect.verdict:
        decided = turn.verdict not in (None, "error")
        notes = turn.verification.notes if turn.verification else ("AUTO_VERIFY_REPLIES is off",)
        actual = " ".join([f"{turn.verdict or 'not verified'}.", *notes])
        outcome = turn.verdict in expect.verdict if decided else None
        yield (
            "verdict",
            "blend" if decided else "verify",
            outcome,
            " or ".join(expect.verdict),
            actual,
        )


async def _rubric(turn: Turn, rule: str, judge: Caller) -> _Finding:
    if turn.error:
        return "rubric", "blend", None, rule, turn.error
    try:
        said = await grade(turn.message, turn.reply, rule, judge)
    except ModelError as error:
        return "rubric", "verify", None, rule, str(error)
    return "rubric", "blend", said.verdict == "pass", rule, " ".join(said.notes)


def _within(wanted: Mapping[str, Any], actual: Mapping[str, Any]) -> bool:
    return all(same(value, actual.get(name)) for name, value in wanted.items())


def pairs(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())
