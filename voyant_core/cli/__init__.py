"""The `voyant` command. A module here imports nothing heavy until its command runs."""

import atexit
import copy
import gc
import io
import sys

import click

from voyant_core.errors import InputError, RunError, VoyantError


def run(command: click.Command) -> None:
    """Run a command, turning each expected failure into one message and its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe cannot carry every letter
            stream.reconfigure(errors="replace")
    try:
        _refuse_repeats(command, sys.argv[1:])
        sys.exit(command(standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        click.echo("Interrupted.", err=True)
        sys.exit(RunError.exit_code)
    except VoyantError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_code)


def _refuse_repeats(command: click.Command, arguments: list[str]) -> None:
    """Of an option that takes one value and is given two, click would keep the last unsaid."""
    while isinstance(command, click.Group) and arguments and arguments[0] in command.commands:
        command, arguments = command.commands[arguments[0]], arguments[1:]
    probe = copy.copy(command)
    probe.params = [copy.copy(parameter) for parameter in command.params]
    single = [
        p for p in probe.params if isinstance(p, click.Option) and not (p.multiple or p.is_flag)
    ]
    for option in single:
        option.multiple = True
    context = click.Context(probe, resilient_parsing=True)
    given = probe.make_parser(context).parse_args(list(arguments))[0]
    for option in single:
        values = given.get(option.name)
        if isinstance(values, list) and len(set(values)) > 1:
            listed = " and ".join(map(str, values))
            raise InputError(f"{option.opts[0]} takes one value here, and was given {listed}")


def main() -> None:
    # Imports and runs make many objects and few cycles, and an exit need not look for any.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)

    from voyant_core.cli.commands import voyant

    run(voyant)
