"""What a thread remembers."""

from dataclasses import dataclass, replace
from typing import Self

from voyant_core.records import Message, Plan, Receipt, Slots, Turn


@dataclass(frozen=True)
class Memory:
    """All that the next turn knows. The last turn alone determines it."""

    count: int
    history: tuple[Message, ...]
    slots: Slots
    plan: Plan | None
    receipts: tuple[Receipt, ...]

    @classmethod
    def after(cls, turn: Turn | None) -> Self:
        """A turn that ended in an error leaves the thread as it found it."""
        if turn is None:
            return cls(0, (), {}, None, ())
        if turn.error:
            plan = turn.earlier_plan
            slots = plan.slots if plan else turn.slots if turn.history else {}
            return cls(turn.index, turn.history, slots, plan, turn.carried)
        said = (
            Message(role="user", content=turn.message),
            Message(role="assistant", content=turn.reply),
        )
        found = [r.model_copy(update={"age": 1}) for r in turn.receipts if r.status == "ok"]
        asked = [(receipt.tool, receipt.args) for receipt in found]
        kept = [
            receipt.model_copy(update={"age": max(receipt.age, 1) + 1})
            for receipt in turn.carried
            if (receipt.tool, receipt.args) not in asked
        ]
        plan = turn.plan
        if plan and plan.consent and turn.delivery == "withheld":  # the question was never put
            plan = plan.model_copy(update={"consent": False})
        return cls(turn.index, turn.history + said, turn.slots, plan, (*kept, *found))

    def within(self, turns: int, characters: int) -> Self:
        """The latest `turns`, or as many of them as fit into `characters` with their receipts.

        The last turn is sent whatever its size, and the latest receipts whatever their age.
        """
        kept = min(turns, len(self.history) // 2)
        latest = self.receipts[-1].age if self.receipts else 0
        while True:
            history = self.history[len(self.history) - 2 * kept :]
            receipts = tuple(
                receipt for receipt in self.receipts if turns and receipt.age <= max(kept, latest)
            )
            size = sum(len(message.content) for message in history)
            size += sum(len(f.key) + len(f.value) for r in receipts for f in r.facts)
            if size <= characters or kept <= 1:
                return replace(self, history=history, receipts=receipts)
            kept -= 1
