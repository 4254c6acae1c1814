"""The memory of `voyant import`: `python evals/bench_import.py`. Exits with 1 unless it is flat.

It writes two synthetic logs, one ten times the other, and imports each into a new workspace with
`--no-judge`, then once more. Each turn has a tool call and a reply with a price to check.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

_TURNS_A_THREAD = 4
_FLAT = 1.25


def _conversation(number: int) -> dict[str, Any]:
    messages: list[dict[str, Any]] = []
    for turn in range(_TURNS_A_THREAD):
        train, price = f"RJ {(number + turn) % 900 + 100}", (number * 7 + turn) % 300 + 20
        function = {"name": "fare", "arguments": json.dumps({"train": train})}
        messages += [
            {"role": "user", "content": f"How much is {train}?"},
            {"role": "assistant", "tool_calls": [{"id": "c", "function": function}]},
            {"role": "tool", "tool_call_id": "c", "content": json.dumps({"price_eur": price})},
            {"role": "assistant", "content": f"It costs €{price}."},
        ]
    return {"id": f"thread-{number}", "messages": messages}


def _write(path: Path, turns: int, as_array: bool) -> None:
    with path.open("w", encoding="utf-8") as log:
        for number in range(turns // _TURNS_A_THREAD):
            before = (",\n" if number else "[\n") if as_array else "\n"
            log.write(before + json.dumps(_conversation(number)))
        log.write("\n]" if as_array else "\n")


def _import(log: Path, added: int) -> tuple[float, float]:
    """The process's peak memory in megabytes, and its seconds of processor time."""
    command = [sys.executable, "-m", "voyant_core", "import", str(log), "--no-judge", "--json"]
    environment = os.environ | {"VOYANT_ROOT": str(log.parent), "VOYANT_STORE": ".voyant"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    if (found := json.loads(printed)["turns"]) != added:
        raise click.ClickException(f"{found} turns were added, not {added}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return megabytes, usage.ru_utime + usage.ru_stime


@click.command(help=__doc__)
@click.option("--turns", type=click.IntRange(40), default=100_000, help="In the larger log.")
@click.option("--array", "as_array", is_flag=True, help="One JSON array, not JSON Lines.")
def main(turns: int, as_array: bool) -> None:
    peaks = []
    for size in (turns // 40 * 4, turns // 4 * 4):
        with tempfile.TemporaryDirectory() as folder:
            _write(log := Path(folder, "log.json"), size, as_array)
            (peak, seconds), (peak_again, seconds_again) = _import(log, size), _import(log, 0)
        peaks.append(max(peak, peak_again))
        click.echo(
            f"{size:,} turns: {peak:.0f} MB and {seconds:.1f} s; "
            f"again, adding nothing: {peak_again:.0f} MB and {seconds_again:.1f} s"
        )
    ratio = peaks[1] / peaks[0]
    click.echo(f"Ten times the turns take {ratio:.2f} times the memory (target: {_FLAT} or less).")
    sys.exit(int(ratio > _FLAT))


if __name__ == "__main__":
    main()
