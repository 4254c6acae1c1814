"""A tool call and the facts that it gave."""

from typing import Any, Literal

from voyant_core.records.base import Record

Origin = Literal["live", "embedded", "fixture"]


class ToolCall(Record):
    tool: str
    args: dict[str, Any] = {}


class Fact(Record):
    """One field of a tool's result. `key` is its path, such as `days[0].high_c`."""

    source: str
    key: str
    value: str
    url: str | None = None


class Receipt(Record):
    """One tool call. `detail` says why it is empty or failed; `result` is what it returned.

    A receipt that is carried into a later turn has the `age` in turns at which it is used.
    """

    tool: str
    args: dict[str, Any] = {}
    status: Literal["ok", "empty", "error"]
    facts: tuple[Fact, ...] = ()
    latency_ms: float = 0
    origin: Origin
    detail: str | None = None
    result: dict[str, Any] | None = None
    age: int = 0
