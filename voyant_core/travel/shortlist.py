"""Where a tool's list meets the assist that cuts it for a small model."""

from typing import TypeVar

from voyant_core import Context

T = TypeVar("T")


def shortened(context: Context, what: str, items: list[T]) -> list[T]:
    return list(context.assisted("short_results", {what: items})[what])
