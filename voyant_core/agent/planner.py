"""The plan stage: the model chooses; code reads dates, recalls slots and finds what is missing."""

import datetime as dt
import re
from typing import Any

from pydantic import ValidationError

from voyant_core.agent import control
from voyant_core.agent.dates import read_dates
from voyant_core.agent.memory import Memory, has_value, merge
from voyant_core.agent.slips import corrected
from voyant_core.llm.caller import Caller
from voyant_core.records import SLOTS, Plan, Slots, ToolCall
from voyant_core.tools.execution import same
from voyant_core.tools.registry import all_tools
from voyant_core.verify.evidence import day, one_line

_MAX_TOKENS = 250
_YES = re.compile(
    r"(?:(?:yes|yeah|yep|yup|y|ok|okay|sure|fine|please|go ahead|go on|do it|do|proceed|"
    r"of course|thanks|thank you)\b[\s,.!]*)+",
    re.IGNORECASE,
)
_NO = re.compile(
    r"(?:no|nope|nah|not now|don't|do not|stop|cancel|never ?mind|forget it)\b"
    r"(?:[\s,.!]*(?:thanks|thank you|please|bother|need|"
    r"(?:leave|skip|forget|do) (?:it|that)))*[.!]*",
    re.IGNORECASE,
)
_POLITE = re.compile(r"(?:(?:thanks|thank you)[\s,.!]*)+", re.IGNORECASE)
_PLEASANTRY = re.compile(
    r"(?:(?:thanks?|thx|ty|ta|cheers|many|you|so|very|much|a lot|for (?:your|the|all the) "
    r"(?:help|info\w*|assistance)|(?:i )?appreciate (?:it|that)|appreciated|ok|okay|alright|"
    r"all right|got it|noted|great|good|nice|cool|fine|perfect|brilliant|lovely|awesome|excellent|"
    r"wonderful|fantastic|amazing|helpful|sounds|that['’]?s|that is|that['’]?ll be|that will be|"
    r"all|for now|bye|goodbye|see you|no|nope)\b[\s,.!]*){1,12}",
    re.IGNORECASE,
)


async def plan(message: str, memory: Memory, today: dt.date, caller: Caller) -> Plan:
    """Raises ModelError if no valid CONTROL JSON can be had."""
    pending = memory.plan
    agreed = _YES.fullmatch(message) and not _POLITE.fullmatch(message)
    if pending and pending.consent and agreed:
        return pending.model_copy(update={"consent": False})
    if pending and pending.consent and _NO.fullmatch(message):
        return Plan(route="system", confidence=1, slots=memory.slots)
    tools = tuple(all_tools().values())
    request = caller.request(
        "plan",
        caller.prompt.part("plan").replace("{tools}", control.listing(tools)),
        _situation(message, memory, today),
        _MAX_TOKENS,
        schema=control.control_schema(tools, caller.models.embedded),
    )
    written = corrected(await caller.ask(request, control.parse), pending, message)
    return _complete(written, message, memory, today)


def _situation(message: str, memory: Memory, today: dt.date) -> str:
    lines = [f"Today: {day(today)}"]
    if _PLEASANTRY.fullmatch(message) and not (memory.plan and memory.plan.consent):
        # Told the last route, a small model answers "thanks" by repeating the lookup.
        memory = Memory.after(None)
    if memory.slots:
        lines.append("Known: " + ", ".join(f"{k}={v}" for k, v in memory.slots.items()))
    if memory.plan:
        asked = f" (asked for {', '.join(memory.plan.missing)})" if memory.plan.missing else ""
        lines.append(f"Last route: {memory.plan.route}{asked}")
    lines += memory.recap(message)
    return "\n".join([*lines, f"Message: {one_line(message)}"])


def _complete(written: control.Control, message: str, memory: Memory, today: dt.date) -> Plan:
    said = {
        name: value
        for source in (*(call.args for call in reversed(written.calls)), written.slots)
        for name, value in source.items()
        if has_value(value)
    }
    # Small talk changes nothing: the "Paris" in "who is Paris Hilton?" is no city.
    small_talk = written.route == "system" and not written.calls
    slots = memory.slots if small_talk else merge(memory.slots, said, written.route, message, today)
    calls: list[ToolCall] = []
    missing: list[str] = []
    for step in written.calls:
        call = _fill(step.tool, step.args, slots, len(written.calls) > 1, today)
        tool = all_tools()[call.tool]
        missing += [name for name in tool.required if name not in call.args]
        if not call.args:
            missing += [name for name in written.missing if name in tool.arguments.model_fields]
        if call not in calls:
            calls.append(call)
    if not calls and not small_talk:
        missing = [name for name in written.missing if name not in slots]
    guarded = any(all_tools()[call.tool].consent for call in calls)
    return Plan(
        route=written.route,
        confidence=written.confidence,
        slots=slots,
        missing=tuple(dict.fromkeys(missing)),
        calls=() if missing else tuple(calls),
        consent=bool(calls) and not missing and (guarded or written.consent),
    )


def _fill(
    tool: str, given: dict[str, Any], slots: Slots, several: bool, today: dt.date
) -> ToolCall:
    """A call with its slot arguments taken from `slots`. Among `several`, each keeps its own."""
    own = {name: value for name, value in given.items() if has_value(value)}
    shared = dict(slots)
    if several and "city" in own and not same(own["city"], slots.get("city")):
        shared.pop("country", None)
    if several and "country" in own and not same(own["country"], slots.get("country")):
        shared.pop("city", None)
    for name in ("date", "end_date"):
        if (read := read_dates(str(own.pop(name, "")), today)[0]) and several:
            own[name] = read.isoformat()
            shared.pop("end_date", None)
    args = shared | {name: v for name, v in own.items() if several or name not in SLOTS}
    arguments = all_tools()[tool].arguments
    args = {name: args[name] for name in arguments.model_fields if name in args}
    try:
        arguments.model_validate(args)
    except ValidationError as error:
        # A value that the tool cannot take is as good as none: it has a default, or is asked for.
        for problem in error.errors():
            args.pop(str(problem["loc"][0]), None)
    return ToolCall(tool=tool, args=args)
