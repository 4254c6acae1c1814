"""What follows from the evidence alone: counts, bounds, spans of time, conversions."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from voyant_core.records import Fact
from voyant_core.verify.claims.dates import date_keys, full_date
from voyant_core.verify.claims.evidence import Entry, Evidence
from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.units import in_base, size
from voyant_core.verify.claims.value import Value

Derivation = tuple[Fact, str]
_Candidate = tuple[float, Fact, str]

_MOST_TERMS = 16
_ABOVE = re.compile(r"\b(?:over|above|more than|at least|exceed(?:s|ing)?|upwards of) +$")
_BELOW = re.compile(r"\b(?:under|below|less than|fewer than|at most|within) +$")
# Dates that say when a record was made, and nothing about a trip.
STAMPS = frozenset(("data", "fetched", "created", "updated", "posted", "review", "dob", "birth"))
_PAIR = ("base", "quote")
_PARTY = frozenset(("travellers", "passengers", "adults", "rooms", "tickets", "days", "nights"))


class Derivations:
    """`evidence` holds the receipts, and `said` the traveller's own words."""

    def __init__(self, evidence: Evidence, said: Evidence) -> None:
        self.evidence = evidence
        self.said = said

    def count(self, value: Value, exact: bool) -> Derivation | None:
        """`value` as the length of a list or, unless `exact`, of a part of one."""
        for length, fact in self.lengths:
            if value.amounts[0] == length or (not exact and value.amounts[0] in range(1, length)):
                return fact, f"counts among {length} results"
        return None

    def within_dates(self, value: Value, or_next: bool) -> Derivation | None:
        """`value` as a day of a stay or, with `or_next`, as the day after one in the evidence."""
        for field, known in self.evidence.by_kind["date"] if or_next else ():
            day = full_date(known)
            if day and day < dt.date.max and {*value.keys} & {*date_keys(day + dt.timedelta(1))}:
                return field.fact, "the day after"
        return next((self._span[key] for key in value.keys if key in self._span), None)

    @cached_property
    def lengths(self) -> list[tuple[int, Fact]]:
        lists = [f for f in self.evidence.fields if not f.prose and ", " in f.fact.value]
        found = [(len(items), items[0].fact) for items in self._lists.values()]
        return found + [(f.fact.value.count(", ") + 1, f.fact) for f in lists if not f.listed]

    @cached_property
    def _lists(self) -> dict[tuple[int, str], list[Field]]:
        """The first field of each item, for each list."""
        firsts = {field.node: field for field in reversed(self.evidence.fields)}
        lists = defaultdict(list)
        for node, field in reversed(firsts.items()):
            if node.parent:
                lists[node.parent.bit, node.among].append(field)
        return lists

    @cached_property
    def _stays(self) -> list[tuple[dt.date, dt.date, Fact]]:
        """The first and last day of each trip or period that a receipt gives."""
        days: dict[tuple[int, str], list[tuple[dt.date, Fact]]] = defaultdict(list)
        for field, value in self.evidence.by_kind["date"]:
            stamp = field.prose or "rate" in field.words or not STAMPS.isdisjoint(field.words)
            if not stamp and (day := full_date(value)):
                days[field.node.bit, field.column.rpartition(".")[0]].append((day, field.fact))
        pairs = (pair for dates in days.values() for pair in pairwise(dates))
        stays = [(a, b, fact) for (a, _), (b, fact) in pairs if 0 < (b - a).days <= 366]
        return stays[:_MOST_TERMS]

    @cached_property
    def _span(self) -> dict[str, Derivation]:
        return {
            key: (fact, "within the dates")
            for first, last, fact in self._stays
            if "return" not in fact.key
            for n in range((last - first).days + 1)
            for key in date_keys(first + dt.timedelta(n))
        }

    @cached_property
    def nights(self) -> set[int]:
        return {(last - first).days for first, last, _ in self._stays}

    @cached_property
    def multipliers(self) -> set[float]:
        given = [f.values for f in self.evidence.fields if not _PARTY.isdisjoint(f.words)]
        given += [field.values for field in self.said.fields]
        counts = {value.amounts[0] for values in given for value in values if value.amounts}
        counts |= {len(items) for (_, name), items in self._lists.items() if name in _PARTY}
        return {count for count in counts if count in range(2, 61)} | self.nights

    def durations(self) -> Iterator[_Candidate]:
        day = size("days")
        for first, last, fact in self._stays:
            yield (last - first).days * day, fact, "nights between the dates"
            yield ((last - first).days + 1) * day, fact, "days between the dates"
        dated = [field for field, _ in self.evidence.by_kind["date"] if field.listed]
        for n, field in enumerate(dated[: 2 * _MOST_TERMS], 1):
            if field.column.startswith("days."):
                yield n * day, field.fact, "counts the days"
        times = [entry for entry in self.evidence.by_kind["time"] if not entry.field.prose]
        for (left, start), (right, end) in pairwise(times[: 16 * _MOST_TERMS]):
            legs = left.node.parent is right.node.parent and "arrival" in start.topics
            if left.node is right.node or legs:
                minutes = int(end.aliases[0].split()[1]) - int(start.aliases[0].split()[1])
                yield minutes % day, left.fact, "time between the two"

    def conversions(self, value: Value, beside: list[Value]) -> Iterator[_Candidate]:
        """Any price at a receipt's rate, also one that the reply gives `beside` it."""
        prices = [e.value for e in self.evidence.by_kind["price"] + self.said.by_kind["price"]]
        prices = prices[:_MOST_TERMS] + [v for v in beside if v.kind == "price" and v is not value]
        for field, known in self.evidence.by_topic["rate"][:_MOST_TERMS]:
            if known.amounts and (rate := known.amounts[0]) > 0:
                base, quote = (self._codes.get((field.node.bit, key), "") for key in _PAIR)
                yield 1, field.fact, "the unit of the rate"
                for source, target, factor in ((base, quote, rate), (quote, base, 1 / rate)):
                    if target in value.unit or not value.unit:
                        given = (v.amounts[0] for v in prices if source in v.unit or not v.unit)
                        for amount in (1, *(given if source or factor == rate else ())):
                            yield amount * factor, field.fact, "converted at this rate"

    @cached_property
    def _codes(self) -> dict[tuple[int, str], str]:
        fields = (field for field in self.evidence.fields if field.name in _PAIR)
        return {(field.node.bit, field.name): field.fact.value.lower() for field in fields}


def bound(value: Value, peers: list[Entry], before: str) -> Derivation | None:
    """`under 30 °C`, when a field is on that side and not far off."""
    side = 1 if _ABOVE.search(before) else -1 if _BELOW.search(before) else 0
    limit = in_base(value.amounts[0], value.unit)[0]
    reach = {"temperature": 10, "percent": 50}.get(value.kind, abs(limit) / 2)
    for field, known in peers if side else ():
        gap = side * (in_base(known.amounts[0], known.unit)[0] - limit)
        if not field.prose and 0 <= gap <= reach:
            return field.fact, "within this bound"
    return None
