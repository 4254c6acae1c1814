"""Runs that must not pass, and runs that stop."""

import json
import shutil

import pytest
from support.model_server import Raw, completion, plan, verdict
from support.suites import message_of, write_suite

from voyant_core import RunOptions, check_gate, run_golden

pytestmark = pytest.mark.usefixtures("compact")
INVENTED = "The fare is 499 EUR."


@pytest.fixture
def run(voyant, model):
    return lambda *arguments: voyant("eval", "--json", "--no-report", *arguments)


def write(workspace, name, **expects):
    suite = [{"id": k, "turns": [{"user": k, "expect": expect}]} for k, expect in expects.items()]
    (path := workspace / name).parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(suite))
    return path


def test_a_deleted_conversation_is_missed_however_the_suite_is_named(run, workspace):
    write_suite(workspace, 2)
    other = write(workspace, "golden/other.yaml", extra={"route": "country"})
    assert run("--update-baseline").code == 0
    assert run("golden/suite.yaml").code == run("--tag", "c0").code == 0
    other.unlink()
    for named in ([], ["golden"], ["./golden/"], ["."], ["golden/suite.yaml"], ["--shard", "2/2"]):
        assert run(*named).json["gate"]["reasons"] == ["extra is gone"], named
    assert check_gate(run_golden(RunOptions(paths=["golden"]))).reasons == ("extra is gone",)
    assert run("--update-baseline").code == run().code == 0


def test_one_that_is_gone_from_another_folder_is_missed_only_there(run, workspace):
    write_suite(workspace)
    write(workspace, "more/a.yaml", one={"route": "country"}, two={"route": "country"})
    assert run("golden", "more", "--update-baseline").code == 0
    write(workspace, "more/a.yaml", one={"route": "country"})
    assert run().code == 0 and run("more").json["gate"]["reasons"] == ["two is gone"]


def test_a_reply_that_fails_verification_fails_unless_that_is_expected(run, model, workspace):
    model.usual["blend"] = INVENTED
    write(
        workspace,
        "golden/a.yaml",
        routed={"route": "country"},
        said={"contains": "fare"},
        bare={},
        allowed={"contains": "fare", "verdict": ["warn", "fail"]},
    )
    problems = run().json["problems"]
    assert [each["conversation_id"] for each in problems] == ["routed", "said", "bare"]
    assert all("no source supports “499 EUR”" in each["problems"][0] for each in problems)
    assert "Checked." not in str(problems)


def test_a_known_failure_may_not_fail_in_a_new_way(run, model, workspace):
    write_suite(workspace, route="country", contains="euro")
    assert run("--update-baseline").code == 0
    model.usual["blend"] = "Japan pays in yen."
    assert run("--mode", "live").code == 0
    for stage, answer, way in (
        ("blend", INVENTED, "the reply fails verification"),
        ("plan", plan("currency"), "route: country"),
    ):
        model.queue(stage, answer)
        [reason] = run("--mode", "live").json["gate"]["reasons"]
        assert reason.startswith(f"c0 fails in a new way (turn 1, {way}")


def test_a_baseline_of_the_first_release_holds_and_says_what_it_lacks(voyant, model, workspace):
    write_suite(workspace, route="weather")
    (workspace / "evals").mkdir()
    (workspace / "evals/baseline.json").write_text('{"passing": [], "failing": ["c0"]}')
    result = voyant("eval", "--no-report")
    assert result.code == 0 and "fail in any way" in result.out


def test_a_run_that_checks_nothing_does_not_pass(run, workspace):
    write(workspace, "golden/a.yaml", planned={"route": "country"}, worded={"contains": "yen"})
    empty = run("--tag", "worded", "--shard", "2/2")
    assert empty.code == 2 and "nothing ran" in empty.err
    result = run("--plan-only").json
    assert (result["passed"], result["skipped"], result["pass_rate"]["total"]) == (1, 1, 1)
    only = run("--plan-only", "--tag", "worded")
    assert only.code == 1 and only.json["gate"]["reasons"] == ["nothing was checked"]


def test_linked_folders_run_once_and_a_dead_link_is_named(run, workspace, tmp_path):
    write(tmp_path, "elsewhere/a.YML", linked={"route": "country"})
    (workspace / "golden/team").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/circle").symlink_to(workspace / "golden")
    assert run().json["conversations"] == 1
    shutil.rmtree(tmp_path / "elsewhere")
    assert "team: this link leads nowhere" in run().err


