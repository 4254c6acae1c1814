"""A workspace's `@check` functions."""

import pytest
from support.suites import write_suite

CHECKS = """from voyant_core import check

@check
def max_words(turn, limit: int) -> bool | str:
    words = len(turn.reply.split())
    return words <= limit or f"{words} words"

@check
async def between(turn, least: int, most: int = 99):
    return least <= len(turn.reply) <= most

@check
def has_receipt(turn):
    return bool(turn.receipts)

@check
def crashes(turn):
    return 1 / 0

@check
def forgets(turn):
    len(turn.reply)
"""


@pytest.fixture
def run(voyant, model, workspace):
    (workspace / "checks").mkdir()
    (workspace / "checks/own.py").write_text(CHECKS)

    def run(**expect):
        write_suite(workspace, **expect)
        return voyant("eval", "--json", "--no-report")

    return run


def test_a_check_takes_a_value_a_mapping_or_nothing(run):
    result = run(max_words=4, between={"least": 5}, has_receipt=True).json
    assert result["passed"] == 1 and len(result["checks"]) == 3


@pytest.mark.parametrize(
    ("expect", "status", "reason"),
    [
        ({"max_words": 3}, "failed", "max_words: expected 3; got 4 words"),
        ({"between": {"least": 1, "most": 2}}, "failed", "expected least=1, most=2"),
        ({"crashes": True}, "errored", "checks/own.py:18: ZeroDivisionError"),
        ({"forgets": True}, "errored", "checks/own.py:20: it returned None"),
    ],
)
def test_only_true_passes(run, expect, status, reason):
    [problem] = run(**expect).json["problems"]
    assert problem["status"] == status and reason in problem["problems"][0]


@pytest.mark.parametrize(
    ("expect", "cause"),
    [
        ({"max_word": 3}, "Did you mean 'max_words'"),
        ({"max_words": "few"}, "valid integer"),
        ({"max_words": True}, "'limit' is missing"),
        ({"has_receipt": False}, "write true"),
        ({"between": {"lest": 1}}, "Did you mean 'least'"),
    ],
)
def test_a_wrong_use_is_named_before_any_call(run, model, expect, cause):
    result = run(**expect)
    assert result.code == 2 and "suite.yaml:" in result.err and cause in result.err
    assert not model.requests


def test_a_check_may_not_hide_a_built_in_one(run, workspace):
    (workspace / "checks/own.py").write_text(CHECKS.replace("crashes", "contains"))
    assert "own.py:16: check contains: a built-in" in run().err
