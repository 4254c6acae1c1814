"""Finds a reply's claims, and gives the verdict of code alone."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal

from voyant_core.language.letters import fold, words_of
from voyant_core.records import Claim, Fact
from voyant_core.verify.case import Case
from voyant_core.verify.claims.absence import absences
from voyant_core.verify.claims.binding import Binder
from voyant_core.verify.claims.denials import with_denials
from voyant_core.verify.claims.evidence import Evidence
from voyant_core.verify.claims.extremes import superlatives
from voyant_core.verify.claims.features import Features
from voyant_core.verify.claims.fields import Field, read_fields
from voyant_core.verify.claims.focus import Focus
from voyant_core.verify.claims.grouping import Grouping
from voyant_core.verify.claims.hours import Hours
from voyant_core.verify.claims.identifiers import url_keys
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.names import Names
from voyant_core.verify.claims.scan import scan
from voyant_core.verify.claims.sources import CITATION, cited_sources
from voyant_core.verify.claims.support import Linker
from voyant_core.verify.claims.text import Text
from voyant_core.verify.claims.value import Value
from voyant_core.verify.claims.weather_terms import skies

# These may be advice or common knowledge ("bring two layers"), so they only warn.
_DOUBTFUL = frozenset(("number", "name", "date", "duration", "code", "absence"))
_EXAMPLE = re.compile(r"\be\.g\.|\b(?:for example|for instance|such as|like|try asking|ask me)\b")


def find_claims(case: Case) -> tuple[Claim, ...]:
    """Every checkable value in the reply, in order, each linked to the fact that decides it."""
    reader = _Reader(case)
    text = Text(case.reply)
    links = reader.read(text)
    focus = Focus(case, reader.read)
    for binder in reader.binders:
        binder.check(text, links, focus.within)
    reader.names.blame(text, links)
    ranked = superlatives(text, links, reader.linker.evidence)
    links = _apart(with_denials(text, links, reader.fields), ranked)
    links = _apart([*skies(text, reader.fields), *absences(text, case.facts)], links)
    if not case.facts:
        links = [link for link in links if link.status == "supported" or _asserted(link, text)]
    return tuple(link.claim(text) for link in links)


def code_verdict(claims: Iterable[Claim]) -> Literal["pass", "warn", "fail"]:
    """`fail` for a contradicted claim or an invented figure; `warn` for a doubtful one."""
    wrong = [claim for claim in claims if claim.status != "supported"]
    if any(claim.status == "contradicted" or claim.kind not in _DOUBTFUL for claim in wrong):
        return "fail"
    return "warn" if wrong else "pass"


def lacks_citation(case: Case, claims: Sequence[Claim]) -> bool:
    """Whether the reply reports this turn's results and names none of their sources."""
    results = {f for f in case.facts if not f.key.startswith(("args.", "no_data"))}
    reply = " ".join(words_of(case.reply))
    return (
        any(claim.fact in results for claim in claims)
        and not any(claim.kind in ("source", "url") for claim in claims)
        and not CITATION.search(fold(case.reply))
        and not any(" ".join(words_of(source)) in reply for source in {f.source for f in results})
    )


class _Reader:
    """Links any text of a case to its evidence."""

    def __init__(self, case: Case) -> None:
        self.facts = (*case.facts, *case.earlier_facts)
        self.today = case.today or _stated_today(case.facts)
        self.fields = read_fields(self.facts, self.today)
        asked = [case.question, *(m.content for m in case.history if m.role == "user")]
        asked += map(str, case.slots.values())
        said = [Fact(source="traveller", key="text", value=words) for words in asked]
        self.linker = Linker(
            Evidence([*self.fields, *_addresses(self.facts)]),
            Evidence(read_fields(said, self.today)),
            case.today,
        )
        sources = {fact.source for fact in self.facts}
        self.names = Names(self.fields, [*asked, *sources, *(m.content for m in case.history)])
        self.features, self.hours = Features(self.fields), Hours(self.fields)
        groups = dict.fromkeys(group for field in self.fields for group in field.rows)
        groupings = (Grouping(group, self.fields) for group in groups)
        self.binders = [Binder(grouping) for grouping in groupings if grouping.confusable]

    def read(self, text: Text) -> list[Link]:
        links = _apart(cited_sources(text, self.facts), self.names.known(text))
        links = _apart(self.hours.find(text), links)
        spans = [(link.start, link.end) for link in links if _hides_values(link, text)]
        values = (self.linker.link(value, text) for value in scan(text, self.today, spans))
        links = _apart([link for link in values if link], links)
        links = _apart(self.names.others(text, links), links)
        return _apart(links, self.features.find(text))


def _hides_values(link: Link, text: Text) -> bool:
    """A number inside a name is no claim of its own; a month that is a field's text still is."""
    return link.kind != "name" or len(text.between(link.start, link.end)) > 1


def _apart(first: Iterable[Link], second: Iterable[Link]) -> list[Link]:
    """All the links in text order. Of two that overlap, the one given first stays."""
    taken: set[int] = set()
    kept = []
    for link in (*first, *second):
        if taken.isdisjoint(span := range(link.start, link.end)):
            taken.update(span)
            kept.append(link)
    return sorted(kept, key=lambda link: link.start)


def _addresses(facts: Iterable[Fact]) -> list[Field]:
    """The pages that facts came from, as fields that a link in the reply can match."""
    pages = {url: fact for fact in facts if (url := fact.url)}
    return [
        Field(fact, "url", [], {}, Text(url), True, [Value(0, 0, "url", aliases=url_keys(url))])
        for url, fact in pages.items()
    ]


def _stated_today(facts: Iterable[Fact]) -> dt.date | None:
    with suppress(ValueError):
        return next((dt.date.fromisoformat(f.value) for f in facts if f.key == "today"), None)
    return None


def _asserted(link: Link, text: Text) -> bool:
    """With nothing looked up, a question, an example or a passing name claims nothing."""
    sentence = text.sentence(link.start)
    passing = link.kind in ("name", "number") and link.status == "unsupported"
    return not (passing or sentence.rstrip().endswith("?") or _EXAMPLE.search(sentence))
