"""Cuts a reply into passages, each about one record.

Layout decides first: a row of a table is a passage, and so is a run of `Label: value` lines.
Within prose, one ends where a column comes again with another value, or at a word such as
`another`. A passage inherits from the heading or item that it stands under.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from voyant_core.verify.claims.layout import Line
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.records import Reach, Records
from voyant_core.verify.claims.text import Text

Block = tuple[Line, list[list[Link]]]
NEW_SUBJECT = re.compile(
    r"\n[ \t]*\n|\n#|\b(?:another|others?|alternative\w*|otherwise|overall|rest|remaining|later|"
    r"earlier|week|weekend|period|throughout|typical\w*|usually|all|both|either|second|third|"
    r"(?:next|following|previous) (?:day|one|flight)(?!\))|day after|average(?! rating)|"
    r"(?:prices|fares)(?!:)|(?:cheap|earli|lat|fast|short|warm|cool|cold|hott|wett|dri|high|low|windi)est)\b"
)
_COMPARISON = re.compile(
    r"\b(?:than|compared|unlike|except|instead of|vs|as much as|twice|"
    r"(?:double|half)(?! room| bed| board|-)|(?<=\d )(?:above|below))\b"
)
_THROUGH = re.compile(r"\W*(?:-|to|through|until|till)\W*")
_LIST = re.compile(r"(?:\W|\b(?:and|or|to)\b)*")
_DAYS_APART = re.compile(r"\b(?:from|after|before|by|until|through|since|starting)\W+(?:on )?$")
_NEXT_CLAUSE = re.compile(r"\b(?:and|but|then|while) $")
_SEVERAL = re.compile(r"'?s? +(?:flights|has \w+ flights)")


@dataclass(eq=False)
class Passage:
    """`anchors` say which records it is about, the surest first, and `above` narrows that.

    It is `laid_out` if it is a row or an item, and `plural` if it speaks of several records.
    """

    links: list[Link]
    anchors: list[Reach] = field(default_factory=list)
    above: list["Passage"] = field(default_factory=list)
    laid_out: bool = False
    plural: bool = False
    named: bool = False
    numbered: bool = False


class Cutter:
    def __init__(self, text: Text, records: Records) -> None:
        self.text, self.reach = text, records.reach

    def passages(self, links: Sequence[Link]) -> list[Passage]:
        text, passages = self.text, []
        heads: dict[Line, Passage] = {}
        for a, b in pairwise(links):
            # `Highs of 21-27°C` are the ends of a column, and no one record's.
            if a.value and a.value.amounts and _THROUGH.fullmatch(text.folded, a.end, b.start):
                ends = a.matches and b.matches and self.reach(a).columns == self.reach(b).columns
                if ends and text.line(a.start).kind == "text":
                    a.bound = b.bound = False
        blocks = list(self._blocks([link for link in links if self._usable(link)]))
        for line, parts in blocks:
            made = [self._passage(part, line) for part in parts]
            for passage in made:
                above = line.parent
                while above:
                    passage.above += [heads[above]] if above in heads else []
                    above = above.parent
            # A place named once goes on being the subject of its line.
            for left, right in pairwise(made):
                if not NEW_SUBJECT.search(text.folded, left.links[-1].end, right.links[0].start):
                    kept = left.anchors + [a for above in left.above[:1] for a in above.anchors]
                    taken = {column for anchor in right.anchors for column in anchor.columns}
                    kept = [a for a in kept if a.rows != a.direct and taken.isdisjoint(a.columns)]
                    right.above.insert(0, Passage([], kept, plural=True))
            if len(made) == 1 and made[0].anchors:
                heads[text.line(made[0].links[-1].start)] = made[0]
            passages += made
        return passages

    def _usable(self, link: Link) -> bool:
        """Any name counts if it fills a cell or leads an item."""
        text, line = self.text, self.text.line(link.start)
        cells = (text.raw[slice(*cell)].strip() for cell in line.cells)
        placed = link.kind == "name" and (
            text.raw[link.start : link.end] in cells
            or (line.kind == "item" and not text.between(line.start, link.start))
        )
        return bool(
            (link.bound or placed)
            and self.reach(link).columns
            and not _COMPARISON.search(text.sentence(link.start))
        )

    def _blocks(self, links: list[Link]) -> Iterator[Block]:
        """The passages of each line. A line that goes on about the last one's record joins it."""
        lines = [(k, list(g)) for k, g in groupby(links, lambda link: self.text.line(link.start))]
        upright = {
            line: self._by_column(line, found)
            for line, found in lines
            if line.kind == "header" and sum(link.anchor for link in found) > 1
        }
        blocks: list[Block] = []
        for line, found in lines:
            if line.parent in upright and line.parent:
                for column, cell in self._by_column(line, found).items():
                    upright[line.parent][column] += cell if column else []
            elif line not in upright:
                parts = [found] if line.cells else list(self._split(found))
                if blocks and self._goes_on(*blocks[-1], line, parts[0]):
                    blocks[-1][1][-1] += parts.pop(0)
                blocks += [(line, parts)] if parts else []
        yield from blocks
        for line, columns in upright.items():
            yield from ((line, [column]) for column in columns.values() if column)

    def _by_column(self, line: Line, links: list[Link]) -> dict[int, list[Link]]:
        columns = defaultdict(list)
        for link in links:
            columns[sum(end < link.start for _, end in line.cells)].append(link)
        return columns

    def _goes_on(self, first: Line, parts: list[list[Link]], line: Line, part: list[Link]) -> bool:
        earlier = parts[-1]
        gap = self.text.folded[earlier[-1].end : part[0].start]
        heading = len(earlier) == 1 and earlier[0].anchor and gap.lstrip().startswith(":")
        # A list of plain values under a label is one more of the lines beside that label.
        label = line.parent if line.parent and not any(link.anchor for link in part) else None
        nested = label and label.kind == "item" and label.parent is first.parent
        nested = nested and label and label.start > first.start and first.kind == "item"
        if (
            (line.parent is not first.parent and not nested)
            or len(line.cells) > 2
            or len(parts) > 1
        ):
            return False
        if NEW_SUBJECT.search(gap.replace("\n", " ") if heading else gap):
            return False
        if re.search(r"\n\W{0,8}\d{1,2}[.)]\s", self.text.raw[earlier[-1].end : part[0].start]):
            return False
        return not any(
            self._repeats(a, b) or (a.anchor and b.anchor and a.kind == b.kind != "date")
            for a in earlier[-32:]
            for b in part[:32]
        )

    def _repeats(self, earlier: Link, link: Link) -> bool:
        one, other = self.reach(earlier), self.reach(link)
        return not one.columns.isdisjoint(other.columns) and not one.direct & other.direct

    def _split(self, links: list[Link]) -> Iterator[list[Link]]:
        part: list[Link] = []
        seen: dict[str, Link] = {}
        for link in links:
            if part and (cut := self._cut(part[-1], seen, link)) is not None:
                kept = [other for other in part if other.start >= cut]
                if len(kept) < len(part):
                    yield part[: len(part) - len(kept)]
                part, seen = kept, {c: other for other in kept for c in self.reach(other).columns}
            part.append(link)
            seen |= dict.fromkeys(self.reach(link).columns, link)
        yield part

    def _cut(self, last: Link, seen: dict[str, Link], link: Link) -> int | None:
        """Where a new passage begins, if `link` starts one."""
        text, reach = self.text, self.reach(link)
        if NEW_SUBJECT.search(text.folded, last.end, link.start):
            return link.start
        # A flight that opens a clause is the subject of that clause, and not of the one before.
        if link.kind == "flight" != last.kind and _NEXT_CLAUSE.search(text.before(link.start)):
            return link.start
        repeats = [seen[c] for c in reach.columns if c in seen and self._repeats(seen[c], link)]
        if not repeats:
            # "Ryanair at 06:25, or TP1329 at 14:05": two results, each named in its own way.
            item = text.line(link.start).kind == "item"
            anchors = [other for other in seen.values() if other.anchor]
            dated = item and any("date" in (other.kind, link.kind) for other in anchors)
            named = [self.reach(other).rows for other in anchors if not dated]
            apart = link.anchor and reach.rows and any(r and not r & reach.rows for r in named)
            return text.last_break(last.end, link.start) if apart else None
        earlier = max(repeats, key=lambda other: other.start)
        together = earlier is last and text.around(earlier.end)[1] > link.start
        listed = _LIST.fullmatch(text.folded, last.end, link.start)
        if together and (listed or (link.anchor and last.anchor and reach.rows)):
            return None
        return text.last_break(earlier.end, link.start) or link.start

    def _rank(self, link: Link) -> tuple[bool, bool]:
        """A result's own name comes before its day, and both before what it is a part of."""
        return self.reach(link).rows != self.reach(link).direct, link.kind == "date"

    def _passage(self, links: list[Link], line: Line) -> Passage:
        text = self.text
        passage = Passage(links, laid_out=line.kind != "text" or bool(text.label(links[-1].start)))
        anchors = [link for link in links if link.anchor and self.reach(link).rows]
        dates = [link for link in anchors if link.kind == "date"]
        if any(_DAYS_APART.search(text.before(link.start)) for link in dates) or any(
            _THROUGH.fullmatch(text.folded, a.end, b.start) for a, b in pairwise(dates)
        ):
            anchors = [link for link in anchors if link.kind != "date"]
            passage.links = [link for link in links if link.kind != "date"] or links[:1]
            passage.plural = True
        if anchors and not passage.laid_out:
            opening = text.around(anchors[0].start)[0]
            passage.links = [link for link in passage.links if link.start >= opening]
        by_column: dict[str, Reach] = {}
        for link in sorted(anchors, key=self._rank):
            reach = self.reach(link)
            shared = (c for c, r in by_column.items() if r.columns & reach.columns)
            column = "flight" if link.kind == "flight" else next(shared, min(reach.columns))
            if (other := by_column.get(column)) and other.rows != reach.rows:
                passage.plural = True
                reach = Reach(reach.rows | other.rows, reach.direct | other.direct, reach.columns)
            by_column[column] = reach
            passage.plural |= bool(_SEVERAL.match(text.after(link.end)))
        passage.anchors = list(by_column.values())
        passage.named = any(link.kind != "date" for link in anchors)
        passage.numbered = "flight" in by_column
        for left, right in pairwise(passage.links):
            if left.matches and right.matches and not line.cells and self._repeats(left, right):
                passage.plural |= self.reach(left).columns == self.reach(right).columns
        return passage
