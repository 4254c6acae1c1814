"""A new workspace, copied from the files that ship with Voyant."""

import shutil
from pathlib import Path

import click

from voyant_core import prompt_sets
from voyant_core.cli import options
from voyant_core.errors import InputError, RunError

_PACKAGE = Path(__file__).parents[1]
# pyproject.toml puts these same paths under `starter` in a wheel.
_COPIED = (
    "golden",
    "notebooks",
    "evals/baseline.json",
    "evals/labelled.jsonl",
    "evals/recordings",
    ".env.example",
)
_IGNORED = ".env\n.voyant/\nreports/\n.ipynb_checkpoints/\n"


@click.command()
@click.argument("folder", type=options.PATH)
@options.as_json
def init(folder: Path, as_json: bool) -> None:
    """Make a workspace: prompts, golden suite, recordings and notebooks."""
    create(folder)
    options.emit({"workspace": folder}, f"Made {folder}. In it, run: voyant eval", as_json)


def create(folder: Path) -> None:
    """Fill `folder`, unless that would overwrite something."""
    from voyant_core.prompts import FILES

    starter = _PACKAGE / "starter" if (_PACKAGE / "starter").is_dir() else _PACKAGE.parent
    sources = {name: starter / name for name in _COPIED}
    sources |= {f"prompts/{name}": prompt_sets.packaged("compact") / name for name in FILES}
    if taken := [name for name in sources if (folder / name).exists()]:
        raise InputError(f"{taken[0]} is already there. Choose a new folder.", folder)
    try:
        for name, source in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, folder / name, ignore=shutil.ignore_patterns(".*"))
            else:
                shutil.copyfile(source, folder / name)
        with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
            ignored.write(f"\n{_IGNORED}" if ignored.tell() else _IGNORED)
    except OSError as error:
        raise RunError(f"Cannot make the workspace: {error}") from error
