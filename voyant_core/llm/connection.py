"""One HTTP exchange with a provider, streamed or not, through the `openai` client."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

import httpx2
import openai

from voyant_core.llm import wire
from voyant_core.llm.endpoint import Endpoint
from voyant_core.llm.faults import Fault
from voyant_core.llm.request import Reply
from voyant_core.llm.streams import Stream
from voyant_core.network import proxy_for

_CONNECT_SECONDS = 3

OnText = Callable[[str], None] | None


class Connections:
    """Use one on a single event loop."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._addresses = {
            call: endpoint.address(call) for call in ("chat/completions", "responses")
        }
        # A client for each request in flight: one shared pool scans all of its connections on
        # every request, which at fifty of them costs more than the rest of the turn.
        self._idle: list[openai.AsyncOpenAI] = []
        self._tls = httpx2.create_ssl_context()
        self._proxy: str | None = None

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().close()

    async def post(self, body: dict[str, Any], seconds: float, on_text: OnText) -> Reply:
        """Raises Fault. The answer has `seconds` to come or, if streamed, to go on."""
        client = self._idle.pop() if self._idle else self._client()
        try:
            # The SDK's time-out is for each read, so a body that trickles in would outlast it.
            async with asyncio.timeout(seconds) as clock:
                response = await client.post(
                    self._addresses["responses" if "input" in body else "chat/completions"],
                    content=json.dumps(body).encode(),  # the SDK's encoder walks the schema slowly
                    cast_to=httpx2.Response,
                    stream=bool(body.get("stream")),
                )
                try:
                    if "event-stream" in response.headers.get("content-type", "").lower():
                        return await _streamed(response, on_text, clock, seconds)
                    await response.aread()
                finally:
                    await response.aclose()
        except openai.APIStatusError as error:
            response = error.response
        except (openai.APIConnectionError, httpx2.HTTPError, TimeoutError) as error:
            raise self._fault(error, seconds) from None
        finally:
            self._idle.append(client)
        return wire.read(response.status_code, response.headers, response.text)

    def _client(self) -> openai.AsyncOpenAI:
        key, azure = self.endpoint.key, self.endpoint.is_azure
        try:
            self._proxy = proxy_for(self.endpoint.url)
            http = httpx2.AsyncClient(
                verify=self._tls,
                proxy=self._proxy,
                trust_env=False,
                # On a redirect to another host, only the Authorization header is held back.
                follow_redirects=not azure,
            )
        except ImportError:
            raise Fault(
                "fatal", "a SOCKS proxy is set", advice="Run `pip install socksio`"
            ) from None
        except (ValueError, httpx2.InvalidURL) as error:
            raise Fault("fatal", f"the proxy cannot be used: {error}") from None
        return openai.AsyncOpenAI(
            base_url=self.endpoint.url,
            api_key=key or "none",
            default_headers={"api-key": key} if azure and key else None,
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=http,
        )

    def _fault(self, error: Exception, seconds: float) -> Fault:
        cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            if self._proxy:
                proxy = self._proxy.rpartition("://")[2].rpartition("@")[2]
                reason = f"no connection could be made through the proxy at {proxy}"
                return Fault(
                    "unreachable", reason, advice="Check HTTPS_PROXY, ALL_PROXY and NO_PROXY"
                )
            if "CERTIFICATE" in str(cause):
                advice = "Set SSL_CERT_FILE to your network's certificates"
                return Fault("fatal", "its certificate is not trusted", advice=advice)
            return Fault("unreachable", "no connection could be made")
        if isinstance(error, TimeoutError):
            return Fault("passing", f"no answer within {seconds:g} s (LLM_TIMEOUT)")
        return Fault("passing", "the connection broke")


async def _streamed(
    response: httpx2.Response, on_text: OnText, clock: asyncio.Timeout, seconds: float
) -> Reply:
    stream, shown = Stream(), ""
    async for event in httpx2.EventSource(response):
        stream.add(event.data)
        if "ping" not in (event.event, event.data):
            clock.reschedule(asyncio.get_running_loop().time() + seconds)
        if on_text and stream.text != shown:
            on_text(shown := stream.text)
    return wire.reply_in(stream.body())
