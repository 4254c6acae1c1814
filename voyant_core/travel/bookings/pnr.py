"""Finding the reference and the flights in a GDS display or a confirmation e-mail.

Names, ticket numbers and payment details are never read.
"""

import datetime as dt
import re
from itertools import pairwise
from typing import Any

from voyant_core.travel.bookings import fields

_REFERENCE = re.compile(
    r"\b(?:pnr|locator|rloc|reference|ref|confirmation|booking|reservation)"
    r"(?:\W+(?:code|number|no|is))*\W+(?=([a-z0-9]{5,8})\b)",
    re.IGNORECASE,
)
_GDS_HEADER = re.compile(
    r"(?i:^\s*RP/.*\s([A-Z0-9]{6})\s*$)|^\s*([A-Z0-9]{6})(?:/\w.*)?\s*$", re.MULTILINE
)
_FLIGHT = re.compile(
    r"(?<![\w:/-])([a-z]{2}|[a-z]\d|\d[a-z])( {0,3})(\d{1,4})[a-z]?(?![\w:]|[./-]\d)", re.IGNORECASE
)
_NOT_FLIGHTS = re.compile(r"(A3[1-8]\d|B7[0-8]7|E[CU] ?261)", re.IGNORECASE)
_WORDS = {"am", "pm", "on", "at", "to", "in", "is", "of", "no", "by", "or", "my"}
_CALLED_A_FLIGHT = re.compile(r"flight\W*(?:(?:number|no)\W*)?$", re.IGNORECASE)
_GDS_DATE_FOLLOWS = re.compile(r" +(?:[a-z] +)?\d\d[a-z]{3}", re.IGNORECASE)


def reference(text: str) -> str | None:
    for match in _REFERENCE.finditer(text):
        code = match[1]
        # A word of letters alone is a code only in capitals, and at a code's length.
        likely = not code.isalpha() or (code.isupper() and len(code) == 6 and code != "NUMBER")
        if likely and not _CALLED_A_FLIGHT.search(text[: match.end()]):
            return code.upper()
    header = _GDS_HEADER.search(text)
    code = header and (header[1] or header[2])
    return code.upper() if header and code and (header[1] or not _FLIGHT.fullmatch(code)) else None


def segments(text: str, today: dt.date) -> list[dict[str, Any]]:
    """Each flight, named like the fields of a booking segment. What is unclear is left out."""
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    locator = reference(text)
    flights = [m for m in _FLIGHT.finditer(text) if _is_flight(m) and m[0].upper() != locator]
    found: dict[tuple[str, Any], dict[str, Any]] = {}
    for match, (start, end) in zip(flights, _spans(text, flights), strict=True):
        before, after = text[start : match.start()], text[match.end() : end]
        segment = fields.read(f"{before}\n{after}", today)
        if "origin" in segment or _CALLED_A_FLIGHT.search(before):
            number = f"{match[1].upper()}{int(match[3])}"
            # A later mention, as in "LH400 was cancelled", adds to the flight's first one.
            known = (key for key in found if key[0] == number and "date" not in segment)
            key = next(known, (number, segment.get("date")))
            found[key] = {"flight": number} | segment | found.get(key, {})
            if segment.get("status") in ("cancelled", "delayed"):
                found[key]["status"] = segment["status"]
    return list(found.values())


def _is_flight(match: re.Match[str]) -> bool:
    before, after = match.string[: match.start()], match.string[match.end() :]
    if _NOT_FLIGHTS.fullmatch(match[0]) or fields.ends_with_gds_route(before):
        return False
    if _GDS_DATE_FOLLOWS.match(after):
        return True
    if match[2] and (not match[1].isupper() or match[1].lower() in _WORDS):
        return bool(_CALLED_A_FLIGHT.search(before)) and match[1].lower() not in _WORDS
    return len(match[3]) > 1 or bool(_CALLED_A_FLIGHT.search(before))


def _spans(text: str, flights: list[re.Match[str]]) -> list[tuple[int, int]]:
    """The part of the text about each flight: its paragraph, else from its line to the next's."""
    if not flights:
        return []
    cuts = []
    for left, right in pairwise(flights):
        breaks = (text.rfind(gap, left.end(), right.start()) for gap in ("\n\n", "\n", ". ", ", "))
        cuts.append(next((at for at in breaks if at >= 0), right.start()))
    first = flights[0]
    line = text.rfind("\n", 0, first.start()) + 1
    alone = "origin" in fields.route(text[line : cuts[0] if cuts else None])
    paragraph = max(0, text.rfind("\n\n", 0, first.start()))
    dated = fields.has_date(text[line : cuts[0] if cuts else None])
    return list(pairwise([line if alone and dated else paragraph, *cuts, len(text)]))
