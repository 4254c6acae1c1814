"""What a turn leaves behind. The store, `/why`, checks and reports read these and nothing else."""

from voyant_core.display import Displayable
from voyant_core.records.base import Record, Stage
from voyant_core.records.checks import Check, Status
from voyant_core.records.model_calls import ModelCall
from voyant_core.records.receipts import Fact, Origin, Receipt, ToolCall
from voyant_core.records.turn import ROUTES, SLOTS, Message, Plan, Route, Slots, Turn
from voyant_core.records.verification import (
    VIOLATIONS,
    Claim,
    Label,
    Scores,
    Verdict,
    Verification,
    Violation,
)

__all__ = [
    "ROUTES",
    "SLOTS",
    "VIOLATIONS",
    "Check",
    "Claim",
    "Displayable",
    "Fact",
    "Label",
    "Message",
    "ModelCall",
    "Origin",
    "Plan",
    "Receipt",
    "Record",
    "Route",
    "Scores",
    "Slots",
    "Stage",
    "Status",
    "ToolCall",
    "Turn",
    "Verdict",
    "Verification",
    "Violation",
]
