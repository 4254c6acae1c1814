"""Reading the pages that an official page links to, with crawlee from the `crawl` extra.

crawlee keeps the queue, the depth and the page limit. Every download goes through our own
fetcher, since crawlee's client would follow redirects unchecked.
"""

import asyncio
import uuid
from contextlib import suppress

from crawlee import ConcurrencySettings, service_locator
from crawlee.crawlers import BasicCrawler, BasicCrawlingContext
from crawlee.errors import ServiceConflictError
from crawlee.statistics import Statistics
from crawlee.storage_clients import MemoryStorageClient
from crawlee.storages import RequestQueue

from voyant_core import NoData, ToolError
from voyant_core.blocking import submit
from voyant_core.travel.net import pages
from voyant_core.travel.net.downloads import Fetcher
from voyant_core.travel.net.pages import Page
from voyant_core.travel.policies.ranking import terms

MOST_PAGES = 5
_DEPTH = 2
_SECONDS = 20
# Crawlers share one event manager, which the first to finish would close.
_one_at_a_time = asyncio.Lock()


async def linked_pages(fetcher: Fetcher, start: Page, query: str) -> list[Page]:
    """Pages on the same site, reached by links whose words or address fit the query."""
    found: list[Page] = []
    if _leads(start, query) and not await fetcher.wants_pauses(start.url):
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS):
                # On the main thread crawlee would take over Ctrl-C.
                await asyncio.wrap_future(submit(_crawl(fetcher, start, query, found)))
    return sorted(found, key=lambda page: page.url)


def _leads(page: Page, query: str) -> list[str]:
    asked = set(terms(query))
    fit = {
        url: len(asked & set(terms(f"{words} {url.split('/', 3)[-1]}")))
        for url, words in page.links.items()
    }
    return sorted(filter(fit.get, fit), key=lambda url: -fit[url])[:MOST_PAGES]


async def _crawl(fetcher: Fetcher, start: Page, query: str, found: list[Page]) -> None:
    async def visit(context: BasicCrawlingContext) -> None:
        with suppress(NoData, ToolError):
            found.append(page := await pages.read(fetcher, context.request.url))
            await context.add_requests([url for url in _leads(page, query) if url != start.url])

    storage = MemoryStorageClient()
    with suppress(ServiceConflictError):  # or parts of crawlee write to ./storage
        service_locator.set_storage_client(storage)
    async with _one_at_a_time:
        # With the shared default queue, a second crawl of one address would fetch nothing.
        queue = await RequestQueue.open(alias=uuid.uuid4().hex, storage_client=storage)
        crawler = BasicCrawler(
            request_handler=visit,
            request_manager=queue,
            storage_client=storage,
            statistics=Statistics.with_default_state(persistence_enabled=False),
            concurrency_settings=ConcurrencySettings(desired_concurrency=1, max_concurrency=1),
            max_requests_per_crawl=MOST_PAGES,
            max_crawl_depth=_DEPTH - 1,
            max_request_retries=0,
            use_session_pool=False,
            configure_logging=False,
        )
        try:
            await crawler.run(_leads(start, query))
        finally:
            await queue.drop()
