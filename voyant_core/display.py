"""The hook by which a notebook draws a record. The package's root fills it in."""

from collections.abc import Callable
from typing import ClassVar


class Displayable:
    """Shows as HTML when it is a notebook cell's value."""

    draw: ClassVar[Callable[[object], str]]

    def _repr_html_(self) -> str:
        return Displayable.draw(self)
