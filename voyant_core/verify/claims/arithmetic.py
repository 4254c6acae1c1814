"""Sums that a reply shows, and amounts that follow from the ones around them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from itertools import accumulate, combinations, pairwise, permutations, product, takewhile
from math import prod
from statistics import fmean
from typing import NamedTuple

from voyant_core.records import Fact
from voyant_core.verify.claims.derived import Derivations
from voyant_core.verify.claims.evidence import Entry
from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.records import union
from voyant_core.verify.claims.text import Break, Text
from voyant_core.verify.claims.units import in_base, size
from voyant_core.verify.claims.value import Value

# Pairs grow with the square of a list, and so does the chance of a match by luck.
_MOST_TERMS = 16
_NEIGHBOURS = 6
_DAYS = 31
_DIFFERENCE = re.compile(
    r"\b(?:more|less|extra|sav\w+|difference|than|\w+er by|cheaper|warmer|refund\w*|remain\w+|"
    r"balance|left|leav\w+|additional|upgrad\w+|owe|due|charged?|back|short|over|under|"
    r"ris(?:e|es|ing)|drops?|swings?|gap|spread|apart|by(?= (?:\w+ )?\W?\d))\b"
)
_TOTAL = re.compile(
    r"\b(?:\w*total\w*|together|both|combined|altogether|all|sum"
    r"|for (?:the )?(?:\d|two|three|four))"
)
_EACH = re.compile(r"\b(?:each|per|apiece|a (?:night|person|day)|nightly)\b|/ ?(?:night|person)|×")
_MEAN = re.compile(r"\b(?:averag\w+|mean)\b")
_OPERATOR = re.compile(r"(?:[a-z/ ]|\([^()]*\)){0,40}?(?:(?<= )([-x])(?= )|([+×÷=])) *")


class Term(NamedTuple):
    """`field` is set if the amount comes from that field alone."""

    amount: float
    fact: Fact | None
    how: str = ""
    field: Field | None = None


class Arithmetic:
    """Each operation is tried only where the sentence has a word that calls for it."""

    def __init__(self, text: Text, links: Sequence[Link], derivations: Derivations) -> None:
        self.text, self.derivations = text, derivations
        self.figures = [link for link in links if link.value and link.value.amounts]
        self.named = union(
            f.node.within for link in links if link.anchor for f in link.matches[:64]
        )

    def check_equations(self) -> None:
        """`$105 + $190 = $295`: the result must follow, and no term belongs to one record."""
        chain: list[tuple[str, Link]] = []
        for left, right in pairwise(self.figures if "=" in self.text.raw else ()):
            gap = self.text.folded[left.end : right.start]
            found = _OPERATOR.fullmatch(gap)
            starred = (
                "*" in self.text.original[slice(*self.text.in_original(left.start, right.end))]
            )
            sign = found[1] or found[2] if found else "x" if starred and gap == "  " else ""
            if sign != "=":
                chain = [*(chain or [("+", left)]), (sign, right)] if sign else []
            elif chain:
                self._equate(chain, right)
                chain = []

    def check_totals(self) -> None:
        """A total beside a list, when the sum works out only with another amount in its place."""
        prices = [link for link in self.figures if link.kind == "price"]
        for at, total in enumerate(prices):
            if not (_is_total(total) and total.bound) or _DIFFERENCE.search(self._words(total)):
                continue
            near = prices[max(0, at - _NEIGHBOURS) : at], prices[at + 1 : at + 1 + _NEIGHBOURS]
            runs = [[*takewhile(self._is_a_part, side)] for side in (near[0][::-1], near[1])]
            sums = [sum(map(_amount, run)) for run in runs]
            given, others = _amount(total), [o for o in near[0] + near[1] if not _is_total(o)]
            extras = {0, *map(_amount, others)}
            if not given or any(s and (given % s == 0 or given - s in extras) for s in sums):
                continue
            for (run, whole), other in product(zip(runs, sums, strict=True), others):
                exchanged = whole + (given - _amount(other)) * (other in run)
                if len(run) > 1 and exchanged == _amount(other) != given:
                    shown = Fact(source="arithmetic", key="the listed amounts", value=f"{whole:g}")
                    total.contradict(shown, "they come to another total").bound = False

    def _is_a_part(self, link: Link) -> bool:
        return self.text.line(link.start).kind in ("item", "row") and not _is_total(link)

    def _equate(self, chain: list[tuple[str, Link]], result: Link) -> None:
        products: list[list[float]] = []
        for sign, link in chain:
            amount, link.bound = _amount(link), False
            if sign in "+-":
                products.append([-amount if sign == "-" else amount])
            else:
                products[-1].append(1 / amount if sign == "÷" and amount else amount)
            if link.kind == "number" and link.status != "supported" and amount in range(1, 10):
                link.support(None, "a term of the sum")
        total, first = sum(map(prod, products)), chain[0][1]
        shown = self.text.raw[first.start : chain[-1][1].end]
        fact = Fact(source="arithmetic", key=shown, value=f"{total:.2f}".removesuffix(".00"))
        units = {link.value.unit for _, link in chain if link.value and link.kind == result.kind}
        whole = not re.search(r"[-+×x÷(] *$", self.text.before(first.start).lstrip("- "))
        if abs(abs(total) - abs(_amount(result))) < 0.99 * (result.value or Value(0, 0, "")).step:
            result.support(fact, "the sum shown").bound = False
        elif whole and result.value and units == {result.value.unit} and "%" not in shown:
            result.contradict(fact, "the sum shown comes to another amount").bound = False

    def explain(self, link: Link, slack: float, peers: list[Entry]) -> Term | None:
        if not (value := link.value) or not value.amounts:
            return None
        amounts = [base for amount in value.amounts for base in in_base(amount, value.unit)]
        for term in self._results(link, value, [e for e in peers if e.value.amounts]):
            near = slack * size(value.unit) + (term.amount / 200 if "conv" in term.how else 0)
            if any(abs(term.amount - amount) <= near + 1e-9 for amount in amounts):
                return term
        return None

    def is_worked_out(self, link: Link) -> bool:
        """Whether it is given as the result of a sum with more possible terms than were tried."""
        words = self._words(link)
        many = len(self.derivations.evidence.by_kind["price"]) > _NEIGHBOURS
        return many and bool(_TOTAL.search(words) or _DIFFERENCE.search(words))

    def aside(self, link: Link) -> tuple[Term, bool] | None:
        """A figure made from those stated near it, and whether in one exact step.

        No word need call for the operation, so this is for a figure in no field's place.
        """
        if not (value := link.value) or not value.amounts or value.kind == "number":
            return None
        around = self._around(link)
        stated = [o for o in around if o is not link and o.kind == link.kind and _is_sound(o)]
        stated.sort(key=lambda other: abs(other.start - link.start))
        terms = [Term(_amount(other), other.fact) for other in stated[:_NEIGHBOURS]]
        named = self._counts(link, around) if value.kind in ("price", "weight") else set()
        once = [Term(abs(a[0] - b[0]), a.fact, "a difference") for a, b in combinations(terms, 2)]
        once += [Term(t.amount * n, t.fact, f"times {n:g}") for t in terms for n in named]
        if value.kind == "percent":
            once = [Term(100 - term.amount, term.fact, "the rest of 100%") for term in terms]
        # Degrees of difference are on no scale.
        amount = value.amounts[0] if value.kind == "temperature" else _base(value)
        if term := next((t for t in once if abs(t.amount - amount) < 0.005), None):
            return term, True
        if value.kind == "price" and _EACH.search(self._words(link)):
            counts = named | self.derivations.multipliers
            line = self.text.line(link.start)
            own = [Term(_amount(o), o.fact) for o in stated if self.text.line(o.start) is line]
            for term, n, m in product(own[:_NEIGHBOURS] + once, counts, counts | {1}):
                if abs(term.amount / n / m - amount) <= value.step / 2:
                    return term, False
        return None

    def _around(self, link: Link) -> list[Link]:
        at = bisect_left(self.figures, link.start, key=lambda other: other.start)
        return self.figures[max(0, at - 4 * _NEIGHBOURS) : at + _NEIGHBOURS + 1]

    def _words(self, link: Link) -> str:
        return f"{self.text.label(link.start)} {self.text.sentence(link.start)}"

    def _results(self, link: Link, value: Value, peers: list[Entry]) -> Iterator[Term]:
        words, foreign = self._words(link), len(self.text.languages) > 1
        total, each = _TOTAL.search(words) or foreign, _EACH.search(words) or foreign
        around = self._around(link)
        stated = [o for o in around if o is not link and o.kind == link.kind and _is_sound(o)]
        # What was worked out from this very figure cannot bear it out.
        sources = {field.fact for field in link.matches[:64]}
        stated = [other for other in stated if other.matches or other.fact not in sources]
        terms = self._terms(value, peers, stated)
        if value.kind == "duration":
            yield from (Term(*found) for found in self.derivations.durations())
        if value.kind == "price" or "rate" in value.topics:
            start, end = self.text.around(link.start, Break.LINE)
            beside = [o.value for o in around if start <= o.start < end and o.value]
            yield from (Term(*found) for found in self.derivations.conversions(value, beside))
        if value.kind == "percent" and _DIFFERENCE.search(words):
            yield from self._shares(around)
        if value.kind != "temperature":
            yield from self._runs(link, stated, bool(total))
        counts: Set[float] = self.derivations.multipliers | self._counts(link, around)
        if value.basis == "night" and not total:
            counts = self.derivations.nights or counts
        for term in terms if value.kind == "price" else ():
            basis = term.field.values[0].basis if term.field else ""
            if term.how and (total or _DIFFERENCE.search(words) or not stated):
                yield term
            for n in counts:
                if (total or value.basis == "total") and value.basis != "night":
                    yield term._replace(amount=term.amount * n, how=f"times {n:g}")
                if (each or value.basis == "night") and basis != "night":
                    yield term._replace(amount=term.amount / n, how=f"divided by {n:g}")
        shown, named = set(map(_amount, stated)), value.topics - {"price"}
        if each and value.basis != "total":
            totals = (t for t in terms if t.field and t.field.values[0].basis == "total")
            terms += [
                Term(t.amount / n, t.fact) for t in [*totals] for n in self.derivations.nights
            ]
        for a, b in combinations(terms, 2):
            if _DIFFERENCE.search(words) or (foreign and not named and len(terms) <= _NEIGHBOURS):
                for n in (1, *(counts if total and value.kind == "price" else ())):
                    yield Term(abs(a.amount - b.amount) * n, a.fact or b.fact, "a difference")
            few = len(peers) <= _MOST_TERMS or {a.amount, b.amount} <= shown
            if total and value.kind != "temperature" and few:
                yield Term(a.amount + b.amount, a.fact or b.fact, "a sum")
        columns: dict[str, list[Term]] = defaultdict(list)
        for field, known in peers:
            columns[field.column].append(Term(_base(known), field.fact))
        for column in columns.values():
            if _MEAN.search(words) and "rating" not in value.topics:
                yield Term(fmean(term.amount for term in column), column[0].fact, "a mean")
            if total:
                yield Term(sum(term.amount for term in column), column[0].fact, "a sum")

    def _terms(self, value: Value, peers: list[Entry], stated: list[Link]) -> list[Term]:
        """What the reply states, then what its records hold, then what the traveller said."""
        terms = [
            Term(_amount(link), link.fact, field=link.matches[0] if link.matches else None)
            for link in stated[-_NEIGHBOURS:]
        ]
        if len(peers) > _MOST_TERMS:
            peers = self._named_prices if value.kind == "price" else []
        terms += self._list_sums if value.kind == "price" else []
        given = self.derivations.said.by_kind
        # A traveller's budget often comes with no currency.
        bare = [e for e in given["number"] if value.kind == "price" and _base(e.value) > _DAYS]
        said = (given[value.kind] + bare)[:_NEIGHBOURS]
        terms += [Term(_base(v), f.fact, field=f) for f, v in peers[:_MOST_TERMS] if v.amounts]
        terms += [Term(_base(v), f.fact) for f, v in said if v.amounts]
        return list({term.amount: term for term in terms}.values())[: _MOST_TERMS + _NEIGHBOURS]

    def _shares(self, around: list[Link]) -> Iterator[Term]:
        """How far apart two prices are, as a percentage of either."""
        prices = [Term(_amount(o), o.fact) for o in around if o.kind == "price" and _is_sound(o)]
        prices += [Term(_base(v), f.fact) for f, v in self._named_prices if v.amounts]
        for a, b in permutations(prices[-_NEIGHBOURS:], 2):
            if b.amount:
                yield Term(100 * abs(a.amount / b.amount - 1), a.fact, "a difference")

    def _runs(self, link: Link, stated: list[Link], total: bool) -> Iterator[Term]:
        """The sum of the amounts just before it, or just after."""
        before = [other for other in reversed(stated) if other.start < link.start]
        after = [other for other in stated if other.start > link.start]
        listed = link.kind == "price" and self.text.line(link.start).kind == "item"
        for run in (before, before[1:], after) if total else (before,) if listed else ():
            for amount in list(accumulate(map(_amount, run)))[1:]:
                for n in (1, *(self.derivations.multipliers if total else ())):
                    yield Term(amount * n, run[0].fact, "a sum")

    def _counts(self, link: Link, around: list[Link]) -> set[float]:
        start, end = self.text.around(link.start)
        near = (o.value for o in around if start <= o.start < end and o.value)
        counts = (v.amounts[0] for v in near if v.kind == "number" or v.unit == "days")
        return {count for count in counts if count in range(2, 61)}

    @cached_property
    def _named_prices(self) -> list[Entry]:
        prices = self.derivations.evidence.by_kind["price"]
        return [entry for entry in prices if entry.field.node.bit & self.named]

    @cached_property
    def _list_sums(self) -> list[Term]:
        """The total of each short list whose items the reply all names: the legs of a trip."""
        lists: dict[tuple[int, str], list[Entry]] = defaultdict(list)
        for entry in self.derivations.evidence.by_kind["price"]:
            if (above := entry.field.node.parent) and above.parent and entry.value.amounts:
                lists[above.bit, entry.field.column].append(entry)
        return [
            Term(sum(_base(e.value) for e in entries), entries[0].field.fact, "a sum")
            for entries in lists.values()
            if len(entries) > 1 and all(e.field.node.bit & self.named for e in entries)
        ][:_MOST_TERMS]


def _is_total(link: Link) -> bool:
    return bool(link.value and link.value.basis == "total")


def _is_sound(link: Link) -> bool:
    return link.status == "supported" and not link.own


def _amount(link: Link) -> float:
    value = link.value
    return (value.amounts[0] if value.unit == "days" else _base(value)) if value else 0


def _base(value: Value) -> float:
    return in_base(value.amounts[0], value.unit)[0]
