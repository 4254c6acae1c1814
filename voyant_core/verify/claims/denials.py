"""A denied value: `it will not be 21 °C` is wrong if it will be, and no claim if it will not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.names import identifies
from voyant_core.verify.claims.text import Break, Text

# Only words that leave the value itself as the thing denied: not "will not exceed 21 °C".
_DENIED = re.compile(
    r"(?:\bnot|n't) +(?:(?:expected|forecast|predicted|likely|going|set|due|scheduled) +to +)?"
    r"(?:(?:be|have|see|get|use|cost|reach|hit|leave|depart|arrive|land|equal|a|an|the|at|of|"
    r"about|around|high|low|rated|priced|approximately) +){0,5}$"
)
_CONDITIONAL = re.compile(r"\b(?:if|unless|whether|why)\b|\?\s*$")


def with_denials(text: Text, links: Sequence[Link], fields: Sequence[Field]) -> Iterator[Link]:
    values: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for field in fields:
        values[tuple(field.words)].add(field.fact.value)

    def one_of_many(field: Field) -> bool:
        return field.listed and (identifies(field) or len(values[tuple(field.words)]) > 1)

    for link in links:
        denied = link.kind not in ("feature", "hours", "source", "date", "sky") and _DENIED.search(
            text.before(link.start, Break.CLAUSE)
        )
        if not denied or _CONDITIONAL.search(text.sentence(link.start)):
            yield link
        elif link.status == "supported" and link.fact:
            # A passage may hold the same denial, and a list may hold other results.
            stated = [f for f in link.matches if not f.prose and not f.given]
            if stated and not (link.kind == "name" and any(map(one_of_many, stated))):
                link.contradict(link.fact, "the reply denies it")
            yield link
        elif link.status == "unsupported" and link.kind != "name":
            yield link
