"""From a name as a traveller gives it to one place, with the choice made in the open."""

import functools
import gzip
from dataclasses import dataclass, replace

from voyant_core.travel.geo import airfields, countries
from voyant_core.travel.geo.names import DATA, aliases, fold

# A town that only goes by the name in another language counts for this share of its people.
_OTHER_NAME_WEIGHT = 0.2
# A namesake is worth a mention from this share of the chosen town's population.
_NAMESAKE_SHARE = 0.25
_WELL_KNOWN_PEOPLE = 200_000
UNUSED = "was not used"
_VAGUE = {"", "africa", "asia", "europe", "oceania", "caribbean", "airport", "city", "home", "here"}


@dataclass(frozen=True)
class Place:
    """`country` is an ISO code. `airport` is set when the traveller gave an airport's code."""

    name: str
    country: str
    state: str
    latitude: float
    longitude: float
    zone: str
    population: int = 0
    airport: str | None = None
    note: str | None = None

    @property
    def label(self) -> str:
        nation = countries.by_code().get(self.country)
        parts = (self.name, self.state, nation.name if nation else self.country)
        return ", ".join(dict.fromkeys(filter(None, parts)))

    @property
    def radius_km(self) -> int:
        """How far to look for sights and hotels: farther on an island or around an airport."""
        return 8 if self.population else 25

    def airports(self) -> list[airfields.Airfield]:
        if self.airport:
            return [airfields.by_code()[self.airport]]
        return airfields.serving(self.name, self.country, self.latitude, self.longitude)

    def km_to(self, airfield: airfields.Airfield) -> int | None:
        """None for an airport or an island, which has no centre to measure from."""
        km = airfields.distance_km(airfield, self.latitude, self.longitude)
        return round(km) if self.population else None

    def flight_code(self) -> str | None:
        """The code to search flights by: the given airport, the city's code or its main airport."""
        code = self.airport or airfields.metro_code(self.name, self.latitude, self.longitude)
        return code or next((str(airfield["iata"]) for airfield in self.airports()), None)


@functools.cache
def _towns() -> dict[str, list[Place]]:
    """Towns by each of their folded names, the largest first."""
    index: dict[str, list[Place]] = {}
    for line in gzip.decompress((DATA / "cities.tsv.gz").read_bytes()).decode().split("\n"):
        name, country, state, latitude, longitude, zone, people, keys = line.split("\t")
        town = Place(name, country, state, float(latitude), float(longitude), zone, int(people))
        for key in keys.split("|"):
            index.setdefault(key, []).append(town)
    return index


def split(name: str, country: str | None) -> tuple[str, str | None]:
    """A bare name and its qualifier. "Paris, Texas" has its own, which wins over `country`."""
    bare, *qualifiers = (part.strip(" )") for part in name.replace("(", ",").split(","))
    return bare, next((part for part in qualifiers if regions(part)), country)


def unknown_region(name: str, country: str | None) -> str | None:
    """A region beside the name that the embedded tables do not know, such as an English county."""
    _, *qualifiers = (part.strip(" )") for part in name.replace("(", ",").split(","))
    given = [part for part in (*qualifiers, *(country or "").split(",")) if not is_vague(part)]
    return next((part.strip() for part in given if not regions(part)), None)


def regions(qualifier: str) -> list[tuple[str, str]]:
    """Each (country code, US state or "") that a qualifier such as "CA" or "Georgia" can mean."""
    nation, state = countries.find(qualifier), countries.us_state(qualifier)
    code = nation.code if nation else aliases("provinces").get(fold(qualifier))
    return [*([("US", state)] if state else []), *([(code, "")] if code else [])]


def within(place: Place, qualifier: str | None) -> bool:
    """Whether `place` fits the qualifier. One that names no known region rules nothing out."""
    meant = regions(qualifier) if qualifier else []
    return not meant or any(place.country == c and s in ("", place.state) for c, s in meant)


def is_vague(name: str) -> bool:
    """Whether `name` means no one place, though some small town goes by it."""
    return fold(split(name, None)[0]) in _VAGUE


