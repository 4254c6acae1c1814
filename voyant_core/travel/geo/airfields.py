"""The airport table, and which airports serve a point."""

import functools
import math
from collections.abc import Mapping
from typing import Any

from voyant_core.travel.geo.names import fold, mentions, rows

_SIZES = ("large", "medium", "small")
_IN_TOWN_KM = 15
_NEARBY_KM = 55
_FARTHEST_KM = 120
_EARTH_RADIUS_KM = 6371

Airfield = Mapping[str, Any]


@functools.cache
def by_code() -> Mapping[str, Airfield]:
    import airportsdata

    return airportsdata.load("IATA")


@functools.cache
def metros() -> Mapping[str, Mapping[str, Any]]:
    """Metropolitan codes, such as LON, each with its `name` and `airports`."""
    import airportsdata

    return airportsdata.load_iata_macs()


def data_date() -> str:
    import airportsdata

    return f"{airportsdata.__version__[:4]}-{airportsdata.__version__[4:6]}"


@functools.cache
def _scheduled() -> dict[str, str]:
    return {c: size for size, codes in rows("airport_sizes.jsonl") for c in codes if c in by_code()}


def code_by_name(name: str) -> str | None:
    """The one large airport whose name holds this one, such as "Heathrow"."""
    words = fold(name).removesuffix(" airport")
    large = (code for code, size in _scheduled().items() if size == "large")
    codes = [code for code in large if mentions(by_code()[code]["name"], words)]
    return codes[0] if len(codes) == 1 else None


def distance_km(airfield: Airfield, latitude: float, longitude: float) -> float:
    here, there = math.radians(latitude), math.radians(airfield["lat"])
    across = math.radians(airfield["lon"] - longitude)
    cosine = math.sin(here) * math.sin(there) + math.cos(here) * math.cos(there) * math.cos(across)
    return _EARTH_RADIUS_KM * math.acos(max(-1, min(1, cosine)))


def metro_code(name: str, latitude: float, longitude: float) -> str | None:
    """The metropolitan code of the city of this name at this point, if it has one."""
    for code, metro in metros().items():
        first = next(iter(metro["airports"].values()))
        same_name = fold(metro["name"]) == fold(name).removesuffix(" city")
        if same_name and distance_km(first, latitude, longitude) < _FARTHEST_KM:
            return code
    return None


def serving(name: str, country: str, latitude: float, longitude: float) -> list[Airfield]:
    """Airports with scheduled flights: the town's own and large ones nearby, else the nearest."""
    metro = metro_code(name, latitude, longitude)
    members = metros()[metro]["airports"] if metro else ()
    in_reach, chosen = [], []
    for code, size in _scheduled().items():
        airfield = by_code()[code]
        if (km := distance_km(airfield, latitude, longitude)) > _FARTHEST_KM:
            continue
        named = fold(airfield["city"]) == fold(name)
        own = code in members or (size != "small" and (named or km <= _IN_TOWN_KM))
        at_home = airfield["country"] == country
        in_reach.append((size == "small" and km > _IN_TOWN_KM, km, code))
        if own or (size == "large" and km <= _NEARBY_KM and at_home):
            chosen.append((not own, _SIZES.index(size), km, code))
    ranked = sorted(chosen) or sorted(in_reach)[:2]
    return [by_code()[entry[-1]] for entry in ranked]
