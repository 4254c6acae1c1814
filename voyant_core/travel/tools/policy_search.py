"""Quotes from policy documents, out of Vectara or the embedded index."""

import asyncio
from contextlib import suppress

from voyant_core import Context, Item, NoData, Result, ToolError, tool
from voyant_core.errors import InputError
from voyant_core.travel.policies.documents import Topic
from voyant_core.travel.services import vectara
from voyant_core.travel.shortlist import shortened

_MOST = 4


class Quote(Item):
    """`source` is the document's title, and `section` the quote's place in it."""

    quote: str
    section: str | None = None
    data_date: str | None = None
    source: str | None = None
    url: str | None = None


class Policies(Result):
    quotes: list[Quote]
    note: str | None = None


@tool(routes=["policy", "irrops"], source="Policy index", offline=True)
async def policy_search(context: Context, query: str, topic: Topic | None = None) -> Policies:
    """Look up rules: visas, baggage, passenger rights, airline and hotel policies."""
    settings = context.settings
    if (
        not context.offline
        and vectara.SERVICE.configured(settings)
        and vectara.corpora(settings, topic)
    ):
        with suppress(NoData, ToolError):
            if found := await vectara.search(settings, query, topic, _MOST):
                context.origin = "live"
                quotes = [Quote.model_validate(quote) for quote in found]
                return Policies(source="Vectara", quotes=shortened(context, "quotes", quotes))
    if quotes := await asyncio.to_thread(_embedded, context, query, topic):
        return Policies(quotes=shortened(context, "quotes", quotes))
    raise NoData("no indexed policy covers this; check the official site")


def _embedded(context: Context, query: str, topic: Topic | None) -> list[Quote]:
    from voyant_core.travel.policies import library
    from voyant_core.travel.policies.search import search

    try:
        # A user's own documents would outdate the golden recordings.
        entries = ([] if context.offline else library.added(context.settings)) + library.starter()
    except InputError as error:
        raise ToolError(str(error)) from error
    # The planner's query may have lost the place or the subject that the traveller named.
    message = context.messages[-1] if context.messages else ""
    hits = search(entries, query, topic, _MOST, message)
    hits = hits or search(entries, f"{query}. {message}", None, _MOST)
    return [
        Quote(
            quote=hit.passage.text,
            section=hit.passage.section,
            data_date=hit.document.date,
            source=hit.document.title,
            url=hit.document.url,
        )
        for hit in hits
    ]
