"""A prompt file is Markdown. Each `# Part` goes to one kind of call; `## Sections` divide it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from voyant_core.errors import InputError, nearest
from voyant_core.prompts import front_matter

# Each file's parts, and the placeholders that each part may use.
PARTS = {
    "meta_agent.md": {
        "plan": ("tools",),
        "blend": (),
        "no data": (),
        "ask": (),
        "consent": (),
        "chat": (),
        "repair": ("problem",),
    },
    "verify.md": {"repair": ("problem",), "rubric": (), "no facts": (), "verify": ()},
}
# A file may leave these parts out; the more general one then serves.
STAND_INS = dict.fromkeys(("no data", "ask", "consent", "chat"), "blend") | {"no facts": "verify"}
TEMPLATES = "templates"
# `{{word}}` is sent as `{word}`.
PLACEHOLDER = re.compile(r"\{(\{[a-z_]+\})\}|\{([a-z_]+)\}")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_HEADING = re.compile(r"(#{1,2})\s+(.+?)[\s#]*")


@dataclass(frozen=True)
class Section:
    """Lines `start` to `end` (from 0, end excluded) of the file. `text` is what is sent."""

    part: str
    title: str
    start: int
    end: int
    text: str

    @property
    def name(self) -> str:
        return f"{self.part}/{self.title}" if self.title else self.part


def has_text(sections: Iterable[Section], part: str) -> bool:
    return any(section.text for section in sections if section.part == part)


def without_notes(text: str, path: Path | str) -> list[str]:
    """The lines, with front matter and comments as NULs so that line numbers stay true."""
    for pattern in (front_matter.BLOCK, _COMMENT):
        text = pattern.sub(lambda match: "\0\n" * match[0].count("\n") + "\0", text)
    if "<!--" in text:
        line = text[: text.index("<!--")].count("\n") + 1
        raise InputError("this comment is never closed with -->", path, line)
    return [line if line == "\0" else line.replace("\0", "").rstrip() for line in text.split("\n")]


def divide(name: str, lines: list[str], path: Path | str) -> list[Section]:
    """Raises InputError, with the line, for a part or placeholder that is wrong or missing."""
    starts = _starts(PARTS[name], lines, path)
    sections = []
    for (part, title, start), end in zip(
        starts, [start for _, _, start in starts[1:]] + [len(lines)], strict=True
    ):
        body = lines[start + bool(part and not title) : end]
        text = "\n".join(line for line in body if line != "\0").strip()
        sections.append(Section(part, title, start, end, text))
    for part in PARTS[name]:
        if part not in STAND_INS and not has_text(sections, part):
            number = next((s.start + 1 for s in sections if s.part == part), len(lines))
            raise InputError(f"the part '# {part.capitalize()}' is missing or empty", path, number)
    return sections


def _starts(
    parts: dict[str, tuple[str, ...]], lines: list[str], path: Path | str
) -> list[tuple[str, str, int]]:
    starts = [("", "", 0)]
    fenced = False
    for index, line in enumerate(lines):
        part = starts[-1][0]
        fenced ^= line.startswith("```")
        for _, word in PLACEHOLDER.findall(line) if part != TEMPLATES else ():
            if word and word not in (own := parts.get(part, ())):
                hint = f"{nearest(word, own)} " if own else ""
                cause = f"{{{word}}} is not a placeholder of this part. {hint}"
                raise InputError(
                    f"{cause}To send it as it is, write {{{{{word}}}}}.", path, index + 1
                )
        if fenced or not (heading := _HEADING.fullmatch(line)):
            continue
        if heading[1] == "##":
            starts.append((part, heading[2], index))
            continue
        part = heading[2].lower()
        if part not in (*parts, TEMPLATES):
            cause = (
                f"no call uses a part named '{heading[2]}'. {nearest(part, (*parts, TEMPLATES))}"
            )
            raise InputError(f"{cause} A section within a part starts with ##.", path, index + 1)
        if any(part == seen for seen, _, _ in starts):
            raise InputError(f"the part '{heading[2]}' is given twice", path, index + 1)
        starts.append((part, "", index))
    return starts
