"""The mechanics of the `full` suite on a scripted model, which says nothing of the prompts."""

from pathlib import Path

import pytest
import yaml
from support.model_server import plan

from voyant_core import Store, run_golden

SCRIPT = yaml.safe_load(Path(__file__).with_name("full_script.yaml").read_text("utf-8"))


def step(body):
    return SCRIPT[body["messages"][1]["content"].rpartition("Message: ")[2]]


@pytest.fixture
def scripted(model, voyant, workspace, monkeypatch):
    model.usual["blend"] = lambda body: step(body)["reply"]
    model.usual["plan"] = lambda body: plan(
        **{"calls": []} | {key: value for key, value in step(body).items() if key != "reply"}
    )
    assert voyant("init", workspace / "new", "--json").json["profile"] == "full"
    monkeypatch.chdir(workspace / "new")
    return model


def test_a_full_workspace_passes_its_suite_with_right_answers(scripted):
    run = run_golden()
    assert [(o.conversation_id, o.problems) for o in run.outcomes if o.status != "passed"] == []
    assert len(run.outcomes) >= 20
    turns = Store().turns()
    assert {turn.message for turn in turns} == set(SCRIPT)
    assert not any(turn.assists for turn in turns)
    swap = next(turn for turn in turns if turn.message.startswith("Swap"))
    for call in swap.model_calls:
        shown = call.messages[1]["content"]
        assert "You could end in the Crystal Palace Gardens." in shown and "high_c=16" in shown
    offered = {tool["function"]["name"] for tool in scripted.sent("blend")[0]["tools"]}
    assert {"weather", "flights", "currency"} <= offered and "deep_research" not in offered


def test_the_profile_can_be_chosen(voyant, model, workspace):
    voyant("init", workspace / "small", "--profile", "compact")
    assert "read_dates" in (workspace / "small/prompts/meta_agent.md").read_text()
    assert (workspace / "small/golden/recordings").is_dir()
