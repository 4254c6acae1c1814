"""Superlatives: is the result that a reply calls the cheapest really the cheapest?"""

import re
from collections.abc import Iterator, Sequence

from voyant_core.verify.claims.evidence import Evidence
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.text import Break, Text

# Each word's topic or kind of value, and whether it means the least (1) or the most (-1).
_WORDS = {"cheapest": ("price", 1), "warmest": ("high", -1), "hottest": ("high", -1)}
# Only the plain form: "the cheapest direct flight" ranks some of the results, not all.
_SUPERLATIVE = re.compile(
    rf"(?<=the )({'|'.join(_WORDS)})(?: (?:flight|hotel|option|offer|fare|one|day))?"
    r"(?= (?:is|from|in|on|will)\b)"
)


def superlatives(text: Text, links: Sequence[Link], evidence: Evidence) -> Iterator[Link]:
    for found in _SUPERLATIVE.finditer(text.folded):
        topic, sign = _WORDS[found[1]]
        end = text.around(found.end(), Break.CONTRAST)[1]
        named = [link for link in links if found.end() <= link.start < end and link.anchor]
        rows = [f.node for link in named for f in link.matches if f.listed]
        ranked = [e for e in evidence.by_topic[topic] if e.field.listed and e.value.amounts]
        # Results of other searches, or in other currencies, are not ranked against these.
        own = [e for e in ranked if e.field.node in rows]
        if own:
            receipt, unit = own[0].field.node.parent, own[0].value.unit
            ranked = [e for e in ranked if (e.field.node.parent, e.value.unit) == (receipt, unit)]
            best = min(ranked, key=lambda entry: sign * entry.value.amounts[0])
            link = Link(*found.span(1), "ranking")
            if any(entry.value.amounts == best.value.amounts for entry in own):
                yield link.support(best.field.fact, "no result beats it")
            else:
                yield link.contradict(best.field.fact, "another result beats it")
