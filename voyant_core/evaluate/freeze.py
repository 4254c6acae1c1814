"""Turning a thread into a golden conversation that replays with no model."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from voyant_core.errors import InputError
from voyant_core.evaluate.player import play
from voyant_core.evaluate.suite import read_suite
from voyant_core.files import digest, read_text, write_text
from voyant_core.llm.models import Models
from voyant_core.prompts import Prompts
from voyant_core.records import Receipt, Turn
from voyant_core.settings import Settings
from voyant_core.tools.execution import Fixture
from voyant_core.tools.registry import all_tools

_HEADER = "Saved from a chat. The expectations describe what happened: edit them to what should."
_RECORDINGS = "golden/recordings"
_MOST_VALUES = 3


def save_as_golden(
    turns: Sequence[Turn],
    path: Path | str | None = None,
    *,
    tags: Sequence[str] = (),
    header: str = _HEADER,
    settings: Settings | None = None,
) -> Path:
    """Write a thread, from its first turn on, as a new golden file, and copy its recordings.

    The file's name is the conversation's id; a relative `path` starts at the workspace. Turns
    that ended in an error are left out. A reply that failed is expected to pass, so that the new
    test fails until the fault is mended. Raises InputError rather than overwrite a file.
    """
    settings = settings or Settings.load()
    turns = [turn for turn in turns if not turn.error]
    if not turns:
        raise InputError("this thread has no answered turn to save")
    target = settings.root / (path or f"golden/{_name(turns)}.yaml")
    if target.exists():
        raise InputError("this file is already there. Delete it or choose another name.", target)
    routes = [turn.route for turn in turns if turn.route]
    world = [fixture.model_dump(exclude_none=True) for fixture in world_of(turns)]
    conversation = {
        "id": target.stem,
        "tags": list(dict.fromkeys([*routes, *tags])),
        "today": turns[0].today,
        **({"world": world} if world else {}),
        "turns": [{"user": turn.message, "expect": _expectations(turn)} for turn in turns],
    }
    text = yaml.safe_dump(
        conversation, default_flow_style=None, sort_keys=False, allow_unicode=True, width=100
    )
    _copy_recordings(turns, settings)
    printable = "".join(c if c.isprintable() or c == "\n" else " " for c in header)
    comment = "".join(f"# {line}\n" for line in printable.splitlines())
    write_text(target, settings.redact(comment + text))
    return target


async def replay_problem(path: Path, settings: Settings) -> str | None:
    """Why a golden file cannot be played from its recordings alone; None if it can."""
    models = Models(settings, settings.root / _RECORDINGS, "replay")
    for conversation in read_suite([path]):
        async for turn in play(conversation, models, Prompts.load(settings.prompts)):
            if models.missed or turn.error:
                return f"Turn {turn.index}: {models.missed or turn.error}"
    return None


def world_of(turns: Sequence[Turn]) -> list[Fixture]:
    """Fixtures that give these turns' tool results again. Of two equal calls, the first counts."""
    world: dict[str, Fixture] = {}
    for turn in turns:
        for fixture in filter(None, map(_fixture, _frozen(turn))):
            world.setdefault(repr((fixture.tool, sorted(fixture.when.items()))), fixture)
    return list(world.values())


def _frozen(turn: Turn) -> Iterator[Receipt]:
    """The receipts, less those of offline tools that called others.

    Such a tool runs again for real, since freezing it would drop the receipts of its own calls.
    Those come just before its own, and are the ones that the model did not ask for.
    """
    asked = [call.tool for call in turn.plan.calls] if turn.plan else []
    for response in {call.key: call.response for call in turn.model_calls}.values():
        asked += [call.get("function", {}).get("name") for call in response.get("tool_calls", ())]
    nested = False
    for receipt in turn.receipts:
        tool, outer = all_tools().get(receipt.tool), asked[:1] == [receipt.tool]
        if tool and not (outer and nested and tool.offline):
            yield receipt
        asked, nested = asked[outer:], not outer


def _fixture(receipt: Receipt) -> Fixture | None:
    """None for a call with bad arguments, which fails the same way by itself."""
    tool = all_tools()[receipt.tool]
    try:
        args = tool.arguments.model_validate(receipt.args)
    except ValidationError:
        return None
    when = args.model_dump(mode="json", include=set(receipt.args))
    if receipt.status == "ok":
        return Fixture(tool=tool.name, when=when, result=receipt.result)
    if receipt.status == "empty":
        return Fixture(tool=tool.name, when=when, empty=receipt.detail or "")
    return Fixture(tool=tool.name, when=when, error=receipt.detail or "error")


def _expectations(turn: Turn) -> dict[str, Any]:
    planned = turn.plan.calls if turn.plan and not turn.plan.consent else ()
    verification = turn.verification
    held = verification is not None and turn.delivery != "withheld"
    claims = verification.claims if verification and held else ()
    sources = dict.fromkeys(fact.source for receipt in turn.receipts for fact in receipt.facts)
    cited = [name for name in sources if held and name.casefold() in _said(turn)]
    values = dict.fromkeys(
        claim.text
        for claim in claims
        if claim.status == "supported" and claim.fact and claim.text not in sources
        if not claim.fact.key.startswith("args.")
        if claim.text.casefold() not in turn.message.casefold()
    )
    expected = {
        "route": turn.route,
        "slots": dict(turn.slots),
        "missing": list(turn.plan.missing) if turn.plan else None,
        "calls": [call.model_dump() for call in planned if _fits(call.tool, call.args)],
        "no_calls": not (planned or turn.receipts),
        "contains": list(values)[:_MOST_VALUES],
        "cites": cited,
        "verdict": ["pass", "warn"] if turn.verdict == "warn" else turn.verdict and "pass",
    }
    return {key: value for key, value in expected.items() if value}


def _said(turn: Turn) -> str:
    """The delivered text without its caution, which names sources of its own."""
    return (turn.verification.text if turn.verification else turn.reply).casefold()


def _fits(tool: str, args: dict[str, Any]) -> bool:
    return tool in all_tools() and set(args) <= set(all_tools()[tool].arguments.model_fields)


def _name(turns: Sequence[Turn]) -> str:
    words = re.findall(r"[a-z0-9]+", turns[0].message.lower())[:6]
    return "-".join([*(word[:20] for word in words), digest(turns[-1].id, 4)])


def _copy_recordings(turns: Sequence[Turn], settings: Settings) -> None:
    for name in {f"{call.stage}/{call.key}.json" for turn in turns for call in turn.model_calls}:
        source, target = settings.store / "recordings" / name, settings.root / _RECORDINGS / name
        if source.exists() and not target.exists():
            write_text(target, read_text(source))