def test_the_same_refusal_in_a_row_stops_the_run(run, model, workspace):
    write_suite(workspace, 30)
    model.usual["plan"] = model.usual["blend"] = Raw({"error": {"message": "Not today."}}, 400)
    result = run("--concurrency", "1")
    assert result.code == 3 and "Not today" in result.json["stopped"]
    assert result.json["unplayed"] >= 25


def test_cost_is_foreseen_shown_and_limited(run, voyant, model, workspace, monkeypatch):
    monkeypatch.setenv("LLM_PRICES", "scripted=1000/5000")  # $0.20 a scripted call
    write_suite(workspace, 4)
    assert run("--dry-run").json["live_cost"] > 0 and not model.requests
    stopped = run("--max-cost", "1.2", "--concurrency", "1")
    assert stopped.code == 3 and "cost limit" in stopped.json["stopped"]
    counts = [stopped.json[name] for name in ("passed", "errored", "unplayed", "spent")]
    assert counts == [2, 0, 2, pytest.approx(1.2)]
    assert "Cost: $1.20; $2.40 with the replayed calls" in voyant("eval").out
    assert "$2.40" in next(workspace.glob("reports/*.html")).read_text()
    assert run("--dry-run").json["live_cost"] == 0


def test_an_unknown_price_is_never_taken_for_free(run, model, workspace):
    write_suite(workspace, 3)
    assert run("--dry-run").json["live_cost"] is None
    limited = run("--max-cost", "5")
    assert limited.code == 3 and "LLM_PRICES" in limited.err
    assert run().json["cost"] is None


def test_the_rubric_judge_sees_the_thread_and_the_receipts(run, model, workspace):
    turns = [{"user": "I am vegan."}, {"user": "And money?", "expect": {"rubric": "It is kind."}}]
    (workspace / "golden/a.yaml").write_text(json.dumps({"id": "a", "turns": turns}))
    assert run("--prompts", "full").code == 0
    asked = model.sent("verify")[-1]["messages"][-1]["content"]
    assert all(text in asked for text in ("It is kind.", "I am vegan.", "JPY"))


@pytest.mark.parametrize(
    ("answers", "expect", "stage"),
    [
        ({"verify": verdict("warn")}, {"contains": "yen", "verdict": "pass"}, "verify"),
        ({"verify": verdict("fail")}, {"contains": "yen"}, "verify"),
        ({"verify": verdict("fail", revised_answer="Ask a bank.")}, {"contains": "yen"}, "verify"),
        ({"blend": INVENTED}, {"contains": "fare"}, "blend"),
        ({"blend": completion("No idea.")}, {"contains": "yen"}, "blend"),
        (
            {"plan": plan("currency"), "blend": "No."},
            {"route": "country", "contains": "yen"},
            "plan",
        ),
        ({"plan": plan("weather", [("weather", {"city": "Oslo"})])}, {"contains": "rain"}, "act"),
    ],
)
def test_the_stage_that_began_it_is_blamed(run, voyant, model, workspace, answers, expect, stage):
    for name, answer in answers.items():
        model.queue(name, answer)
    write_suite(workspace, **expect)
    assert [each["stage"] for each in run().json["problems"]] == [stage]
    assert voyant("sql", "SELECT failed_stage AS s FROM turns", "--json").json == [{"s": stage}]


def test_errors_do_not_pass_for_a_good_run_in_the_report(run, voyant, model, workspace):
    write_suite(workspace, 4)
    model.usual["plan"] = lambda body: plan() if message_of(body) == "Q0.0" else "no"
    run()
    voyant("report")
    listed = (workspace / "reports/report.html").read_text().split("Latest golden runs")[1]
    assert "1 passed, 0 failed, 3 errored" in listed and "100.0%" not in listed


def test_plans_stay_out_of_the_rates_of_replies(run, voyant, model, workspace):
    write_suite(workspace, 2, route="country", contains="euro")
    run(), run("--plan-only")
    fail = voyant("report", "--json").json["fail"]
    assert (fail["hits"], fail["total"]) == (2, 2)
