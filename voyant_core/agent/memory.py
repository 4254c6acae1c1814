"""What a thread remembers, and how new slots join the old."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from voyant_core.agent.dates import read_dates
from voyant_core.records import SLOTS, Message, Plan, Receipt, Route, Slots, Turn
from voyant_core.tools.execution import same
from voyant_core.verify.evidence import exchange

_MESSAGES = 6
_JOURNEYS = ("flights", "irrops")
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NOT_PEOPLE = r"[ -](way|stars?|nights?|days?|weeks?|rooms?|bags?|stops?)\b"
_ALONE = re.compile(
    r"\b(alone|solo|myself|(just|only) me|for (1|one)\b(?![ -](way|night|day|week))|"
    r"(1|one) (person|adult|passenger|travell?er|guest|ticket|seat))\b",
    re.IGNORECASE,
)
_FULL_NAMES = {
    nickname: name
    for name, nicknames in {
        "New York": "ny|nyc|new york city|the big apple",
        "Los Angeles": "la",
        "San Francisco": "sf|san fran|frisco",
        "Washington D.C.": "dc|washington dc",
        "Las Vegas": "vegas",
        "Philadelphia": "philly",
        "Chicago": "chi-town|chitown",
        "New Orleans": "nola",
        "Mexico City": "cdmx|ciudad de mexico|ciudad de méxico",
        "Rio de Janeiro": "rio",
        "Kuala Lumpur": "kl",
        "Hong Kong": "hk",
        "Ho Chi Minh City": "hcmc|saigon",
        "Johannesburg": "joburg|jozi",
    }.items()
    for nickname in nicknames.split("|")
}
_POINTS_BACK = re.compile(
    r"\b((first|second|third|last|other|that|this|top) (one|option|place|city|idea|suggestion)|"
    r"former|latter|those|of them|you (said|mentioned|suggested))\b",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(
    r"(|none|null|unknown|n/?a|any\w*|t?here|nearby|not \w+|unspecified|"
    r"(your|user|the|current)_\w+|\?+|[<\[].*|"
    r"((my|your|the|this|that|current|local|user's) )+"
    r"(city|country|location|position|place|area|spot|airport|destination))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Memory:
    """All that the next turn knows. The last turn alone determines it."""

    count: int
    history: tuple[Message, ...]
    slots: Slots
    plan: Plan | None
    receipts: tuple[Receipt, ...]

    @classmethod
    def after(cls, turn: Turn | None) -> Self:
        if turn is None:
            return cls(0, (), {}, None, ())
        said = (
            Message(role="user", content=turn.message),
            Message(role="assistant", content=turn.reply),
        )
        history = turn.history + (() if turn.error else said)
        found = tuple(receipt for receipt in turn.receipts if receipt.status == "ok")
        return cls(turn.index, history[-_MESSAGES:], turn.slots, turn.plan, found or turn.carried)

    def recap(self, message: str) -> list[str]:
        """The last message, and its reply only if `message` points back at that.

        A small model copies an earlier reply even when new facts contradict it. Leaving it out
        also keeps a recording valid when an edit changes that reply.
        """
        return exchange(self.history)[: 2 if _POINTS_BACK.search(message) else 1]


def has_value(value: Any) -> bool:
    """False for the words that a model writes when it has nothing to put in a field."""
    return value is not None and not (isinstance(value, str) and _NO_VALUE.fullmatch(value.strip()))


def merge(old: Slots, said: Mapping[str, Any], route: Route, message: str, today: dt.date) -> Slots:
    """The slots after a message: what it said, over what still holds of the old ones."""
    new = _stated(said, message) | _dates(said, old, message, today)
    changed = {name for name, value in new.items() if not same(value, old.get(name))}
    slots = old | new
    if "date" in changed and "end_date" not in new and ("date" in old or _backwards(slots)):
        slots.pop("end_date", None)
    # "A hotel there" and "flights there" speak of one place under two names.
    focus, twin = ("destination", "city") if route in _JOURNEYS else ("city", "destination")
    if focus not in new and twin in changed and not same(new[twin], slots.get("origin")):
        slots[focus] = new[twin]
    if route in _JOURNEYS:
        _aim(slots, new)
    if not same(slots.get("city"), old.get("city")):
        if "country" not in changed and not _named(slots.get("country"), message):
            slots.pop("country", None)
        if route not in _JOURNEYS and "destination" in slots:
            slots["destination"] = slots["city"]
    elif "country" in changed and not _named(slots.get("city"), message):
        # A country that the model added by itself is the known city's, and no change of place.
        moved = _named(new["country"], message) or ("city" not in new and route == "country")
        if moved:
            slots.pop("city", None)
    return {name: slots[name] for name in SLOTS if name in slots}


def _stated(said: Mapping[str, Any], message: str) -> Slots:
    """The slots other than dates, without the defaults that a model likes to fill in."""
    new = {n: v for n, v in said.items() if n in SLOTS and "date" not in n and has_value(v)}
    if "travellers" in new and not _is_party(str(new["travellers"]), message):
        del new["travellers"]
    for name in ("city", "origin", "destination"):
        if name in new:
            place, _, rest = str(new[name]).partition(",")
            new[name] = _FULL_NAMES.get(place.strip().casefold().replace(".", ""), place.strip())
            if rest.strip() and name == "city":
                new.setdefault("country", rest.strip())
    return new


def _is_party(count: str, message: str) -> bool:
    """False for a number that counts nights or stars, and for a 1 that nobody said."""
    if not count.isdecimal() or not int(count):
        return False
    if count == "1":
        return bool(_ALONE.search(message))
    number = rf"\b({count}|{_NUMBERS[int(count)] if int(count) < len(_NUMBERS) else count})\b"
    if re.search(number, message, re.IGNORECASE):
        return bool(re.search(f"{number}(?!{_NOT_PEOPLE})", message, re.IGNORECASE))
    return True


def _aim(slots: Slots, new: Slots) -> None:
    """Fly to the city under discussion, unless that is where the traveller starts."""
    if "destination" not in slots and "city" in slots:
        slots["destination"] = slots["city"]
    if "origin" in slots and same(slots["origin"], slots.get("destination")):
        del slots["destination" if "origin" in new and "destination" not in new else "origin"]
    if "destination" in slots:
        slots["city"] = slots["destination"]


def _named(value: str | int | None, message: str) -> bool:
    return value is not None and str(value).casefold() in message.casefold()


def _backwards(slots: Slots) -> bool:
    return str(slots.get("end_date", "")) < str(slots["date"])


def _dates(said: Mapping[str, Any], old: Slots, message: str, today: dt.date) -> Slots:
    """The message's dates as code reads them, else those that the model worked out itself."""
    hint = "" if "end_date" in said else str(said.get("date", ""))
    days: Sequence[dt.date | None] = read_dates(message, today, _iso(old.get("date")), hint)
    if not any(days):
        # Today's date, with no word for it in the message, was copied from the prompt.
        days = [None if d == today else d for d in map(_iso, map(said.get, ("date", "end_date")))]
    return {n: day.isoformat() for n, day in zip(("date", "end_date"), days, strict=True) if day}


def _iso(value: Any) -> dt.date | None:
    with suppress(ValueError):
        return dt.date.fromisoformat(str(value))
    return None
