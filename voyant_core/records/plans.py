"""A plan as the model wrote it and as it ran, and what assists changed between the two."""

from typing import Any, Literal

from pydantic import Field

from voyant_core.records.base import Record
from voyant_core.records.receipts import ToolCall

Slots = dict[str, str | int | bool]


class ModelPlan(Record):
    """`slots` are those that this message gives, and `clear` names those that no longer hold."""

    route: str
    confidence: float = Field(ge=0, le=1)
    slots: dict[str, Any] = {}
    clear: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    consent: bool = False


class Plan(Record):
    """`slots` are all of the thread's. With `consent`, the `held` tools wait, or else all do."""

    route: str
    confidence: float = Field(ge=0, le=1)
    slots: Slots = {}
    missing: tuple[str, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    consent: bool = False
    held: tuple[str, ...] = ()

    @property
    def waiting(self) -> tuple[ToolCall, ...]:
        """The calls that wait for the user's yes."""
        return tuple(c for c in self.calls if self.consent and c.tool in (self.held or [c.tool]))


class Assisted(Record):
    """One change by the assist `name`, to a field of the plan or of what the model was shown.

    With `as_written`, `before` is the model's own, not from the thread or an earlier assist.
    """

    name: str
    changed: Literal["plan", "context"]
    field: str
    before: str | None = None
    after: str | None = None
    as_written: bool = False
