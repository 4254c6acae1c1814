"""Opening hours, given as one field a weekday, against the days and times that a reply pairs."""

import re
from collections.abc import Iterator, Sequence

from voyant_core.language.dates import WEEKDAYS
from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.text import Break, Text
from voyant_core.verify.claims.times import find_times
from voyant_core.verify.claims.value import Value

_DAY = f"({'|'.join(WEEKDAYS)})s?"
_DAYS = re.compile(
    rf"\b(?:{_DAY}(?: ?(?:-|to|through|thru|until) ?{_DAY})?|(weekdays?)|(weekends?)"
    r"|(?:seven|7) days(?: a week)?|every ?day(?: of the week)?|daily)\b"
)
_SCHEDULE = re.compile(r"\b(?:open\w*|operat\w+|hours|clos\w+)\b")
_EXCEPTION = re.compile(r"\b(?:except|exception|closed|most|other)\b")
_QUALIFIED = re.compile(
    r"\b(?:except\w*|vary\w*|varie\w+|extend\w*|short\w+|longer|later|different)\b"
)
_TO = re.compile(r" ?(?:-|to|until|till|and) ?")


class Hours:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._open = {
            WEEKDAYS.index(field.words[-1]): field
            for field in fields
            if field.words[-1:] and field.words[-1] in WEEKDAYS and len(field.values) == 2
        }

    def find(self, text: Text) -> Iterator[Link]:
        for found in _DAYS.finditer(text.folded) if self._open else ():
            sentence = text.sentence(found.start())
            if _SCHEDULE.search(sentence) or re.search(r"\d", sentence):
                yield self._link(found, text)

    def _link(self, found: re.Match[str], text: Text) -> Link:
        link = Link(*found.span(), "hours", bound=False)
        days, sentence = _days(found), text.sentence(found.start())
        known = [self._open[day] for day in days if day in self._open]
        fact = (known or list(self._open.values()))[0].fact
        if len(known) < len(days) and not _EXCEPTION.search(sentence):
            link.reason = "the receipt has no hours for one of these days"
            return link
        if not _QUALIFIED.search(sentence) and (spans := _spans(text, found.start())):
            for field in known:
                if not any(_agree(span, field) for span in spans):
                    return link.contradict(field.fact, "that day has other hours")
        return link.support(fact, "same days")


def _days(found: re.Match[str]) -> list[int]:
    if found[1]:
        first = WEEKDAYS.index(found[1])
        length = (WEEKDAYS.index(found[2] or found[1]) - first) % 7 + 1
        return [(first + n) % 7 for n in range(length)]
    # People differ on which side Friday and Sunday fall.
    return [0, 1, 2, 3] if found[3] else [5] if found[4] else list(range(7))


def _spans(text: Text, at: int) -> list[list[Value]]:
    """The times of the sentence, with the two ends of a range together."""
    sentence = text.folded[slice(*text.around(at, Break.SENTENCE))]
    spans: list[list[Value]] = []
    for time in find_times(sentence, sentence):
        if spans and len(spans[-1]) == 1 and _TO.fullmatch(sentence, spans[-1][0].end, time.start):
            spans[-1].append(time)
        else:
            spans.append([time])
    return spans if any(len(span) == 2 for span in spans) else []


def _agree(span: list[Value], field: Field) -> bool:
    known = {alias for value in field.values for alias in value.aliases}
    return all(known.intersection(time.keys) for time in span)
