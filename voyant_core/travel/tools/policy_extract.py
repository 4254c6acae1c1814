"""The clause of an official page that answers a question, with proof of what was read."""

import datetime as dt
import importlib.util

from voyant_core import Context, NoData, Result, tool
from voyant_core.travel.net.options import site

# Of the query's terms, a clause must hold this share.
_LEAST_SHARE = 1 / 3
_LONGEST_TITLE = 80


class Clause(Result):
    """`content_hash` is the start of the SHA-256 of the page's extracted text."""

    clause: str
    title: str | None = None
    url: str | None = None
    fetched_at: str | None = None
    content_hash: str | None = None


@tool(routes=["policy"], source="Official page", consent=True, timeout=45)
async def policy_extract(context: Context, url: str, query: str | None = None) -> Clause:
    """Read a policy from a web address that the traveller gave."""
    from voyant_core.travel.net import downloads, pages

    fetcher, query = downloads.Fetcher(context.settings), query or ""
    read = [await pages.read(fetcher, url)]
    first = read[0].answer(query)
    if query and not (first and first[0] == 1) and importlib.util.find_spec("crawlee"):
        from voyant_core.travel.net.crawler import linked_pages

        read += await linked_pages(fetcher, read[0], query)
    answers = [(answer, page) for page in read if (answer := page.answer(query))]
    if not answers and not read[0].passages:
        raise NoData("the page has no readable text; it may need JavaScript")
    if not answers or max(share for (share, _), _ in answers) < _LEAST_SHARE:
        raise NoData(f"the page says nothing about: {query or 'a policy'}")
    (_, clause), page = max(answers, key=lambda found: found[0][0])
    return Clause(
        source=site(page.url),
        clause=clause,
        title=page.title and page.title[:_LONGEST_TITLE],
        url=page.url,
        fetched_at=f"{dt.datetime.now(dt.UTC):%Y-%m-%d %H:%M} UTC",
        content_hash=page.content_hash,
    )
