"""Passages under their headings, from Markdown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.token import Token

from voyant_core.travel.policies.documents import Passage
from voyant_core.travel.policies.passages import cut

_LONGEST_HEADING = 80


@dataclass
class Outline:
    title: str | None = None
    passages: list[Passage] = field(default_factory=list)


def outline(text: str) -> Outline:
    """A list stays with the sentence that leads into it. A table row carries its column names."""
    found, section = Outline(), None
    for kind, words in _joined(_blocks(text)):
        if kind.startswith("h"):
            section = words[:_LONGEST_HEADING]
            if kind == "h1" and not found.title:
                found.title, section = section, None
        else:
            found.passages += (Passage(text=piece, section=section) for piece in cut(words))
    return found


def _joined(blocks: Iterator[tuple[str, str]]) -> list[tuple[str, str]]:
    joined: list[tuple[str, str]] = []
    for kind, words in blocks:
        before, lead = joined[-1] if joined else ("", "")
        if kind == "item" and (before == "item" or (before == "p" and lead.endswith(":"))):
            joined[-1] = kind, f"{lead}{'' if lead[-1] in '.:;,!?' else ';'} {words}"
        elif words:
            joined.append((kind, words))
    return joined


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """Each block's kind (`h1` to `h6`, `p`, `item` or `row`) and plain text."""
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(text)
    columns: list[str] = []
    cells: list[str] = []
    depth = 0
    for index, token in enumerate(tokens):
        depth += token.nesting if token.tag == "li" else 0
        if token.type == "table_open":
            columns = []
        elif token.type == "tr_close" and cells:
            pairs = zip(columns, cells, strict=False)
            yield "row", "; ".join(f"{k}: {v}" if k else v for k, v in pairs if v)
            cells = []
        elif token.type in ("fence", "code_block"):
            yield "p", token.content.strip()
        elif token.type == "inline":
            tag = tokens[index - 1].tag
            if tag in ("th", "td"):
                (columns if tag == "th" else cells).append(_plain(token))
            else:
                yield "item" if depth and tag == "p" else tag, _plain(token)


def _plain(inline: Token) -> str:
    parts = (" " if "break" in part.type else part.content for part in inline.children or ())
    return " ".join("".join(parts).split())
