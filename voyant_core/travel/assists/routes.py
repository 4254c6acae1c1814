"""Assists that settle what a message is about."""

import re

from voyant_core.agent.assists import Situation, assist
from voyant_core.records import ModelPlan, Plan, ToolCall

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
# For a route, the wider one that a bare answer is taken for, and the route's own tool.
_MISTAKEN_FOR = {"irrops": ("flights", "rebooking"), "packing": ("weather", "packing")}
_WHICH_MONEY = re.compile(r"\b(?:currenc(?:y|ies)|money|cash|pay (?:with|in))\b", re.IGNORECASE)
_CONVERSION = re.compile(
    r"[\d$€£¥]|\b(?:rates?|exchang\w+|conver\w+|worth|value|compar\w+|against|versus|vs|into|"
    r"how (?:much|many|strong|weak)|equals?|dollars?|euros?|pounds?)\b",
    re.IGNORECASE,
)


@assist("answer")
def consent_words(_: Plan | None, now: Situation) -> Plan | None:
    """A plain yes or no to the agent's question needs no planning."""
    pending = now.memory.plan
    if not (pending and pending.consent):
        return None
    if _YES.fullmatch(now.message) and not _POLITE.fullmatch(now.message):
        return pending.model_copy(update={"consent": False, "held": (), "calls": pending.waiting})
    if _NO.fullmatch(now.message):
        return Plan(route="system", confidence=1, slots=now.memory.slots)
    return None


@assist("model_plan", order=1)
def keep_topic(written: ModelPlan, now: Situation) -> ModelPlan:
    """An answer to the agent's question goes on with the request that raised it."""
    last = now.memory.plan
    if not (last and last.missing and last.route in _MISTAKEN_FOR):
        return written
    wider, tool = _MISTAKEN_FOR[last.route]
    asks_anew = "?" in now.message or wider.rstrip("s") in now.message.casefold()
    if asks_anew or _tools(written) != [wider] or tool not in now.tools:
        return written
    call = ToolCall(tool=tool, args=written.calls[0].args)
    return written.model_copy(update={"route": last.route, "calls": (call,)})


@assist("model_plan", order=3)
def no_invented_conversion(written: ModelPlan, now: Situation) -> ModelPlan:
    """Which money a place uses is a fact about it. A rate would answer another question."""
    if _tools(written) != ["currency"] or _CONVERSION.search(now.message):
        return written
    placed = "country" in written.slots or "city" in written.slots
    if not (placed and _WHICH_MONEY.search(now.message) and "country" in now.tools):
        return written
    return written.model_copy(update={"route": "country", "calls": (ToolCall(tool="country"),)})


@assist("model_plan", order=4)
def ignore_small_talk(written: ModelPlan, now: Situation) -> ModelPlan:
    """Small talk changes nothing: the "Paris" in "who is Paris Hilton?" is no city."""
    return written.model_copy(update={"slots": {}, "missing": ()}) if is_chat(written) else written


def is_chat(written: ModelPlan) -> bool:
    return written.route == "system" and not written.calls


def _tools(written: ModelPlan) -> list[str]:
    return [call.tool for call in written.calls]
