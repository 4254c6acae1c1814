"""A value found in a text."""

from dataclasses import dataclass


@dataclass(slots=True)
class Value:
    """A quantity has `amounts`; anything else is looked up by `keys`.

    `amounts` are the possible readings in `unit`, as written, and `step` is the size of the last
    digit. A value in the evidence also answers to its `aliases`: a date to its weekday, say.
    A price's `basis` is `night` or `total` where the text says which.
    """

    start: int
    end: int
    kind: str
    amounts: tuple[float, ...] = ()
    step: float = 1
    unit: str = ""
    keys: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    topics: frozenset[str] = frozenset()
    basis: str = ""
