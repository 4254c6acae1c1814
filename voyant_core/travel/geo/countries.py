"""The country table."""

import functools
from dataclasses import dataclass

from voyant_core.travel.geo.names import aliases, fold, rows

DATA_DATE = "2026-07"
PLUGS_DATE = "2017"
SCHENGEN = frozenset(
    "AT BE BG CH CZ DE DK EE ES FI FR GR HR HU IS IT LI LT LU LV MT NL NO PL PT RO SE SI SK".split()
)


@dataclass(frozen=True)
class Nation:
    code: str
    code3: str
    name: str
    other_name: str
    capital: str | None
    currencies: list[str]
    languages: list[str]
    calling_code: str | None
    plugs: list[str]
    voltage: int | None
    zones: list[str]


@functools.cache
def by_code() -> dict[str, Nation]:
    return {row["code"]: Nation(**row) for row in rows("countries.jsonl")}


@functools.cache
def by_name() -> dict[str, Nation]:
    nations = by_code()
    names = {fold(name): n for n in nations.values() for name in (n.other_name, n.name)}
    return names | {name: nations[code] for name, code in aliases("countries").items()}


def find(name: str) -> Nation | None:
    """The country with this name or ISO code."""
    key = fold(name)
    return by_name().get(key) or next(
        (n for n in by_code().values() if key.upper() in (n.code, n.code3)), None
    )


@functools.cache
def _states() -> dict[str, str]:
    return {fold(key): name for code, name in rows("us_states.jsonl") for key in (code, name)}


def us_state(name: str) -> str | None:
    """The full name of the US state with this name or postal code."""
    return _states().get(fold(name))