def find(name: str, country: str | None = None) -> Place | None:
    """The town, island or airport meant. A country stands for its capital."""
    bare, qualifier = split(name, country)
    if is_vague(bare):
        return None
    for reading in (
        _alias,
        _area,
        _capital,
        _state,
        _code_in_capitals,
        _town,
        _code,
        _named_airport,
    ):
        if (place := reading(bare, qualifier)) and within(place, qualifier):
            return place
    words = bare.split()
    for cut in range(1, len(words)):  # "Limerick Ireland", "Las Vegas NV"
        if regions(rest := " ".join(words[cut:])):
            return find(" ".join(words[:cut]), rest)
    return None


def elsewhere(name: str, country: str | None) -> Place | None:
    """A well-known city of this name outside `country`, which may be left from an earlier turn."""
    bare, qualifier = split(name, country)
    place = find(bare) if qualifier and qualifier == country else None
    if place is None or 0 < place.population < _WELL_KNOWN_PEOPLE:
        return None
    return replace(place, note=f"No {bare} was found in {qualifier}; this is {place.label}.")


def named(name: str) -> list[Place]:
    """The towns of exactly this name, the largest first."""
    return [town for town in _towns().get(fold(name), ()) if fold(town.name) == fold(name)]


def major_city(name: str, people: int) -> Place | None:
    """The city of this name, if it has at least so many people."""
    place = _alias(name, None) or _area(name, None) or _town(name, None)
    return place if place and not 0 < place.population < people else None


def _town(name: str, qualifier: str | None) -> Place | None:
    key = fold(name)
    towns = [town for town in _towns().get(key, ()) if within(town, qualifier)]
    if not towns:
        return None
    named = [t for t in towns if fold(t.name) == key and t.population >= _WELL_KNOWN_PEOPLE]
    best = max(
        named or towns, key=lambda t: t.population * (fold(t.name) == key or _OTHER_NAME_WEIGHT)
    )
    return _with_namesakes(best, key, qualifier)


def _with_namesakes(place: Place, key: str, qualifier: str | None) -> Place:
    namesakes = (
        town.label
        for town in _towns().get(key, ())
        if fold(town.name) == key
        and town.label != place.label
        and within(town, qualifier)
        and town.population >= place.population * _NAMESAKE_SHARE
    )
    other = next(namesakes, None)
    return replace(place, note=f"Not the one in {other.partition(', ')[2]}.") if other else place


def _alias(name: str, qualifier: str | None) -> Place | None:
    meant = aliases("cities").get(fold(name))
    place = _town(*meant) if meant else None
    return place and _with_namesakes(replace(place, note=None), fold(name), qualifier)


def _area(name: str, _qualifier: str | None) -> Place | None:
    code = aliases("areas").get(fold(name))
    return _at(airfields.by_code()[code], fold(name).title()) if code else None


def _capital(name: str, _qualifier: str | None) -> Place | None:
    key = fold(name)
    nation = countries.find(key) if key in ("us", "usa") else countries.by_name().get(key)
    if not nation or not nation.capital:
        return None
    place = _town(nation.capital.split(",")[0], nation.code)
    if place is None or fold(place.name) == key:
        return place
    but = " (not the US state)" if countries.us_state(nation.name) else ""
    return replace(place, note=f"{nation.name}{but} is a country; this is for its capital.")


def _state(name: str, _qualifier: str | None) -> Place | None:
    state = countries.us_state(name)
    if not state or fold(state) != fold(name):
        return None
    towns = (town for named in _towns().values() for town in named if town.state == state)
    largest = max(towns, key=lambda town: town.population)
    return replace(largest, note=f"{state} is a US state; this is for its largest city.")


def _code_in_capitals(name: str, qualifier: str | None) -> Place | None:
    return _code(name, qualifier) if name.isupper() else None


def _code(name: str, _qualifier: str | None) -> Place | None:
    code = name.upper()
    if airfield := airfields.by_code().get(code):
        return replace(_at(airfield, airfield["city"] or airfield["name"]), airport=code)
    metro = airfields.metros().get(code)
    place = _town(metro["name"], metro["country"]) if metro else None
    return place and replace(place, note=None)


def _named_airport(name: str, _qualifier: str | None) -> Place | None:
    code = airfields.code_by_name(name)
    return _code(code, None) if code else None


def _at(airfield: airfields.Airfield, name: str) -> Place:
    state = airfield["subd"] if airfield["country"] == "US" else ""
    return Place(name, airfield["country"], state, airfield["lat"], airfield["lon"], airfield["tz"])
