"""Facts read as typed fields: each with its unit, its topics and the result that it belongs to."""

import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial

from voyant_core.language.letters import fold
from voyant_core.records import Fact
from voyant_core.verify.claims.scan import scan
from voyant_core.verify.claims.text import Text, wordset
from voyant_core.verify.claims.topics import key_topics, key_words
from voyant_core.verify.claims.units import UNIT_AFTER, UNITS, currency
from voyant_core.verify.claims.value import Value

RECEIPT = ""
"""The grouping in which each receipt is one row. Every other grouping is a list in a result."""

Row = tuple[int, int]

_INDEX = re.compile(r"\[(\d{1,9})\]")
_PLAIN_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,18})?(?:e-\d\d?)?")
_NUMBERS = re.compile(r"-?\d{1,9}(?:, -?\d{1,9})+")
_PROSE_KEYS = wordset("text snippet description note clause quote content data")
_LONGEST_NAME = 24
_KEY_UNITS = {name: name for name in UNITS} | {
    "pct": "percent",
    "chance": "percent",
    "probability": "percent",
    "humidity": "percent",
    "temperature": "degrees",
    "v": "volts",
    "nights": "days",
}
_CURRENCY_KEYS = {"amount": "base", "converted": "quote"}


@dataclass(eq=False, slots=True)
class Field:
    """`column` is the key without its indexes; `rows` gives its row in each grouping."""

    fact: Fact
    column: str
    words: list[str]
    rows: dict[str, Row]
    text: Text
    prose: bool = False
    values: list[Value] = field(default_factory=list)

    @property
    def listed(self) -> bool:
        return len(self.rows) > 1

    @property
    def given(self) -> bool:
        return self.column.startswith("args.")


def read_fields(facts: Sequence[Fact], today: dt.date | None) -> list[Field]:
    fields = []
    # Results repeat many of their values, so each is read once.
    text_of, values_of = cache(Text), cache(partial(scan, today=today))
    for number, receipt in enumerate(_receipts(facts)):
        siblings = {fact.key: fact.value for fact in receipt}
        for fact in receipt:
            if not fact.key.startswith("units."):
                fields.append(_field(fact, number, siblings, text_of(fact.value), values_of))
    return fields


def _receipts(facts: Sequence[Fact]) -> Iterator[list[Fact]]:
    """A receipt ends where a key comes again, or where the next call's arguments begin."""
    receipt: dict[str, Fact] = {}
    last = "args."
    for fact in facts:
        if fact.key in receipt or (fact.key.startswith("args.") and not last.startswith("args.")):
            yield list(receipt.values())
            receipt = {}
        receipt[fact.key], last = fact, fact.key
    yield list(receipt.values())


def _field(
    fact: Fact,
    receipt: int,
    siblings: dict[str, str],
    text: Text,
    values_of: Callable[[Text], list[Value]],
) -> Field:
    column = _INDEX.sub("", fact.key)
    rows = {RECEIPT: (receipt, 0)}
    if index := _INDEX.search(fact.key):
        rows[fact.key[: index.start()] or "[]"] = (receipt, int(index[1]))
    words, topics = _read_key(column.rpartition(".")[2])
    made = Field(fact, column, words, rows, text)
    written = fact.value.strip()
    if _PLAIN_NUMBER.fullmatch(written) or _NUMBERS.fullmatch(written):
        kind, unit = _unit(made, topics, siblings)
        for number in written.split(", "):
            made.values.append(Value(0, 0, kind, (float(number),), unit=unit, topics=topics))
        return made
    length = written.count(" ") + 1
    made.prose = length > _LONGEST_NAME or (length > 2 and not _PROSE_KEYS.isdisjoint(words[-1:]))
    made.values = values_of(text)
    if topics and not made.prose:
        made.values = [replace(value, topics=value.topics | topics) for value in made.values]
    return made


@lru_cache(1024)
def _read_key(name: str) -> tuple[list[str], frozenset[str]]:
    words = key_words(name)
    return words, key_topics(words)


def _unit(made: Field, topics: frozenset[str], siblings: dict[str, str]) -> tuple[str, str]:
    """A number's kind and unit, from a `units.*` fact, its own key or a currency beside it."""
    parent, dot, leaf = made.fact.key.rpartition(".")
    stated = UNIT_AFTER.match(fold(siblings.get(f"units.{leaf}", "")))
    if stated and stated["money"]:
        return "price", currency(stated["money"])
    named = [_KEY_UNITS[word] for word in made.words if word in _KEY_UNITS]
    if unit := str(stated.lastgroup) if stated else named[-1] if named else None:
        return UNITS[unit].kind, unit
    if "price" in topics or leaf in _CURRENCY_KEYS:
        code = siblings.get(parent + dot + _CURRENCY_KEYS.get(leaf, "currency"))
        return "price", (code or siblings.get("currency", "")).lower()
    return "number", ""
