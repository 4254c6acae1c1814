"""`voyant eval`."""

import re
import sys
import time
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from voyant_core.cli import options
from voyant_core.errors import InputError, RunError, VoyantError

if TYPE_CHECKING:
    from voyant_core.evaluate.baseline import Gate
    from voyant_core.evaluate.run import Run, RunOptions

_PROBLEMS_SHOWN = 30


@dataclass(frozen=True)
class _Wishes:
    """What to do with a run once it has ended."""

    no_report: bool
    junit: Path | None
    baseline: Path | None
    min_pass: float | None
    update_baseline: bool
    prune: bool
    as_json: bool


def _shard(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    match = re.fullmatch(r"(\d+)/(\d+)", text or "")
    if text and not (match and 1 <= int(match[1]) <= int(match[2])):
        raise click.BadParameter("expected I/N with I from 1 to N, as in 2/4")
    return match and (int(match[1]), int(match[2]))


@click.command("eval")
@click.argument("paths", nargs=-1, type=options.PATH)
@options.prompts
@click.option(
    "--model", "models", multiple=True, help="Instead of LLM_MODEL; repeat it for a grid."
)
@options.suite
@click.option("--no-report", is_flag=True, help="Write no HTML report.")
@click.option("--junit", type=options.PATH, help="Write JUnit XML to this file.")
@click.option("--baseline", type=options.PATH, help="Instead of evals/baseline.json.")
@click.option("--min-pass", type=click.FloatRange(0, 1), help="The least share that must pass.")
@click.option("--update-baseline", is_flag=True, help="Accept this run's results as the baseline.")
@click.option("--prune", is_flag=True, help="Delete recordings that the whole suite did not use.")
@click.option("--dry-run", is_flag=True, help="Only say how many calls and tokens would be live.")
@click.option("--watch", is_flag=True, help="Run again on each save, failures first.")
@click.option("--shard", callback=_shard, metavar="I/N", help="Run the I-th of N equal shares.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@options.as_json
def evaluate(models: tuple[str, ...], dry_run: bool, watch: bool, **given: Any) -> None:
    """Run golden conversations, store them and write a report."""
    from voyant_core.evaluate.run import RunOptions

    wishes = _Wishes(**{field.name: given.pop(field.name) for field in fields(_Wishes)})
    grid = [RunOptions(model=model, **given) for model in models or [None]]
    if wishes.prune and not (_is_whole(grid[0]) and not grid[0].plan_only and len(grid) == 1):
        raise InputError("--prune takes the whole suite on one model, so that it sees every use")
    if len(grid) > 1 and (watch or wishes.junit or wishes.update_baseline):
        raise InputError("--watch, --junit and --update-baseline take one model")
    if dry_run:
        for chosen in grid:
            _forecast(chosen, wishes.as_json)
    elif watch:
        _watch(grid[0], wishes)
    else:
        sys.exit(max([_run(chosen, wishes)[1] for chosen in grid]))


def _is_whole(chosen: "RunOptions") -> bool:
    return not (chosen.paths or chosen.tags or chosen.shard)


def _run(chosen: "RunOptions", wishes: _Wishes, first: tuple[str, ...] = ()) -> tuple["Run", int]:
    """The run and its exit code."""
    from voyant_core.blocking import wait
    from voyant_core.evaluate.baseline import USUAL_PATH, Baseline
    from voyant_core.evaluate.junit import write_junit
    from voyant_core.evaluate.runner import Job, run_job

    job = Job.of(chosen, options.settings())
    path = wishes.baseline or job.settings.root / USUAL_PATH
    baseline = Baseline.read(path, required=bool(wishes.baseline) and not wishes.update_baseline)
    models = job.models()

    def announce(outcome: Any) -> None:
        if outcome.conversation_id in first:
            click.echo(options.printable(f"{outcome.conversation_id}: {outcome.status}"), err=True)

    run = wait(run_job(job, models, first, announce))
    unfinished = run.stopped or 0 < run.counts["errored"] == len(run.conversation_ids)
    if wishes.junit:
        write_junit(run, wishes.junit)
    if wishes.update_baseline and not unfinished:
        baseline = baseline.updated(run, _is_whole(chosen))
        baseline.write(path)
    if wishes.prune and not unfinished:
        if run.counts["errored"] or chosen.scheduler:
            raise RunError("Nothing was pruned: that takes a local run with no errors.")
        click.echo(f"Pruned {models.recordings.prune(models.used)} recordings.", err=True)
    gate = baseline.gate(run, wishes.min_pass, _is_whole(chosen))
    report = None if wishes.no_report else _report(run)
    data = run.summary() | {"gate": gate, "report": report}
    options.emit(data, _describe(run, gate, report), wishes.as_json)
    if unfinished:
        click.echo(
            options.printable(f"Error: {run.stopped or 'every conversation errored'}"), err=True
        )
    return run, RunError.exit_code if unfinished else int(not gate.passed)


def _report(run: "Run") -> Path:
    from voyant_core.store import Store
    from voyant_core.views.report import build_report

    return build_report(Store(run.store), run.run_id).path


def _describe(run: "Run", gate: "Gate", report: Path | None) -> str:
    import textwrap

    lines = []
    problems = [outcome for outcome in run.outcomes if outcome.status != "passed"]
    for outcome in problems[: 3 if run.stopped else _PROBLEMS_SHOWN]:
        lines.append(f"{outcome.status.upper()} {outcome.conversation_id}")
        lines += [f"    {textwrap.shorten(text, 300)}" for text in outcome.problems]
    counts = ", ".join(f"{count} {status}" for status, count in run.counts.items())
    lines += ["", f"Run {run.run_id} on {run.model}: {counts}", f"Pass rate: {run.pass_rate}"]
    if run.repeats > 1:
        lines.append(f"Passed all {run.repeats} repeats: {run.pass_all_repeats}")
        lines.append(f"Flaky: {', '.join(run.flaky) or 'none'}")
    lines += [f"{kind.capitalize()} calls: {_by_stage(n)}" for kind, n in run.model_calls.items()]
    if gate.fixed:
        lines.append(f"Now passing: {', '.join(gate.fixed)}. Keep that with --update-baseline.")
    lines += [str(gate), f"Report: {report}" if report else ""]
    return "\n".join(lines).strip()


def _by_stage(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {stage}" for stage, count in counts.items())


def _forecast(chosen: "RunOptions", as_json: bool) -> None:
    from voyant_core.blocking import wait
    from voyant_core.evaluate.cost_estimate import forecast
    from voyant_core.evaluate.runner import Job

    cost = wait(forecast(Job.of(chosen, options.settings())))
    text = f"Would be live: {_by_stage(cost.live)}; about {cost.live_tokens:,} tokens\n"
    options.emit(cost, f"{text}Would be replayed: {_by_stage(cost.replayed)}", as_json)


def _watch(chosen: "RunOptions", wishes: _Wishes) -> None:
    settings = options.settings(Path(chosen.prompts) if chosen.prompts else None)
    watched = [settings.prompts, *map(Path, chosen.paths or [settings.root / "golden"])]
    failing: tuple[str, ...] = ()
    while True:
        seen = _saves(watched)
        try:
            run, _ = _run(chosen, wishes, failing)
            failing = tuple(name for name, status in run.statuses.items() if status != "passed")
        except VoyantError as error:  # a half-finished edit must not end the watch
            click.echo(options.printable(f"Error: {error}"), err=True)
        click.echo("Watching the prompts and golden files. Ctrl-C ends.", err=True)
        while _saves(watched) == seen:
            time.sleep(0.3)


def _saves(paths: list[Path]) -> dict[Path, int]:
    files = [file for path in paths for file in (path, *path.rglob("*.[myMY]*"))]
    try:
        wanted = (file for file in files if file.suffix.lower() in (".md", ".yaml", ".yml"))
        return {file: file.stat().st_mtime_ns for file in wanted}
    except FileNotFoundError:  # an editor is between deleting and writing
        return {}
