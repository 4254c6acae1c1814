"""Receipts as the one list of facts that the models and the claim checker read."""

from collections.abc import Sequence
from itertools import zip_longest

from voyant_core.records import Fact, Receipt


def facts_of(receipts: Sequence[Receipt]) -> tuple[Fact, ...]:
    """Each receipt's arguments, then its facts or the reason that it has none."""
    facts: list[Fact] = []
    for receipt, following in zip_longest(receipts, receipts[1:]):
        if following and _passed_on(receipt, following):
            continue
        source = receipt.facts[0].source if receipt.facts else receipt.tool
        facts += [
            Fact(source=source, key=f"args.{k}", value=str(v)) for k, v in receipt.args.items()
        ]
        facts += receipt.facts
        if receipt.status != "ok":
            outcome = "the lookup failed: " if receipt.status == "error" else ""
            facts.append(Fact(source=source, key="no_data", value=f"{outcome}{receipt.detail}"))
    return tuple(facts)


def _passed_on(receipt: Receipt, following: Receipt) -> bool:
    """Whether the next tool, which called this one, gives the same list as its own result."""
    own, next_ones = ([f.value for f in r.facts if "[" in f.key] for r in (receipt, following))
    return bool(own) and receipt.tool != following.tool and own == next_ones
