import datetime as dt

import pytest
from support.model_server import plan

from voyant_core import Assistant

pytestmark = pytest.mark.usefixtures("compact")
TODAY = dt.date(2026, 5, 4)
ROME = {"city": "Rome", "country": "Italy", "date": "2026-05-05"}


@pytest.mark.parametrize(
    ("old", "said", "route", "message", "slots"),
    [
        (ROME, {}, "weather", "and on Friday?", ROME | {"date": "2026-05-08"}),
        (ROME, {"city": "there"}, "hotels", "a hotel there", ROME),
        (ROME, {"city": "Nice"}, "weather", "and Nice?", {"city": "Nice", "date": "2026-05-05"}),
        (ROME, {"country": "Peru"}, "country", "Peru?", {"country": "Peru", "date": "2026-05-05"}),
        (ROME, {}, "flights", "flights there", ROME | {"destination": "Rome"}),
        (ROME, {"origin": "Rome"}, "flights", "leave from there", ROME | {"origin": "Rome"}),
        (
            {},
            {"destination": "NYC"},
            "flights",
            "to NYC",
            {"city": "New York", "destination": "New York"},
        ),
        (
            {},
            {"city": "Paris, Texas"},
            "weather",
            "Paris, Texas",
            {"city": "Paris", "country": "Texas"},
        ),
        ({"travellers": 2}, {"travellers": 1}, "hotels", "a hotel", {"travellers": 2}),
        ({"travellers": 2}, {"travellers": 1}, "hotels", "just me now", {"travellers": 1}),
        ({}, {"travellers": 3}, "hotels", "a three-star hotel", {}),
        ({}, {"date": "2026-12-25"}, "weather", "at Christmas", {"date": "2026-12-25"}),
        ({}, {"date": "2026-05-09"}, "weather", "on Friday", {"date": "2026-05-08"}),
        ({}, {"date": "2026-05-04"}, "weather", "any rain?", {}),
    ],
)
def test_new_slots_join_the_old(model, old, said, route, message, slots):
    model.queue("plan", plan("weather", [], slots=old), plan(route, [], slots=said))
    first = Assistant().ask("Rome, Italy" if "city" in old else "Two of us", today=TODAY)
    assert first.slots == old
    assert Assistant().ask(message, first.thread_id, today=TODAY).slots == slots
