"""A turn: one message, its plan, and all that was done to answer it."""

import datetime as dt
from typing import Literal, get_args

from pydantic import Field

from voyant_core.display import Displayable
from voyant_core.records.base import Record, Stage
from voyant_core.records.checks import Check, stage_to_blame
from voyant_core.records.model_calls import ModelCall
from voyant_core.records.receipts import Receipt, ToolCall
from voyant_core.records.verification import Verdict, Verification

Route = Literal[
    "weather",
    "packing",
    "attractions",
    "destinations",
    "country",
    "flights",
    "hotels",
    "policy",
    "currency",
    "irrops",
    "web",
    "system",
]
Slots = dict[str, str | int]

ROUTES: tuple[Route, ...] = get_args(Route)
SLOTS = ("city", "country", "origin", "destination", "date", "end_date", "passport", "travellers")


class Message(Record):
    role: Literal["user", "assistant"]
    content: str


class Plan(Record):
    """The CONTROL JSON of a turn, with dates resolved and remembered slots filled in."""

    route: Route
    confidence: float = Field(ge=0, le=1)
    slots: Slots = {}
    missing: tuple[str, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    consent: bool = False


class Turn(Record, Displayable):
    """One message and all that was done to answer it.

    `index` counts from 1 in its thread. `history` holds the latest earlier messages, and
    `carried` the earlier receipts that the reply could draw on. `prompts` maps each prompt's
    name to its hash, and `timings` each stage to its milliseconds.
    """

    id: str
    thread_id: str
    index: int
    created_at: dt.datetime
    today: dt.date
    channel: str = "ask"
    run_id: str | None = None
    conversation_id: str | None = None
    repeat: int = 0
    tags: tuple[str, ...] = ()
    model: str
    prompts: dict[str, str]
    message: str
    history: tuple[Message, ...] = ()
    plan: Plan | None = None
    slots: Slots = {}
    receipts: tuple[Receipt, ...] = ()
    carried: tuple[Receipt, ...] = ()
    draft: str | None = None
    verifications: tuple[Verification, ...] = ()
    reply: str = ""
    delivery: Literal["draft", "revision", "caution", "withheld", "none"] = "none"
    model_calls: tuple[ModelCall, ...] = ()
    timings: dict[str, float] = {}
    checks: tuple[Check, ...] = ()
    error: str | None = None
    error_stage: Stage | None = None

    @property
    def route(self) -> Route | None:
        return self.plan.route if self.plan else None

    @property
    def verification(self) -> Verification | None:
        """The verification of the text that was delivered, or of the draft that was held back."""
        if not self.verifications:
            return None
        return self.verifications[-1 if self.delivery == "revision" else 0]

    @property
    def verdict(self) -> Verdict | None:
        """None when no verifier has seen the turn."""
        return self.verification.verdict if self.verification else None

    @property
    def sources(self) -> list[str]:
        """The sources behind this turn's facts, with fixtures marked."""
        names = (
            f"{fact.source} (fixture)" if receipt.origin == "fixture" else fact.source
            for receipt in self.receipts
            for fact in receipt.facts
        )
        return list(dict.fromkeys(names))

    @property
    def tokens(self) -> int:
        return sum(call.prompt_tokens + call.completion_tokens for call in self.model_calls)

    @property
    def cost(self) -> float | None:
        """None unless every call has a known cost."""
        costs = [call.cost for call in self.model_calls if call.cost is not None]
        return sum(costs) if costs and len(costs) == len(self.model_calls) else None

    @property
    def failed_stage(self) -> Stage | None:
        """The first stage at which something went wrong, for a turn that failed or errored."""
        return stage_to_blame(self)
