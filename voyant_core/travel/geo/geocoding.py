"""Resolving a tool's place argument: the embedded table first, then Open-Meteo's geocoder."""

import asyncio

from voyant_core.tools.execution import Context
from voyant_core.tools.registry import NoData, ToolError
from voyant_core.travel.geo import places
from voyant_core.travel.geo.places import Place
from voyant_core.travel.services import open_meteo


async def resolve(context: Context, name: str, country: str | None = None) -> Place:
    """Raises NoData if there is no such place, or why the geocoder could not say."""
    if places.is_vague(name):
        raise NoData(f"'{name}' names no one place; say which city")
    if place := await asyncio.to_thread(places.find, name, country):
        return place
    failure = None
    if not context.offline:
        try:
            place = await open_meteo.geocode(context.settings, *places.split(name, country))
        except (NoData, ToolError) as error:
            failure = error
    if place:
        context.origin = "live"
        return place
    if place := places.elsewhere(name, country):
        return place
    unknown = f"no place named {name} was found" + (f" in {country}" if country else "")
    if failure:
        kind = NoData if isinstance(failure, NoData) else ToolError
        raise kind(f"{unknown} in the embedded list ({failure})")
    raise NoData(unknown)


def notes(*sentences: str | None) -> str | None:
    """The sentences that are set, as one note."""
    return " ".join(filter(None, sentences)) or None
