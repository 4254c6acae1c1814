"""Currencies by code or common name, and the embedded exchange rates."""

import datetime as dt
import functools

from voyant_core import NoData
from voyant_core.travel.geo import countries, places
from voyant_core.travel.geo.names import aliases, fold, rows

_SYMBOLS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW"}
_MAJOR_CITY_PEOPLE = 200_000


@functools.cache
def names() -> dict[str, str]:
    """The name of each currency in use, by ISO code."""
    return dict(rows("currencies.jsonl"))


def code_of(text: str) -> str:
    """The ISO code for a code, symbol, name, country or city. Raises NoData if it is unclear."""
    key = fold(text)
    if code := _SYMBOLS.get(text.strip().upper()):
        return code
    if key.upper() in names():
        return key.upper()
    for name in (key, key.removesuffix("s")):
        if code := aliases("currencies").get(name):
            return str(code)
        codes = [c for c, full in names().items() if f" {fold(full)}".endswith(f" {name}")]
        if len(codes) > 1:
            raise NoData(f"'{text}' can mean {', '.join(codes)}; say which country's")
        if codes:
            return codes[0]
    # An unknown code, such as a retired one, must not be read as a country's or a town's.
    nation = countries.find(key) if key in ("us", "usa") else countries.by_name().get(key)
    if not nation and len(key) > 3 and (city := places.major_city(key, _MAJOR_CITY_PEOPLE)):
        nation = countries.by_code()[city.country]
    if nation and nation.currencies:
        return nation.currencies[0]
    raise NoData(f"'{text}' is not a known currency")


def embedded_rate(base: str, quote: str) -> tuple[float, dt.date]:
    """The last ECB reference rate that ships with Voyant, and its day."""
    from currency_converter import SINGLE_DAY_CURRENCY_FILE, CurrencyConverter

    table = CurrencyConverter(SINGLE_DAY_CURRENCY_FILE)
    for code in (base, quote):
        if code not in table.currencies:
            raise NoData(f"no live rate is available, and the embedded ECB rates lack {code}")
    day = table.bounds["USD"].last_date
    return float(table.convert(1, base, quote, date=day)), day
