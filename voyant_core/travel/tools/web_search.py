"""One web search, by Tavily or Brave."""

from voyant_core import Context, Item, NoData, Result, tool
from voyant_core.travel.net.options import site
from voyant_core.travel.policies.passages import best_passage, gives_orders
from voyant_core.travel.services.search import search
from voyant_core.travel.shortlist import shortened

_MOST = 8
_LONGEST_TITLE = 80


class Hit(Item):
    """`source` is the site's name, such as `lisboa.pt`."""

    title: str | None = None
    quote: str | None = None
    source: str | None = None
    url: str | None = None


class WebResults(Result):
    results: list[Hit]


@tool(routes=["web"], source="Web search")
async def web_search(context: Context, query: str) -> WebResults:
    """Search the web for events, news and other travel questions."""
    hits = [
        Hit(
            title=link.title[:_LONGEST_TITLE] or None,
            quote=best_passage(link.snippet, query) or None,
            source=site(link.url),
            url=link.url,
        )
        for link in await search(context.settings, query)
        if not gives_orders(f"{link.title} {link.snippet}")
    ]
    if not hits:
        raise NoData("the web search found nothing")
    return WebResults(results=shortened(context, "results", hits[:_MOST]))
