"""The evidence as a tree of records: receipts, the results in them, and the parts of those.

A set of records is an integer with a bit for each, so that sets meet in one operation.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

# An index, or a key that is an id, as in `cards.gift_7473.amount`.
_ITEM = re.compile(r"\[\d{1,9}\]|\.[^.\[]*\d{3}[^.\[]*(?=\.)")
_DEEPEST = 8


@dataclass(eq=False, slots=True)
class Node:
    """`within` is the set of this record and all below it. `among` names the list that it is in."""

    bit: int
    parent: "Node | None" = None
    among: str = ""
    within: int = 0
    children: list["Node"] = field(default_factory=list)

    def lineage(self) -> Iterator["Node"]:
        """This record, then each one above it."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    @property
    def receipt(self) -> "Node":
        return self.parent.receipt if self.parent else self


class Tree:
    def __init__(self) -> None:
        self._nodes: dict[tuple[int, str], Node] = {}

    def place(self, receipt: int, key: str) -> tuple[Node, str, str]:
        """The record that holds `key`, the key with no indexes, and its part in the record."""
        node, end = self._node(receipt, "", None, ""), 0
        for found, _ in zip(_ITEM.finditer(key), range(_DEEPEST), strict=False):
            among = key[end : found.start()].strip(".")
            node, end = self._node(receipt, key[: found.end()], node, among), found.end()
        return node, _ITEM.sub("", key), key[end:].strip(".") or node.among

    def _node(self, receipt: int, path: str, parent: Node | None, among: str) -> Node:
        if (receipt, path) not in self._nodes:
            node = self._nodes[receipt, path] = Node(1 << len(self._nodes), parent, among)
            for above in node.lineage():
                above.within |= node.bit
            if parent:
                parent.children.append(node)
        return self._nodes[receipt, path]


def members(records: int) -> Iterator[int]:
    """Each record of a set as a set of one, the earliest first."""
    while records:
        yield (first := records & -records)
        records ^= first
