"""Holding a price to a limit that may be in another currency."""

import functools
from dataclasses import dataclass

from voyant_core.travel.geo import money


@dataclass(frozen=True)
class Budget:
    """With no `currency`, the limit is in that of each price. With no `limit`, all prices fit."""

    limit: float | None
    currency: str | None

    def allows(self, price: float, currency: str) -> bool:
        if not self.limit:
            return True
        return price * _rate(currency, self.currency or currency) <= self.limit

    def __str__(self) -> str:
        return f"{self.limit:g} {self.currency or ''}".strip()


@functools.lru_cache(64)
def _rate(base: str, quote: str) -> float:
    code = base if base == quote else money.code_of(quote)
    return 1 if base == code else money.embedded_rate(base, code)[0]
