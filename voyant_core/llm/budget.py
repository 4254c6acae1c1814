"""What live calls have cost, and the limit on it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from voyant_core.llm.request import ModelError


class OverBudget(ModelError):
    """A call that was not made, for its cost."""


class Budget:
    """`spent` and `limit` are in dollars. A call's cost is known only when it ends, so near the
    limit calls go one at a time, and the limit is passed by about one call."""

    def __init__(self, limit: float | None) -> None:
        self.limit = limit
        self.spent = 0.0
        self._unpriced: str | None = None
        self._dearest: float | None = None
        self._in_flight = 0
        self._ended = asyncio.Event()

    def pay(self, model: str, cost: float | None) -> None:
        if cost is None:
            self._unpriced = model
        else:
            self.spent += cost
            self._dearest = max(cost, self._dearest or 0)

    @asynccontextmanager
    async def room(self) -> AsyncIterator[None]:
        """Wait until one more call can be afforded. Raises OverBudget if it cannot."""
        while self.limit is not None and not self._affordable(self.limit):
            self._ended.clear()
            await self._ended.wait()
        self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            self._ended.set()

    def _affordable(self, limit: float) -> bool:
        if self._unpriced:
            raise OverBudget(
                f"The limit of ${limit:g} cannot be kept, since the cost of a call to "
                f"{self._unpriced} is unknown. Give its price in LLM_PRICES, or limit the calls.",
                fatal=True,
            )
        if round(self.spent, 9) >= limit:
            raise OverBudget(
                f"Stopped at the cost limit of ${limit:g}, with ${self.spent:.4g} spent. "
                "Run it again to go on from here.",
                fatal=True,
            )
        dearest = limit if self._dearest is None else self._dearest
        return self.spent + self._in_flight * dearest < limit
