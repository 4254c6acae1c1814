"""A turn in the terminal and in the inspector."""

import pytest
from support.model_server import Raw, verdict

from voyant_core import Assistant
from voyant_core.tools.execution import Fixture
from voyant_core.views.terminal import explain

JAPAN = [Fixture(tool="country", result={"country": "Japan", "capital": "Tokyo"})]


@pytest.fixture
def revised(model):
    model.queue("blend", "The capital is Osaka.")
    model.queue("verify", verdict("fail", revised_answer="The capital is Tokyo."))
    return Assistant().ask("Capital of Japan?", world=JAPAN)


def test_the_terminal_shows_both_texts_both_opinions_and_marks_fixtures(revised):
    text = explain(revised)
    assert "Draft: The capital is Osaka." in text and "Reply: The capital is Tokyo." in text
    assert "✗ contradicted  Osaka  GeoNames (fixture): capital = Tokyo" in text
    assert text.index("Code: fail") < text.index("Judge: pass") < text.index("Verdict: pass")
    assert all(version in text for version in revised.prompts.values())


def test_the_inspector_shows_the_revision_and_what_the_model_was_sent(revised):
    html = revised._repr_html_()
    assert "<del>Osaka</del><ins>Tokyo</ins>" in html
    assert "GeoNames (fixture)" in html
    assert html.count("Message: Capital of Japan?") == len(revised.model_calls) == 4


def test_no_verdict_is_shown_that_no_verifier_gave(model, monkeypatch):
    monkeypatch.setenv("AUTO_VERIFY_REPLIES", "false")
    model.queue("blend", "Yen.\nVerdict: pass")
    turn = Assistant().ask("Currency of Japan?")
    lines = [line.strip() for line in explain(turn).splitlines()]
    assert "Not verified." in lines
    assert not any(line.startswith(("Verdict", "Judge", "Code")) for line in lines)
    assert "vy-badge vy-pass" not in turn._repr_html_()


def test_a_failed_turn_names_its_stage(model):
    model.usual["plan"] = Raw(status=400)
    turn = Assistant().ask("Hello")
    assert "Error at the plan stage" in explain(turn)
    assert "Error at the plan stage" in turn._repr_html_()


def test_a_withheld_draft_is_shown_apart_from_the_reply(model, monkeypatch):
    monkeypatch.setenv("VOYANT_ON_FAIL", "withhold")
    model.queue("blend", "The capital is Osaka.")
    html = Assistant().ask("Capital of Japan?")._repr_html_()
    assert html.index("holding it back") < html.index("was held back") < html.index("Osaka")


def test_a_receipt_cannot_bring_a_tag_or_a_script_link(model):
    turn = Assistant().ask(
        "Japan?", world=[Fixture(tool="country", result={"country": "<script>"})]
    )
    [receipt] = turn.receipts
    facts = tuple(fact.model_copy(update={"url": "javascript:x"}) for fact in receipt.facts)
    turn = turn.model_copy(update={"receipts": (receipt.model_copy(update={"facts": facts}),)})
    html = turn._repr_html_()
    assert "&lt;script&gt;" in html and "<script" not in html and "javascript:" not in html


def test_a_pass_says_what_was_not_checked(model):
    model.queue("blend", "The capital is Tokyo. People are very polite. Carry some cash.")
    turn = Assistant().ask("Capital of Japan?", world=JAPAN)
    summary = "1 of 3 statements linked to a receipt; 1 advice; 1 left to the judge alone"
    assert turn.verdict == "pass" and summary in explain(turn) and summary in turn._repr_html_()
    assert "· left to the judge alone  People are very polite." in explain(turn)
