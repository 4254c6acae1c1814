"""Assists that do the calendar arithmetic which a small model gets wrong."""

import datetime as dt
import re
from contextlib import suppress
from typing import Any

from voyant_core.agent.assists import Situation, assist
from voyant_core.records import ModelPlan, Plan, ToolCall
from voyant_core.travel.assists import date_words
from voyant_core.travel.assists.cues import corrects, is_plain
from voyant_core.travel.assists.routes import is_chat

_NAMES = ("date", "end_date")
_WEEK = dt.timedelta(days=7)
# Words that place a day in a way that code does not follow.
_OTHER_TIME = re.compile(
    r"\b(now|moment|current\w*|same|following|later|earlier|eve|holidays?|christmas|easter|"
    r"new year|thanksgiving|birthday|anniversary|wedding|"
    r"(next|that|previous) (day|morning|night))\b",
    re.IGNORECASE,
)


@assist("model_plan", order=8)
def read_dates(written: ModelPlan, now: Situation) -> ModelPlan:
    """The message's dates as code reads them, unless the model gave one and code is in doubt."""
    if is_chat(written):
        return written
    said = written.slots
    own = [_iso(said.get(name)) for name in _NAMES]
    hint = "" if "end_date" in said else str(said.get("date", ""))
    start = _iso(now.memory.slots.get("date"))
    read = date_words.read_dates(now.message, now.today, start, hint)
    if not any(read):
        # Today's date, with no word for it in the message, was copied from the prompt.
        copied = is_plain(now.message, said.values()) and not _OTHER_TIME.search(now.message)
        days = [None if day == now.today and copied else day for day in own]
    else:
        days = own if any(own) and _in_doubt(read[0], own[0], now) else list(read)
    slots = {name: value for name, value in said.items() if name not in _NAMES}
    slots |= {name: day.isoformat() for name, day in zip(_NAMES, days, strict=True) if day}
    calls = tuple(_dated(call, now.today) for call in written.calls)
    return written.model_copy(update={"slots": slots, "calls": calls})


def _in_doubt(read: dt.date | None, own: dt.date | None, now: Situation) -> bool:
    """Whether the message has several dates or a correction, or its "today" is not the trip's."""
    if read == now.today and own and own > read + _WEEK:
        return True
    message = now.message
    other = _OTHER_TIME.search(date_words.without_dates(message, now.today))
    return bool(other) or corrects(message) or date_words.count_dates(message, now.today) > 1


def _dated(call: ToolCall, today: dt.date) -> ToolCall:
    """The call with "Friday" as a date."""
    args = {name: value for name, value in call.args.items() if name not in _NAMES}
    for name in _NAMES:
        if name in call.args and (day := date_words.read_dates(str(call.args[name]), today)[0]):
            args[name] = day.isoformat()
    return call.model_copy(update={"args": args})


@assist("plan", order=1)
def drop_old_return(plan: Plan, now: Situation) -> Plan:
    """A new first day ends the range that the thread had."""
    old, new, slots = now.memory.slots, now.stated.slots if now.stated else {}, plan.slots
    moved = "date" in new and slots.get("date") != old.get("date") and "end_date" not in new
    if not moved or not ("date" in old or str(slots.get("end_date", "")) < str(new["date"])):
        return plan
    return plan.model_copy(update={"slots": {n: v for n, v in slots.items() if n != "end_date"}})


def _iso(value: Any) -> dt.date | None:
    with suppress(ValueError):
        return dt.date.fromisoformat(str(value))
    return None
