"""Untrusted text as HTML: Markdown with its claims marked, and word-by-word differences."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any, get_args

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from voyant_core.records import Claim
from voyant_core.records.verification import Statement, StatementStatus
from voyant_core.views.words import MARKS

# Private-use characters carry spans through the parser: one opens claim n, one closes it, and one
# for each status ends a statement.
_OPEN, _CLOSE = 0xF0000, "\ue000"
_ENDS = {status: chr(0xE001 + n) for n, status in enumerate(get_args(StatementStatus))}
_SIGNS = re.compile("([\ue000-\ue004\U000f0000-\U000ffffd])")
_STATES = {
    sign: Markup('<span class="vy-state vy-{0}" title="{0}">{1}</span>').format(name, MARKS[name])
    for name, sign in _ENDS.items()
}
_EDGES = " \t\r|*_`"
_MARK = Markup(
    '<label class="vy-claim vy-{status}" for="{group}-{number}" data-for="{group}-{number}" '
    'title="{status}">{text}<sup aria-label="{status}">{mark}</sup></label>'
)
_WORDS = re.compile(r"\s+|\w+(?:[.,:]\d\w*)*|.")
_MOST_WORDS = 4000


def is_web_address(url: str | None) -> bool:
    return bool(url and re.match(r"https?://", url, re.IGNORECASE))


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return super().normalizeLink(_SIGNS.sub("", url))

    def validateLink(self, url: str) -> bool:
        return is_web_address(url)


def _text(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """A claim that runs across emphasis is marked piece by piece, so the tags always nest."""
    token, html = tokens[index], ""
    for position, piece in enumerate(_SIGNS.split(token.content)):
        if piece in _STATES:
            html += str(_STATES[piece])
        elif position % 2:
            env["open"] = None if piece == _CLOSE else ord(piece) - _OPEN
        elif piece and (number := env["open"]) is not None:
            status = env["claims"][number].status
            fields = {"status": status, "mark": MARKS[status], "number": number}
            html += str(_MARK.format(group=env["group"], text=piece, **fields))
        else:
            html += str(escape(piece))
    around = {"text": "{}", "code_inline": "<code>{}</code>"}
    return around.get(token.type, "<pre>{}</pre>").format(html)


def _link(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    opening = Markup('<a href="{}" target="_blank" rel="noopener noreferrer">')
    return str(opening.format(tokens[index].attrs["href"]))


# With entities off, a reply cannot spell one of the signs above.
_PARSER = _Parser("js-default", {"breaks": True}).disable(["image", "entity"])
_PARSER.add_render_rule("link_open", _link)
for _kind in ("text", "code_inline", "code_block", "fence"):
    _PARSER.add_render_rule(_kind, _text)


def markdown(
    text: str, claims: Sequence[Claim] = (), group: str = "", statements: Sequence[Statement] = ()
) -> Markup:
    """`text` as HTML with no raw tag, no image, and no link but to a web address.

    Claim n becomes a label for the input `{group}-{n}`; of two that overlap, the shorter does.
    Each statement is followed by the mark of its status.
    """
    text, taken = _SIGNS.sub("\ufffd", text), set[int]()
    signs: list[tuple[int, int, str]] = []
    for number, claim in sorted(enumerate(claims), key=lambda pair: len(pair[1].text)):
        start, end = _within_marks(text, claim.start, claim.end)
        if start < end and taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            signs += [(start, 2, chr(_OPEN + number)), (end, 0, _CLOSE)]
    signs += [(_within_marks(text, s.start, s.end)[1], 1, _ENDS[s.status]) for s in statements]
    marked, last = [], 0
    for at, _, sign in sorted(signs):
        marked += [text[last:at], sign]
        last = at
    env = {"claims": claims, "group": group, "open": None}
    return Markup(_PARSER.render("".join([*marked, text[last:]]), env))


def _within_marks(text: str, start: int, end: int) -> tuple[int, int]:
    """A span without the emphasis and bars at its edges, which a sign beside them would undo."""
    said = text[start:end]
    return end - len(said.lstrip(_EDGES)), start + len(said.rstrip(_EDGES))


def difference(old: str, new: str) -> Markup:
    """`new`, with what it dropped from `old` struck out and what it added underlined."""
    before, after = _WORDS.findall(old), _WORDS.findall(new)
    if len(before) + len(after) > _MOST_WORDS:  # matching is quadratic
        before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    html = Markup()
    matcher = SequenceMatcher(str.isspace, before, after, autojunk=False)
    for _, i, j, k, m in matcher.get_opcodes():
        dropped, added = "".join(before[i:j]), "".join(after[k:m])
        if dropped.strip() == added.strip():
            html += added
            continue
        html += Markup("<del>{}</del>").format(dropped) if dropped else ""
        html += Markup("<ins>{}</ins>").format(added) if added else ""
    return html
