"""`Cheaper than` and `the fastest`, against the fields of the results that they rank."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from voyant_core.verify.claims.evidence import Entry, Evidence
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.records import Records, union
from voyant_core.verify.claims.text import Break, Text
from voyant_core.verify.claims.units import in_base

# The topics or kinds of value on each scale, and the words for its low end and its high end.
_SCALES = {
    "price": ("cheap~|le(?:ss|ast) expensive", "prici~|mo(?:re|st) expensive"),
    "duration": ("fast~|quick~|short~", "slow~|long~"),
    "high low": ("cool~|cold~", "warm~|hott~"),
    "rain": ("dri~", "wett~|raini~"),
    "wind speed": ("calm~", "windi~"),
    "departure": ("earli~", "lat~"),
    "rating": ("low~[ -]rated", "(?:high~|better|best|top)[ -]rated"),
    "distance": ("clos~|near~", "f[au]rth~"),
}
_WORDS = [
    (scale, sign, words) for scale, ends in _SCALES.items() for sign, words in enumerate(ends)
]
_RANKS = re.compile(
    rf"\b(?:{'|'.join(f'({words})' for *_, words in _WORDS)}|(less)|(more))\b".replace(
        "~", "e(?:r|st)"
    )
)
_THAN = re.compile(r"(?: \w+){0,3}? than ")
# Only the plain form: "the cheapest morning flight" ranks some of the results, not all.
_OF_ALL = re.compile(
    r"( non-?stop| direct)?(?: (?:flight|hotel|option|offer|fare|one|day|choice))?"
    r"(?= (?:is|from|in|on|will|at|and)\b| *(?:[:.,|()!]|- |$|\n))"
)
_NARROWED = re.compile(
    r"\b(?:not|\w+n't|if|that|after|before|among|of (?:the|these)|under|second|next|with|except)\b"
)
_SAME_SUBJECT = re.compile(r"(?:[\w ]{2,24}:)?\W*(?:it|this|that)\b")


class Comparisons:
    def __init__(
        self, text: Text, links: Sequence[Link], evidence: Evidence, records: Records
    ) -> None:
        self.text, self.evidence, self.records = text, evidence, records
        self.anchors = [link for link in links if link.anchor and records.reach(link).rows]
        self.prices = {link.end for link in links if link.kind == "price"}

    def find(self) -> Iterator[Link]:
        """A scale may have several columns, as stars and a score. One that agrees is enough."""
        for found in _RANKS.finditer(self.text.folded) if self.anchors else ():
            n = (found.lastindex or 0) - 1
            if n >= len(_WORDS) and found.start() - 1 not in self.prices:
                continue
            scale, high = _WORDS[n][:2] if n < len(_WORDS) else ("price", n - len(_WORDS))
            if scale == "departure" and re.search("arriv|land", self.text.sentence(found.start())):
                continue
            than = _THAN.match(self.text.folded, found.end())
            ranked = self._against(found, than.end()) if than else self._of_all(found)
            if ranked and (link := self._decide(found, scale, 1 if high else -1, *ranked)):
                yield link

    def _against(self, found: re.Match[str], than: int) -> tuple[int, int] | None:
        """The records before the comparison, and those after `than`."""
        start = self.text.around(found.start(), Break.CONTRAST)[0]
        if _NARROWED.search(self.text.folded, start, found.start()):
            return None
        own = self._named(start, found.start()) or self._spoken_of(start)
        others = self._named(than, self.text.around(than, Break.CLAUSE)[1])
        return (own, others) if own and others and not own & others else None

    def _of_all(self, found: re.Match[str]) -> tuple[int, int] | None:
        text, plain = self.text, _OF_ALL.match(self.text.folded, found.end())
        stands = re.search(r"(?:\bthe |^\W*|[(|] ?)$", text.before(found.start()))
        if not (plain and stands and re.search(r"st\b|top", found[0])):
            return None
        start, end = text.around(found.start(), Break.CLAUSE)
        if _NARROWED.search(text.folded, text.around(start + 1)[0], end):
            return None
        own = self._named(start, end) or self._spoken_of(text.around(found.start())[0])
        if not own and text.line(start + 1).cells:
            own = self._named(text.line(start + 1).start, text.line(start + 1).end)
        stops = self.evidence.by_topic["stops"]
        direct = union(field.node.bit for field, value in stops if value.amounts == (0,))
        return (own, -1 if not plain[1] else direct) if own else None

    def _named(self, start: int, end: int) -> int:
        """The records that the names and days in a span have in common."""
        first, last = (bisect_left(self.anchors, at, key=lambda a: a.start) for at in (start, end))
        named = [self.records.reach(link).rows for link in self.anchors[first:last]]
        rows = union(named)
        for each in named:
            rows &= each
        return rows or union(named)

    def _spoken_of(self, at: int) -> int:
        """What `it` stands for: the one subject of all the text above, or of the heading."""
        if not _SAME_SUBJECT.match(self.text.folded, at):
            return 0
        above = self.text.line(at).parent
        rows = self._named(above.start, above.end) if above else self._named(0, at)
        return rows if rows.bit_count() == 1 else 0

    def _decide(
        self, found: re.Match[str], scale: str, sign: int, own: int, others: int
    ) -> Link | None:
        columns: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for name in scale.split():
            for entry in self.evidence.by_topic[name] or self.evidence.by_kind[name]:
                if entry.field.listed and not entry.field.prose:
                    columns[entry.field.name, entry.value.unit].append(entry)
        link, between = Link(*found.span(), "ranking"), not own & others

        def size(entry: Entry) -> float:
            value = entry.value
            amount = value.amounts[0] if value.amounts else float(value.aliases[0].split()[1])
            return sign * in_base(amount, value.unit)[0]

        for entries in columns.values():
            mine = [entry for entry in entries if entry.field.node.bit & own]
            # Results of other searches are ranked against these only where the reply names them.
            lists = {entry.field.node.parent for entry in mine}
            theirs = [e for e in entries if e.field.node.bit & others]
            theirs = [e for e in theirs if between or e.field.node.parent in lists]
            if mine and theirs:
                rival = min(theirs, key=size) if between else max(theirs, key=size)
                if size(best := max(mine, key=size)) >= size(rival):
                    return link.support(best.field.fact, "the results bear it out")
                link.contradict(rival.field.fact, "another result beats it")
        return link if link.fact else None
