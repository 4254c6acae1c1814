"""Which records of the evidence a link can be about, and what those records hold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.tree import Node, members


class Reach(NamedTuple):
    """`direct` are the records that hold a link's value, and `rows` those and all below them.

    `columns` are where it stands or, for a value that no record has, where it should.
    """

    rows: int
    direct: int
    columns: frozenset[str]


class Records:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._cells: dict[tuple[int, str], Field] = {}
        self._nodes: dict[int, Node] = {}
        self._holders: dict[str, int] = defaultdict(int)
        self._within: dict[str, int] = defaultdict(int)
        self._values: dict[str, set[str]] = defaultdict(set)
        self._worded: dict[str, int] = defaultdict(int)
        self.by_kind: dict[str, dict[str, Field]] = defaultdict(dict)
        for field in fields:
            self._nodes.update((node.bit, node) for node in field.node.lineage())
            if not field.prose:
                self._cells.setdefault((field.node.bit, field.name), field)
                self._holders[field.name] |= field.node.bit
                self._within[field.name] |= field.node.within
                self._values[field.name].add(field.fact.value)
                for word in field.text.words if field.listed and not field.is_number else ():
                    self._worded[word.text] |= field.node.bit
                for value in () if field.given else field.values:
                    self.by_kind[value.kind].setdefault(field.name, field)
        # Links to one value share a list of matches, which is then read only once.
        self._reaches: dict[int, tuple[list[Field], Reach]] = {}

    def reach(self, link: Link) -> Reach:
        fields = link.matches or link.rivals
        if id(fields) not in self._reaches:
            nodes = [field.node for field in link.matches if not field.prose]
            if link.kind == "date":
                # The first day of a forecast is also the day that was asked for.
                above = union(node.parent.bit for node in nodes if node.parent)
                nodes = [node for node in nodes if not node.bit & above]
            rows, direct = union(n.within for n in nodes), union(n.bit for n in nodes)
            columns = frozenset(field.name for field in fields if not field.prose)
            self._reaches[id(fields)] = fields, Reach(rows, direct, columns)
        return self._reaches[id(fields)][1]

    def holders(self, columns: Iterable[str]) -> int:
        return union(self._holders[column] for column in columns)

    def within(self, columns: Iterable[str]) -> int:
        """The records that have one of the columns, themselves or in a record above them."""
        return union(self._within[column] for column in columns)

    def called(self, words: Iterable[str]) -> int:
        """The records whose own text has all these words."""
        return reduce(and_, (self._worded.get(word, 0) for word in words), -1)

    def tells_apart(self, columns: Iterable[str]) -> bool:
        return any(len(self._values[column]) > 1 for column in columns)

    def own(self, rows: int, columns: Iterable[str]) -> Field | None:
        """What the first of these records holds in one of the columns."""
        for bit in members(rows):
            for node in self._nodes[bit].lineage():
                for column in sorted(columns):
                    if cell := self._cells.get((node.bit, column)):
                        return cell
        return None


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
