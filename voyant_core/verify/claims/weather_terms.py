"""The sky, as a reply states it, against a forecast's summary: `clear` is wrong for `fog`."""

import re
from collections.abc import Iterator, Sequence

from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.text import Break, Text, wordset

_KEYS = wordset("summary sky weather condition conditions")
_WET = "rain|drizzle|shower|thunder|storm|snow|sleet"
# For each kind of sky: how a reply says it, and the summaries that a careful reader would allow.
_SKIES = {
    "clear": ("clear|sunny|cloudless", "clear|sun|partly|fair"),
    "cloudy": ("cloudy|overcast", f"cloud|overcast|mainly|mostly|fog|mist|{_WET}"),
    "fog": ("foggy|misty", "fog|mist|haze"),
    "rain": (
        "rainy|raining|wet|(?<=will )rain|(?<=not )rain|(?<=n't )rain|"
        "rain(?= is (?:not |un)?(?:likely|expected))",
        _WET,
    ),
    "snow": ("snowy|snowing|(?<=will )snow|(?<=not )snow|(?<=n't )snow", "snow|sleet"),
    "storm": ("stormy|thundery", "thunder|storm"),
    "dry": ("dry", f"^(?!.*(?:{_WET}))"),
}
_SAID = re.compile(rf"\b(?:{'|'.join(f'(?P<{k}>{v[0]})' for k, v in _SKIES.items())})\b")
_SUMMARY = re.compile(rf"\b(?:clear|sun|cloud|overcast|fog|mist|{_WET})")
_STATED = re.compile(
    r"(?:\b(?:be|is|stays?|remains?|will|have|expect)|'s|n't)(?: (?:not|mostly|mainly|a))* $"
)
# As in a cell, or in `Tuesday: sunny, 21°C`.
_SET_OFF = re.compile(r"(?:.*[:(])?\W*\0(?: sk(?:y|ies))?(?:\W*| *[(·\d].*| [aw])", re.DOTALL)
_LIKELY = re.compile(r" is (not |un)?(?:likely|expected)\b")
_DENIED = re.compile(r"(?:\bnot|n't|\bno(?= $))(?: \w+){0,2} $")
# Advice, a guess, or a part of the day, of which a whole day's summary says nothing.
_NO_FORECAST = re.compile(
    r"\b(?:if|whether|unless|case|may|might|could|chance that|usually|typically|otherwise|"
    r"so that|to (?:stay|keep)|you|morning|afternoon|evening|night|rest|until|after|later)\b|"
    r"\bclear (?:that|which|from)|\?\s*$"
)


def skies(text: Text, fields: Sequence[Field]) -> Iterator[Link]:
    """Over several days, a statement holds if it holds for any of them."""
    summaries = [
        field
        for field in fields
        if _KEYS.intersection(field.words[-1:])
        and len(field.text.words) <= 4
        and _SUMMARY.search(field.text.folded)
    ]
    for found in _SAID.finditer(text.folded) if summaries else ():
        before = text.before(found.start(), Break.CLAUSE)
        sentence = re.sub(r"\d+ may\b|\bmay \d+", "", text.sentence(found.start()))
        likely = _LIKELY.match(text.folded, found.end())
        alone = text.line(found.start()).kind != "text" and _SET_OFF.fullmatch(
            f"{before}\0{text.after(found.end(), Break.CLAUSE)}"
        )
        if not (_STATED.search(before) or likely or alone) or _NO_FORECAST.search(sentence):
            continue
        denied = bool(_DENIED.search(before) or (likely and likely[1]))
        allowed = _SKIES[str(found.lastgroup)][1]
        fitting = [f for f in summaries if bool(re.search(allowed, f.text.folded)) != denied]
        if found.lastgroup == "rain" and not denied:
            wet = {field.node for field in fields if _is_wet(field)}
            fitting += [f for f in summaries if f.node in wet]
        # A partly cloudy day is fairly "not sunny".
        arguable = denied and found.lastgroup in ("clear", "cloudy", "dry")
        link = Link(*found.span(), "sky", matches=fitting, bound=not arguable)
        if fitting:
            yield link.support(fitting[0].fact, "same weather")
        elif link.bound:
            link.rivals = summaries
            yield link


def _is_wet(field: Field) -> bool:
    """A likely shower makes a day "rainy" under any summary."""
    return any(
        value.amounts and value.amounts[0] >= (50 if value.kind == "percent" else 1)
        for value in field.values
        if "rain" in value.topics
    )
