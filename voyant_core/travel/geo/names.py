"""Names as people type them, and the folder of the embedded tables."""

import functools
import json
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

DATA = Path(__file__).parents[1] / "data"
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "ð": "d"})
_SPELLINGS = {"saint": "st", "sankt": "st", "ft": "fort", "mt": "mount"}


def fold(name: str) -> str:
    """`name` without case, accents, punctuation or a leading "the": a key to look it up by."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("&", " and "))
    plain = "".join(c for c in letters if not unicodedata.combining(c)).translate(_UNACCENTED)
    words = re.findall(r"[^\W_]+", re.sub(r"[.'’ʻ]", "", plain))
    return " ".join(_SPELLINGS.get(word, word) for word in words).removeprefix("the ")


def mentions(text: str, name: str) -> bool:
    """Whether `text` has `name` as whole words."""
    return f" {fold(name)} " in f" {fold(text)} "


def rows(name: str) -> list[Any]:
    """The rows of one embedded JSON Lines table."""
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


@functools.cache
def aliases(table: str) -> dict[str, Any]:
    """One table of `aliases.toml`, by folded name."""
    tables = tomllib.loads((DATA / "aliases.toml").read_text("utf-8"))
    return {fold(name): value for name, value in tables[table].items()}
