"""A golden expectation's result, and the stage to blame for a failed turn."""

from typing import TYPE_CHECKING, Literal, get_args

from voyant_core.records.base import Record, Stage

if TYPE_CHECKING:
    from voyant_core.records.turn import Turn


Status = Literal["passed", "failed", "errored"]


class Check(Record):
    """One golden expectation on one turn. `stage` is where a miss would have begun."""

    kind: str
    status: Status
    stage: Stage
    expected: str
    actual: str


def stage_to_blame(turn: "Turn") -> Stage | None:
    stages = {check.stage for check in turn.checks if check.status != "passed"}
    if turn.verdict == "fail":
        stages.add("act" if any(r.status == "error" for r in turn.receipts) else "blend")
    if turn.verdict == "error":
        stages.add("verify")
    if turn.error_stage:
        stages.add(turn.error_stage)
    return next((stage for stage in get_args(Stage) if stage in stages), None)
