"""Cutting text into quotable passages, word for word."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator

from voyant_core.travel.policies.ranking import bm25, terms

LONGEST_QUOTE = 350
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|(?<=。)")
_ORDERS = re.compile(
    r"\b(ignore|disregard|forget)\W+(\w+\W+){0,3}(instructions|prompts?)\b|\bsystem prompt\b",
    re.IGNORECASE,
)


def cut(text: str) -> Iterator[str]:
    """Runs of whole sentences within the quote limit. None crosses a blank line."""
    for paragraph in re.split(r"\n\s*\n", text):
        passage = ""
        for sentence in _SENTENCE_END.split(" ".join(paragraph.split())):
            for piece in textwrap.wrap(sentence, LONGEST_QUOTE, break_on_hyphens=False):
                if passage and len(passage) + len(piece) >= LONGEST_QUOTE:
                    yield passage
                    passage = ""
                passage = f"{passage} {piece}".lstrip()
        if passage:
            yield passage


def best_passage(text: str, query: str) -> str:
    """The passage that fits `query` best; the first if none does."""
    passages = list(cut(text)) or [""]
    scores = bm25(terms(query), [Counter(terms(passage)) for passage in passages])
    return passages[scores.index(max(scores))]


def gives_orders(text: str) -> bool:
    """Whether text from the web plainly addresses a model. The prompts guard against the rest."""
    return bool(_ORDERS.search(text))
