"""Currency conversion, at Frankfurter's rates or the embedded ones."""

import datetime as dt
import math
from contextlib import suppress

from voyant_core import Context, NoData, Result, ToolError, tool
from voyant_core.travel.geo import money
from voyant_core.travel.services import frankfurter


class Conversion(Result):
    """`amount` of `base` is worth `converted` of `quote`."""

    amount: float | None = None
    base: str | None = None
    converted: float | None = None
    quote: str | None = None
    rate: float | None = None
    rate_date: dt.date | None = None
    note: str | None = None


@tool(routes=["currency"], source="ECB", offline=True)
async def currency(context: Context, base: str, quote: str, amount: float = 1) -> Conversion:
    """Convert an amount from the base currency to the quote currency."""
    if not 0 <= amount < math.inf:
        raise ToolError("the amount must be a number, and not below 0")
    base, quote = money.code_of(base), money.code_of(quote)
    source, rate, day = await _rate(context, base, quote)
    converted = amount * rate
    return Conversion(
        source=source,
        amount=amount,
        base=base,
        converted=round(converted, 2) if converted >= 1 else float(f"{converted:.3g}"),
        quote=quote,
        rate=float(f"{rate:.6g}"),
        rate_date=day,
    )


async def _rate(context: Context, base: str, quote: str) -> tuple[str, float, dt.date | None]:
    if base == quote:
        return "Voyant", 1, None
    if not context.offline:
        with suppress(NoData, ToolError):
            rate, day = await frankfurter.rate(context.settings, base, quote)
            context.origin = "live"
            return frankfurter.SERVICE.name, rate, day
    return "ECB", *money.embedded_rate(base, quote)
