"""Yes-or-no fields, such as `refundable` or `has_wifi`, against what a reply says of them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.polarity import NO, YES, affirms
from voyant_core.verify.claims.text import Text, singular, wordset
from voyant_core.verify.claims.topics import key_words

TRUTH = {"true": True, "yes": True, "false": False, "no": False, "null": None}
_FILLER = wordset(
    "has is allowed welcome available included needed needs required service restaurants business "
    "good for"
)
_HEADINGS = wordset("attributes ambience amenities features result")


class Features:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._fields = fields
        self._columns: dict[str, list[Field]] = defaultdict(list)
        for field in fields:
            if field.fact.value.lower() in TRUTH and not field.given:
                self._columns[field.column].append(field)

    @cached_property
    def _passages(self) -> list[str]:
        prose = (field.text.folded for field in self._fields if field.prose)
        return [sentence for passage in prose for sentence in passage.split(". ")]

    def find(self, text: Text) -> Iterator[Link]:
        for fields in self._columns.values():
            words = [singular(word) for word in fields[0].words if word not in _FILLER]
            if not words:
                continue
            pattern = re.compile(rf"(?:\b|(?<=\bnon)){'[ -]?'.join(words)}s?\b")
            group = key_words(fields[0].name.rpartition(".")[0])[-1:]
            needed = [word for word in group if word not in _HEADINGS]
            mentions = list(_mentions(text, pattern, needed))
            spoken = bool(mentions) and any(
                pattern.search(said) and all(word in said for word in needed)
                for said in self._passages
            )
            by_answer: dict[bool | None, list[Field]] = defaultdict(list)
            for field in fields:
                by_answer[TRUTH[field.fact.value.lower()]].append(field)
            for span, answer in mentions:
                link = Link(*span, "feature", reason="the receipt leaves it unknown")
                # A passage that speaks of it may be the reply's ground; the judge can tell.
                link.bound = not spoken
                if agreeing := by_answer.get(answer):
                    link.matches = agreeing
                    yield link.support(agreeing[0].fact, "same answer")
                elif link.bound:
                    link.rivals = by_answer[not answer]
                    yield link


def _mentions(
    text: Text, pattern: re.Pattern[str], needed: list[str]
) -> Iterator[tuple[tuple[int, int], bool]]:
    """Each place that says yes or no to the feature: a phrase, or a cell under its name."""
    for found in pattern.finditer(text.folded):
        line = text.line(found.start())
        label = len(line.cells) > 1 and found.end() <= line.cells[0][1]
        if line.kind in ("header", "heading") or label:
            continue
        meant = all(word in text.sentence(found.start()) for word in needed)
        if meant and (answer := affirms(text, *found.span())) is not None:
            yield found.span(), answer
    for line in text.lines:
        for start, end in line.cells[1:] if line.kind == "row" else ():
            said = NO.match(text.folded, start, end) or YES.match(text.folded, start, end)
            if (
                said
                and pattern.search(text.label(start))
                and not pattern.search(text.folded[start:end])
            ):
                start += len(said[0]) - len(said[0].lstrip())
                yield (start, said.end()), said.re is YES
