"""Finds values that are looked up, not measured: links, phone numbers, flight and airport codes."""

import re
from collections.abc import Iterator

from voyant_core.verify.claims.text import wordset
from voyant_core.verify.claims.units import CODES
from voyant_core.verify.claims.value import Value

_URL = re.compile(
    r"(?:https?://|\bwww\.)[^\s<>\"\])\0。|]+"
    r"|(?<![\w.@-])(?:[a-z0-9-]{2,40}\.){1,3}(?:com|org|net|gov|eu|io|int)\b(?:[./][\w/.-]+)?"
)
_PHONE = re.compile(
    r"(?<![\w.,$€£-])(?:\+ ?)?\(?\d{1,5}\)?(?:[ -]\(?\d{1,8}\)?){1,6}(?![\w%°])", re.ASCII
)
_FLIGHT = re.compile(
    r"\b(?:[A-Z]{3}(?=\d{3})|[A-Z]{2} ?|[A-Z]\d ?(?=\d{3})|\d[A-Z] ?(?=\d{3}))\d{1,4}\b(?![.:,]\d)",
    re.ASCII,
)
_THREE_CAPITALS = re.compile(r"\b[A-Z]{3}\b", re.ASCII)
_NOT_AIRLINES = wordset("am pm uv us eu uk id ec no at to on in of")
_NOT_AIRPORTS = CODES | wordset(
    "usa uae utc gmt cet est pst edt pdt bst jst spf atm sim faq api url tsa eta vat gps usb bbq "
    "ecb dot faa not and the for you yes all any may pdf vip diy ipa blt app fyi tip day max min"
)


def url_keys(url: str) -> tuple[str, ...]:
    """The address with no scheme or `www`, then each shorter path down to the site."""
    parts = re.sub(r"^(https?://)?(www\.)?", "", url.lower()).rstrip("/").split("/")[:12]
    paths = ["/".join(parts[:n]) for n in range(len(parts), 0, -1)]
    paths += [paths[0].split("?")[0].split("#")[0], parts[0].partition(".")[2]]
    return tuple(f"url {path}" for path in paths)


def find_urls(text: str, raw: str) -> Iterator[Value]:
    for found in _URL.finditer(text):
        end = found.start() + len(found[0].rstrip(".,;:!?'"))
        keys = url_keys(text[found.start() : end])
        yield Value(found.start(), end, "url", keys=keys[:1], aliases=keys)


def find_phones(text: str, raw: str) -> Iterator[Value]:
    """Phone numbers, which match with or without their country code."""
    for found in _PHONE.finditer(text):
        digits = re.sub(r"\D", "", found[0])
        grouped = re.fullmatch(r"\d{1,3}( \d{3})+|\d+ ?- ?\d+", found[0])
        if 8 <= len(digits) <= 15 and not (grouped and len(digits) < 10):
            keys = tuple(f"phone {digits[n:]}" for n in range(4) if len(digits) - n >= 8)
            short = keys if found[0][0] in "+0" else keys[:1]
            yield Value(*found.span(), "phone", keys=short, aliases=keys)


def find_codes(text: str, raw: str) -> Iterator[Value]:
    """Flight numbers, and codes of three capitals."""
    for found in _FLIGHT.finditer(raw):
        code = text[slice(*found.span())].replace(" ", "")
        airline = code[: 3 if code[:3].isalpha() else 2]
        if "\0" not in code and airline not in _NOT_AIRLINES | CODES and len(code) > 3:
            keys = (f"flight {airline}{int(code[len(airline) :])}",)
            yield Value(*found.span(), "flight", keys=keys, aliases=keys)
    for found in _THREE_CAPITALS.finditer(raw):
        code = text[slice(*found.span())]
        if code.isalpha() and code not in _NOT_AIRPORTS:
            yield Value(*found.span(), "code", keys=(f"code {code}",), aliases=(f"code {code}",))
