"""Assists that keep a thread's places straight."""

from voyant_core.agent.assists import Situation, assist
from voyant_core.records import ModelPlan, Plan, Slots
from voyant_core.tools.execution import same
from voyant_core.travel.geo import places
from voyant_core.travel.geo.names import mentions

_JOURNEYS = ("flights", "irrops")
_FULL_NAMES = {
    nickname: name
    for name, nicknames in {
        "New York": "ny|nyc|new york city|the big apple",
        "Los Angeles": "la",
        "San Francisco": "sf|san fran|frisco",
        "Washington D.C.": "dc|washington dc",
        "Las Vegas": "vegas",
        "Philadelphia": "philly",
        "Chicago": "chi-town|chitown",
        "New Orleans": "nola",
        "Mexico City": "cdmx|ciudad de mexico|ciudad de méxico",
        "Rio de Janeiro": "rio",
        "Kuala Lumpur": "kl",
        "Hong Kong": "hk",
        "Ho Chi Minh City": "hcmc|saigon",
        "Johannesburg": "joburg|jozi",
    }.items()
    for nickname in nicknames.split("|")
}


@assist("model_plan", order=7)
def city_names(written: ModelPlan, now: Situation) -> ModelPlan:
    """A nickname becomes the full name, and "Paris, Texas" a city and its country."""
    slots = dict(written.slots)
    for name in ("city", "origin", "destination"):
        if name in slots:
            place, _, region = (part.strip() for part in str(slots[name]).partition(","))
            slots[name] = _FULL_NAMES.get(place.casefold().replace(".", ""), place)
            if region and name == "city":
                slots.setdefault("country", region)
            elif region:
                slots[name] = qualified(slots[name], region)
    return written.model_copy(update={"slots": slots})


def qualified(city: str, region: str) -> str:
    """The name with its region, unless it means the same place without."""
    alone, within = places.find(city), places.find(city, region)
    agree = (
        alone and within and alone.label == within.label and places.regions(region.split(",")[0])
    )
    return city if agree else f"{city}, {region}"


@assist("plan", order=2)
def follow_place(plan: Plan, now: Situation) -> Plan:
    """ "A hotel there" and "flights there" mean one place, and a new city has a new country."""
    old, slots, message = now.memory.slots, dict(plan.slots), now.message
    new = {name: slots[name] for name in (now.stated.slots if now.stated else ()) if name in slots}
    changed = {name for name, value in new.items() if not same(value, old.get(name))}
    focus, twin = ("destination", "city") if plan.route in _JOURNEYS else ("city", "destination")
    if focus not in new and twin in changed and not same(new[twin], slots.get("origin")):
        slots[focus] = new[twin]
    if plan.route in _JOURNEYS:
        _aim(slots, new)
    if not same(slots.get("city"), old.get("city")):
        if "country" not in changed and not _named(slots.get("country"), message):
            slots.pop("country", None)
        if plan.route not in _JOURNEYS and "destination" in slots:
            slots["destination"] = slots["city"]
    elif "country" in changed and not _named(slots.get("city"), message):
        # A country that the model added by itself is the known city's, and no change of place.
        moved = _named(new["country"], message) or ("city" not in new and plan.route == "country")
        if moved:
            slots.pop("city", None)
    ordered = {name: slots[name] for name in now.config.slots if name in slots}
    return plan.model_copy(update={"slots": ordered})


def _aim(slots: Slots, new: Slots) -> None:
    """Fly to the city under discussion, unless that is where the traveller starts."""
    if "destination" not in slots and "city" in slots:
        slots["destination"] = slots["city"]
    if "origin" in slots and same(slots["origin"], slots.get("destination")):
        del slots["destination" if "origin" in new and "destination" not in new else "origin"]
    if "destination" in slots:
        slots["city"] = slots["destination"]


def _named(value: str | int | None, message: str) -> bool:
    return value is not None and str(value).casefold() in message.casefold()


@assist("tool")
def latest_place(given: dict[str, str], now: Situation) -> dict[str, str]:
    """Of the city and country that `country` is given, one may be left from another trip."""
    city, country = given.get("city"), given.get("country")
    if not (city and country) or mentions(now.message, country) == mentions(now.message, city):
        return given
    if mentions(now.message, country):
        return {"country": country}
    return given if places.find(city, country) else {"city": city}
