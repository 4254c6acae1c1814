"""What was released keeps working. The fixtures were made with 9cc7a14, and are never remade."""

import zipfile

import pytest
from support.suites import ROOT
from support.surface import surface

from voyant_core import Assistant, Store
from voyant_core.views.terminal import explain

FIXTURES = ROOT / "tests/fixtures"


def test_every_released_name_parameter_flag_and_route_is_there():
    released = set((FIXTURES / "surface-format-1.txt").read_text().splitlines())
    assert len(released) > 400
    assert sorted(released - surface()) == []


@pytest.fixture
def released(workspace):
    """`voyant init`, a replay, a thread, and the same suite recorded at a scripted provider."""
    zipfile.ZipFile(FIXTURES / "workspace-format-1.zip").extractall(workspace)
    return workspace


def test_a_released_workspace_replays(released, voyant):
    result = voyant("eval", "--mode", "replay", "--json")
    turns = Store().turns("run_id = ?", [Store().turns(last=1)[0].run_id])
    assert result.code == 0 and len(turns) == 71
    assert all(t.error is None and t.verdict in ("pass", "warn") for t in turns)


def test_its_recordings_of_a_providers_model_replay(released, voyant, model):
    voyant("eval", "--mode", "replay", "--recordings", "hosted")
    turns = Store().turns("run_id = ?", [Store().turns(last=1)[0].run_id])
    assert len(turns) == 71 and not model.requests
    assert [t.conversation_id for t in turns if t.error or t.verdict == "error"] == []


def test_its_store_opens_whole_and_its_thread_goes_on(released, model):
    turns = Store().turns()
    assert len(turns) == 72 and all("Verdict: " in explain(turn) for turn in turns)
    assert Store().prompts(turns[0].prompts).meta_agent.config.history == 3
    assert all(0 <= turn.verification.scores.grounding <= 1 for turn in turns)
    second = Assistant().ask("And its capital?", "released")
    assert (second.index, second.history[0].content) == (2, turns[-1].message)
    assert second.carried and second.error is None
