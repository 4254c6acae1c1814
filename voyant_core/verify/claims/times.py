"""Finds clock times: `14:05`, `2:05 pm`, `5-9 p.m.`, `noon`."""

import re
from collections.abc import Iterator

from voyant_core.verify.claims.value import Value

_HALF = r" ?([ap])(?:m\b|\.m\b\.?)"
_TIME = re.compile(
    r"(?<![\d:$€£])(?<!\d[.,])(?<!utc[+-])(?<!gmt[+-])(?:"
    rf"(\d\d?)(?:[:.](\d\d))?{_HALF}"
    r"|(\d\d?):(\d\d?)(?::\d\d(?:\.\d+)?(?:z|[+-]\d\d:\d\d)?)?(?!\d)"
    r"|(\d\d?)(?= ?o'clock| ?(?:-|to) ?\d\d?(?::\d\d)? ?[ap]\.?m\b))"
    r"|\b(noon|midday|midnight)\b"
    r"|(?:(下午|午後|晚上|오후)|上午|午前|早上|오전)? ?(?<![\d:.])(\d\d?)(?:\.(\d\d))?"
    r"(?: ?uhr\b|(?:点|時(?!間)|时|시(?!간)) ?(?:(\d\d?)(?:分|분)?|(半))?)",
    re.ASCII,
)


def find_times(text: str, raw: str) -> Iterator[Value]:
    """Each time, keyed by its minutes after midnight. A bare `2:05` may be in either half."""
    for found in _TIME.finditer(text):
        if found[9]:
            yield from _by_the_hour(found)
            continue
        written = found[1] or found[4] or found[6] or ("0" if found[7] == "midnight" else "12")
        hour, minute = int(written), int(found[2] or found[5] or 0)
        if hour > 24 or minute > 59:
            continue
        if found[3] and hour <= 12:
            hours = [hour % 12 + (12 if found[3] == "p" else 0)]
        elif 1 <= hour <= 12 and written[0] != "0" and not found[7]:
            hours = [hour, (hour + 12) % 24]
        else:
            hours = [hour % 24]
        keys = tuple(f"time {hour * 60 + minute}" for hour in hours)
        yield Value(*found.span(), "time", keys=keys, aliases=keys[:1])


def _by_the_hour(found: re.Match[str]) -> Iterator[Value]:
    """`14 Uhr`, `下午2点30分`."""
    hour, minute = int(found[9]), int(found[10] or found[11] or 30 * bool(found[12]))
    hour += 12 * bool(found[8] and hour < 12)
    if hour <= 24 and minute < 60:
        keys = (f"time {hour % 24 * 60 + minute}",)
        yield Value(
            found.end() - len(found[0].lstrip()), found.end(), "time", keys=keys, aliases=keys
        )
