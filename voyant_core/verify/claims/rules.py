"""A rule that no receipt speaks of: `your plugs will work`, `no visa is required`."""

import re
from collections.abc import Iterator, Sequence

from voyant_core.verify.claims import lexicon
from voyant_core.verify.claims.features import TRUTH
from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.text import Break, Text
from voyant_core.verify.claims.topics import stems

_RULE = re.compile(
    r"\b(?:(?:will|should|won't|don't|doesn't)(?: not)? (?:work|fit)"
    r"(?! (?:well|for|in(?:to)? your))"
    r"|(?:is|are)(?: not|n't)? (?:compatible|required|allowed|permitted|prohibited|banned|"
    r"mandatory|included|free(?! (?:from|on|for|to)\b))|visa-free"
    r"|free (?:entry|admission|of charge)"
    r"|(?:(?:no|not|\w+n't) )?need(?: for)? (?:an?|any)(?: \w+)? (?:visa|permit|adapt[eo]r|"
    r"converter|licen[cs]e|vaccin\w+)|no (?:\w+ ){1,2}(?:is )?(?:needed|required))\b"
)
_OPEN = re.compile(r"\b(?:if|whether|i|check|confirm|may|might)\b|\?\s*$")
_OF_ANY_RULE = stems("work need required allowed permitted included fine just".split())


def rules(text: Text, fields: Sequence[Field]) -> Iterator[Link]:
    """Only a passage or a yes-or-no field states a rule. What follows from a value is a doubt."""
    found = [
        each
        for each in _RULE.finditer(text.folded)
        if not _OPEN.search(text.sentence(each.start()))
    ]
    spoken: set[str] = set()
    for field in fields if found else ():
        ruling = field.fact.value.lower() in TRUTH
        spoken |= (
            field.stems
            if ruling
            else stems(word.text for word in field.text.words)
            if len(field.text.words) > 2
            else set()
        )
    for each in found:
        words = text.between(*text.around(each.start(), Break.CLAUSE))
        about = stems(word for word in words if word not in lexicon.COMMON) - _OF_ANY_RULE
        if about and spoken.isdisjoint(about):
            yield Link(*each.span(), "rule", reason="no receipt states this rule")
