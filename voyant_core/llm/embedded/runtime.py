"""One call to the embedded model."""

import asyncio
from collections.abc import Callable

from voyant_core.llm.embedded import service
from voyant_core.llm.endpoint import Endpoint
from voyant_core.llm.provider import Provider
from voyant_core.llm.request import Reply, Request
from voyant_core.settings import Settings


async def complete(
    request: Request, settings: Settings, provider: Callable[[Endpoint], Provider]
) -> Reply:
    server = await asyncio.to_thread(service.ensure, request.model, settings)
    return await provider(Endpoint(server.url, server.key, embedded=True)).complete(request)
