"""Finding the passages that answer a question, and none when nothing does."""

import re
from collections.abc import Sequence

from voyant_core.travel.geo import countries, places
from voyant_core.travel.geo.names import aliases, fold
from voyant_core.travel.policies.documents import Document, Topic
from voyant_core.travel.policies.library import Entry
from voyant_core.travel.policies.ranking import bm25, terms

# A passage is kept from this share of the best score.
_CLOSE_TO_BEST = 0.7
_CITY_PEOPLE = {True: 100_000, False: 1_000_000}  # by whether its name has a capital letter
_NATIONALITY = re.compile(r"(citizen|national|passport|resident|tourist|travell?er)s?")
_REGIONS = {"eu": "FR", "europe": "FR", "schengen": "FR"}  # any member stands for them


def search(
    entries: Sequence[Entry], query: str, topic: Topic | None, limit: int, message: str = ""
) -> list[Entry]:
    """The relevant entries, the best first. `message` gives the place if `query` names none."""
    asked = set(terms(query))
    wider = asked | _kinds(asked)
    found = _search(entries, query, asked, topic, message)
    return (found or (wider != asked and _search(entries, query, wider, topic, message)) or [])[
        :limit
    ]


def _kinds(asked: set[str]) -> set[str]:
    """The general words for things that are to go on a flight: sunscreen is a liquid."""
    if not asked & set(terms("baggage cabin flight airport security board tsa pack")):
        return set()
    kinds = aliases("kinds").items()
    return {terms(kind)[0] for kind, things in kinds if asked & set(terms(things))}


def _search(
    entries: Sequence[Entry], query: str, asked: set[str], topic: Topic | None, message: str
) -> list[Entry]:
    named, place_terms = _places(query)
    named = named or _places(message)[0]
    if not topic and "hotel" in asked and not asked & {"flight", "airlin"}:
        topic = "hotels"

    def relevant(entry: Entry) -> bool:
        document = entry.document
        if (topic and document.topic not in (topic, None)) or not _covers(document, named):
            return False
        if document.keywords:
            return any(set(terms(phrase)) <= asked for phrase in document.keywords)
        needed = asked - place_terms if document.countries else asked
        held = sum(term in entry.counts for term in needed)
        return held > len(needed) / 2 or (held >= 3 and held >= len(needed) / 3)

    scores = bm25(asked, [entry.counts for entry in entries])
    hits = [(s, entry) for s, entry in zip(scores, entries, strict=True) if s and relevant(entry)]
    hits.sort(key=lambda hit: -hit[0])
    close = {e.passage.text: e for score, e in hits if score >= hits[0][0] * _CLOSE_TO_BEST}
    return list(close.values())


def _covers(document: Document, named: set[str]) -> bool:
    scope = set(document.countries)
    if "Schengen" in scope:
        scope |= countries.SCHENGEN
    return not scope or not named or "any" in scope or bool(scope & named)


def _places(query: str) -> tuple[set[str], set[str]]:
    """The countries that the question is about, and the terms that name places."""
    words = re.findall(r"[^\W\d_]+", query.replace("U.S.", "US"))
    codes, used, start = set(), set(), 0
    while start < len(words):
        size = 1
        for length in (3, 2, 1):
            phrase = words[start : start + length]
            if len(phrase) == length and (code := _country_of(" ".join(phrase))):
                size = length
                used |= set(terms(" ".join(phrase)))
                after = " ".join(words[start + size : start + size + 1]).lower()
                if not _NATIONALITY.fullmatch(after) or fold(phrase[0]) == "schengen":
                    codes.add(code)
                break
        start += size
    return codes, used


def _country_of(phrase: str) -> str | None:
    key = fold(phrase)
    if phrase == "US" or key == "usa" or phrase.lower() == "the us":
        return "US"
    if nation := countries.by_name().get(key):
        return nation.code
    if key in _REGIONS or len(key) <= 3:
        return _REGIONS.get(key)
    city = places.major_city(key, _CITY_PEOPLE[phrase[0].isupper()])
    return city.country if city and fold(city.name).startswith(key) else None
