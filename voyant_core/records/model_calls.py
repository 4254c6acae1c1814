"""An exchange with a model."""

from typing import Any, Literal

from voyant_core.records.base import Record


class ModelCall(Record):
    """One exchange with a model. A replayed call keeps the tokens, cost and time of the live one.

    `cost` is in dollars, and None where no price is known. `cached_tokens` are among the
    `prompt_tokens`, and `reasoning_tokens` among the `completion_tokens`.
    """

    stage: str
    key: str
    model: str
    origin: Literal["live", "replayed"]
    messages: tuple[dict[str, Any], ...]
    response: dict[str, Any]
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    cost: float | None = None
    latency_ms: float = 0
    provider: str | None = None
