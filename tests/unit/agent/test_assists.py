import datetime as dt

import pytest
from support.model_server import plan
from support.suites import ROOT, write_suite

from voyant_core import Assistant, ablate
from voyant_core.agent.assists import all_assists
from voyant_core.prompts import Prompts
from voyant_core.views.terminal import explain

pytestmark = pytest.mark.usefixtures("compact")
TODAY = dt.date(2026, 5, 4)
TRIP = {"origin": "Oslo", "destination": "Rome"}


def ask(model, message, slots, thread=None, route="flights"):
    model.usual["plan"] = plan(route, [(route, {})], slots=slots)
    return Assistant().ask(message, thread, today=TODAY, world=[])


@pytest.mark.parametrize(
    ("message", "day"),
    [
        ("I can't do Friday. Flights from Oslo to Rome on Saturday", "2026-05-09"),
        ("I need to book today: Oslo to Rome for Christmas Eve", "2026-12-24"),
        ("I want a ticket today for Diwali, Oslo to Rome", "2026-11-08"),
        ("My exam is on Thursday, so Oslo to Rome on Saturday", "2026-05-09"),
        ("Friday is full, so the following day, Oslo to Rome", "2026-05-09"),
        ("I said Friday but let's leave one day sooner, Oslo to Rome", "2026-05-07"),
    ],
)
def test_code_does_not_guess_over_the_model(model, message, day):
    assert ask(model, message, TRIP | {"date": day}).receipts[0].args == TRIP | {"date": day}


@pytest.mark.parametrize(
    ("message", "day"),
    [
        ("I can't do Friday. Flights from Oslo to Rome on Saturday", "2026-05-09"),
        ("Friday doesn't work, Oslo to Rome on Saturday", "2026-05-09"),
        ("I need to book today: Oslo to Rome for Christmas Eve", "2026-12-24"),
    ],
)
def test_a_day_that_is_ruled_out_is_not_read_when_the_model_gives_none(model, message, day):
    assert ask(model, message, TRIP).receipts[0].args == TRIP | {"date": day}


@pytest.mark.parametrize(
    ("message", "slots"),
    [
        ("My wife can't come any more", {"travellers": 1}),
        ("My friend is staying at home", {"travellers": 1}),
        ("Meine Frau bleibt daheim", {"travellers": 1}),
        ("今天呢？", {"date": "2026-05-04"}),
        ("¿Y hoy?", {"date": "2026-05-04"}),
        ("And right now?", {"date": "2026-05-04"}),
    ],
)
def test_a_change_that_the_model_understood_stands(model, message, slots):
    first = ask(model, "Two from Oslo to Rome tomorrow", TRIP | {"travellers": 2})
    assert ask(model, message, slots, first.thread_id).slots == first.slots | slots


@pytest.mark.parametrize("answer", ["Yes, that would be great", "好的"])
def test_the_model_reads_a_yes_that_code_does_not_know(model, answer):
    model.usual["plan"] = plan("web", [("deep_research", {"query": "ferries"})])
    first = Assistant().ask("Research ferries", world=[])
    assert [r.tool for r in Assistant().ask(answer, first.thread_id, world=[]).receipts] == [
        "deep_research"
    ]


def test_a_region_reaches_a_tool_that_takes_no_country(model):
    slots = {"origin": "Portland, Maine", "destination": "Rome, Italy"}
    assert ask(model, "Fly tomorrow", slots).receipts[0].args.items() >= {
        ("origin", "Portland, Maine"),
        ("destination", "Rome"),
    }
    turn = ask(model, "A hotel in Paris, Texas", {"city": "Paris, Texas"}, route="hotels")
    assert turn.receipts[0].args == {"city": "Paris, Texas"}


@pytest.mark.parametrize(
    ("message", "city", "capital"),
    [("And Peru?", "Lisbon", "Lima"), ("And Faro?", "Faro", "Lisbon")],
)
def test_the_place_that_was_just_named_wins(model, message, city, capital):
    turn = ask(model, message, {"city": city, "country": "Peru"}, route="country")
    assert turn.receipts[0].result["capital"] == capital


def test_why_and_the_inspector_name_the_assist_and_both_values(model, capsys):
    turn = ask(model, "Oslo to Rome on Friday", TRIP | {"date": "2026-05-09"})
    assert (turn.model_plan.slots["date"], turn.plan.slots["date"]) == ("2026-05-09", "2026-05-08")
    assert "date: the model wrote 2026-05-09; `read_dates` made it 2026-05-08" in explain(turn)
    assert "<strong>read_dates</strong> made it <code>2026-05-08" in turn._repr_html_()
    assert capsys.readouterr().err.count("assists on") == 1


def test_ablate_drops_an_assist(model, workspace):
    write_suite(workspace, slots={"city": "New York"})
    model.usual["plan"] = plan("country", slots={"city": "NYC"})
    worths = ablate(sections=["city_names", "assists/party_size"]).sections
    assert {w.section: w.broke for w in worths} == {
        "assists/city_names": ("c0",),
        "assists/party_size": (),
    }


def test_every_assist_is_on_under_compact_and_in_the_manual():
    assert set(all_assists()) == set(Prompts.load("compact").meta_agent.config.assists)
    manual = (ROOT / "docs/prompts.md").read_text()
    assert [name for name in all_assists() if f"`{name}`" not in manual] == []
