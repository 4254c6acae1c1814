"""`voyant compare`, `ablate`, `optimize` and `simulate`."""

import datetime as dt
import sys
from typing import Any

import click

from voyant_core.cli import options
from voyant_core.errors import RunError

_prompt = click.argument("prompt", default="meta_agent.md")
_golden = click.option(
    "--golden", "paths", multiple=True, type=options.PATH, help="Instead of golden/."
)
_section = click.option("--section", "sections", multiple=True, help="Only this section or part.")


def _file(prompt: str) -> str:
    return f"{prompt.removesuffix('.md')}.md"


@click.command()
@click.argument("a", default="HEAD")
@click.argument("b", default="working")
@click.option("--judge", type=click.Choice(["a", "b"], False), help="Judge both as this side does.")
@_golden
@options.suite
@options.as_json
def compare(a: str, b: str, judge: Any, as_json: bool, **given: Any) -> None:
    """Say whether B is better than A, and where it differs.

    Each is a run, a prompts folder, a git revision or a model. By default A is the last commit
    and B the working prompts. Exits with 1 if B is worse.
    """
    from voyant_core.evaluate.improve.compare import compare
    from voyant_core.evaluate.run import RunOptions
    from voyant_core.views.findings import comparison_text

    options.settings()
    result = compare(a, b, RunOptions(**given), judge=judge)
    options.emit(result, comparison_text(result), as_json)
    newly_errored = set(result.b.errored) - set(result.a.errored)
    if not result.regressed and (newly_errored or not result.difference.pairs):
        raise RunError("Conversations errored, so this comparison cannot clear B.")
    sys.exit(int(result.regressed))


@click.command()
@_prompt
@_section
@_golden
@options.prompts
@options.model
@options.suite
@options.as_json
def ablate(prompt: str, sections: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Drop each section of a prompt in turn, and show what it is worth."""
    from voyant_core.evaluate.improve.ablate import ablate
    from voyant_core.evaluate.run import RunOptions
    from voyant_core.views.findings import ablation_text

    options.settings()
    result = ablate(_file(prompt), RunOptions(**given), sections)
    options.emit(result, ablation_text(result), as_json)


@click.command()
@_prompt
@click.option(
    "--budget", type=click.IntRange(1), default=200, show_default=True, help="Model calls."
)
@_section
@click.option("--reflection-model", help="A stronger model to propose the edits.")
@click.option("--rows", type=options.PATH, help="Labelled replies, for verify.md.")
@click.option("--seed", type=int, default=0, help="Decides the split and the order of the search.")
@_golden
@options.prompts
@options.model
@options.suite
@options.as_json
def optimize(prompt: str, as_json: bool, **given: Any) -> None:
    """Search for a better prompt, and write it beside the reports."""
    from voyant_core.evaluate.improve.optimize import SearchOptions, optimize
    from voyant_core.evaluate.run import RunOptions
    from voyant_core.views.findings import optimization_text

    options.settings()
    wishes = {n: given.pop(n) for n in ("budget", "sections", "reflection_model", "rows", "seed")}
    search = SearchOptions(**{name: value for name, value in wishes.items() if value is not None})
    result = optimize(_file(prompt), RunOptions(**given), search)
    options.emit(result, optimization_text(result), as_json)


@click.command()
@click.argument("goal")
@click.option("--manner", "manners", multiple=True, help="vague, changes-mind or pushy; else all.")
@click.option("--turns", type=click.IntRange(1, 20), default=3, show_default=True)
@options.today
@options.mode
@options.max_calls
@options.as_json
def simulate(
    goal: str, manners: tuple[str, ...], today: dt.date | None, as_json: bool, **given: Any
) -> None:
    """Let a simulated traveller pursue GOAL, and save the conversations that fail."""
    from voyant_core.evaluate.improve.simulation import MANNERS, simulate
    from voyant_core.views.findings import simulation_text

    options.settings()
    result = simulate(goal, manners or MANNERS, today=today, **given)
    options.emit(result, simulation_text(result), as_json)
