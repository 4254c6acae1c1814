"""A claim while it is being worked out."""

from dataclasses import dataclass, field
from typing import Literal

from voyant_core.records import Claim, Fact
from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.text import Text
from voyant_core.verify.claims.value import Value


@dataclass(eq=False, slots=True)
class Link:
    """`matches` are the fields that agree with the text, and `rivals` those that it should have.

    An `anchor` says which result its sentence is about. A link that is not `bound` may come
    from any result, as the end of a range does. `own` is the field that its own record holds in
    its place, if that disagrees. It was `said` if the traveller gave it too.
    """

    start: int
    end: int
    kind: str
    status: Literal["supported", "contradicted", "unsupported"] = "unsupported"
    fact: Fact | None = None
    reason: str = "no receipt has it"
    matches: list[Field] = field(default_factory=list)
    rivals: list[Field] = field(default_factory=list)
    anchor: bool = False
    bound: bool = True
    said: bool = False
    value: Value | None = None
    own: Field | None = None

    def support(self, fact: Fact | None, reason: str) -> "Link":
        self.status, self.fact, self.reason = "supported", fact, reason
        return self

    def contradict(self, fact: Fact, reason: str = "the receipt says otherwise") -> "Link":
        self.status, self.fact, self.reason = "contradicted", fact, reason
        return self

    def claim(self, text: Text) -> Claim:
        start, end = text.in_original(self.start, self.end)
        said = text.original[start:end]
        if said.count("(") > said.count(")") and text.original.startswith(")", end):
            end += 1
        return Claim(
            text=text.original[start:end],
            start=start,
            end=end,
            kind=self.kind,
            status=self.status,
            fact=self.fact,
            reason=self.reason,
        )
