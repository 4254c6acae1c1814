"""`voyant docs`: the embedded policy index."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from voyant_core.cli import options
from voyant_core.errors import InputError

if TYPE_CHECKING:
    from voyant_core.travel.policies.documents import Topic

_TOPICS = click.Choice(["airlines", "hotels", "visas"], case_sensitive=False)


@click.group()
def docs() -> None:
    """Add policy documents to the index, or search it."""


@docs.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--topic", type=_TOPICS, help="Find these documents only under this topic.")
@options.as_json
def add(paths: tuple[Path, ...], topic: "Topic | None", as_json: bool) -> None:
    """Index Markdown, text, HTML and PDF files, or folders of them."""
    from voyant_core.travel.policies import library

    added = library.add(options.settings(), paths, topic)
    rows = [{"path": d.path, "title": d.title, "passages": len(d.passages)} for d in added]
    lines = (
        f"Added {row['path']} as '{row['title']}' (passages: {row['passages']})" for row in rows
    )
    options.emit({"added": rows}, "\n".join(lines), as_json)


@docs.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--topic", type=_TOPICS, help="Leave out the documents of other topics.")
@click.option("--limit", type=click.IntRange(1), default=5, show_default=True, help="Most quotes.")
@options.as_json
def search(text: tuple[str, ...], topic: "Topic | None", limit: int, as_json: bool) -> None:
    """Show the quotes that the assistant would find, each with its place."""
    from voyant_core.travel.policies import library
    from voyant_core.travel.policies.search import search as find

    if not (query := " ".join(text).strip()):
        raise InputError("the search text is empty")
    hits = find(library.added(options.settings()) + library.starter(), query, topic, limit)
    rows = [
        {"quote": hit.passage.text, "section": hit.passage.section}
        | hit.document.model_dump(include={"title", "date", "url", "path"})
        for hit in hits
    ]
    places = ("title", "section", "date", "url", "path")
    shown = (f"{r['quote']}\n  {' | '.join(str(r[key]) for key in places if r[key])}" for r in rows)
    options.emit({"quotes": rows}, "\n\n".join(shown) or "Nothing relevant is indexed.", as_json)
