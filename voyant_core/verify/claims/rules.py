"""A rule that no receipt speaks of, such as `no visa is needed`, or a conclusion none draws."""

import re
from collections.abc import Iterator, Sequence

from voyant_core.verify.claims import lexicon
from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.text import Break, Text
from voyant_core.verify.claims.topics import stems

_PAPER = r"(?:visa|permit|licen[cs]e|vaccin\w+|booking|reservation|ticket)s?"
_PERK = r"(?:entry|entrance|admission|cancellation|breakfast|parking|wi-?fi|shuttle|bags?)"
_NEED = r"(?:(?:no|not|\w+n't) )?need(?: for)? (?:an?|any)(?: \w+)?"
_IS = r"(?:is|are)(?: not|n't)?"
# A conclusion may follow from values by common knowledge, so it is only a doubt.
_STATED = re.compile(
    rf"\b(?:(?P<rule>{_IS} (?:allowed|permitted|prohibited|banned|mandatory|required|included)"
    rf"|(?:{_IS} )?(?:closed|open) (?:daily|every day|all year|(?:on )?\w+days)|visa-free"
    rf"|free (?:{_PERK}|of charge|to (?:enter|visit))|{_PERK} (?:is free|included)"
    rf"|includ(?:es|ing)(?: (?:an?|one|two|free|checked|cabin|daily))* {_PERK}"
    r"|(?:fully |non-?)refundable"
    rf"|{_NEED} (?:visa|permit|vaccin\w+)|(?:no )?{_PAPER} (?:{_IS} )?(?:needed|required))"
    r"|(?:will|should|won't|don't|doesn't)(?: not)? (?:work|fit)(?! (?:well|for|in(?:to)? your))"
    rf"|{_IS} compatible|{_NEED} (?:adapt[eo]r|converter)"
    r"|no (?:adapt[eo]r|converter) (?:is )?(?:needed|required))\b"
)
_OPEN = re.compile(r"\b(?:if|whether|i|check|confirm|may|might|ask|look for)\b|\?\s*$")
_OF_ANY_RULE = stems("work need required allowed permitted included fine just free".split())
_TYPES = re.compile(r"\b[Tt]ypes?:? ((?:(?:[,/&]| |and|or|[Tt]ype)*\b[A-O]\b)+)")
_LETTERS = re.compile(r"[A-O](?:, ?[A-O])*")


def rules(text: Text, fields: Sequence[Field]) -> Iterator[Link]:
    """Only a passage or a field of that name can state a rule."""
    yield from _lettered_types(text, fields)
    found = [f for f in _STATED.finditer(text.folded) if not _OPEN.search(text.sentence(f.start()))]
    spoken: set[str] = set()
    for field in fields if found else ():
        worded = field.prose or (len(field.text.words) > 2 and not field.listed)
        spoken |= field.stems | stems(word.text for word in field.text.words if worded)
    for each in found:
        words = text.between(*text.around(each.start(), Break.CLAUSE))
        about = stems(word for word in words if word not in lexicon.COMMON) - _OF_ANY_RULE
        # A receipt that speaks of plugs has not yet said that they fit.
        drawn = each["rule"] or stems(each[0].split()[-1:]) <= spoken
        if about and (spoken.isdisjoint(about) or not drawn):
            kind = "rule" if each["rule"] else "conclusion"
            yield Link(*each.span(), kind, reason=f"no receipt states this {kind}")


def _lettered_types(text: Text, fields: Sequence[Field]) -> Iterator[Link]:
    """`Types C and F`. Once the right ones are given, any others may be the traveller's own."""
    said = list(_TYPES.finditer(text.raw))
    known = [f for f in fields if said and "type" in f.stems and _LETTERS.fullmatch(f.fact.value)]
    for each in said if known else ():
        letters = set(re.findall(r"\b[A-O]\b", each[1]))
        if fitting := [field for field in known if letters <= set(field.fact.value)]:
            yield Link(*each.span(), "type").support(fitting[0].fact, "same types")
        elif len(said) == 1 and not re.search(r"\byour\b|n't|\bnot\b", text.sentence(each.start())):
            yield Link(*each.span(), "type").contradict(known[0].fact)
