"""Search terms and BM25."""

import functools
import math
from collections import Counter
from collections.abc import Collection, Sequence

from voyant_core.travel.geo.names import fold

_K1, _B = 1.2, 0.75
_STOP_WORDS = frozenset(
    """a about after all allowed also am an and any anything are as at be been being bring but by
    can cant could did do does dont for from get give go going got had has have hi how i if im in
    into is it its ive just know like many may me much must my need no not now of on onto or our
    please policies policy rule rules say should so some take tell than that the their them then
    there they this to today travel traveling travelling trip want was we were what whats when where
    which who why will with would you your""".split()
)
# Each line is read as its first word.
_SYNONYMS = """
baggage bag luggage suitcase
cabin carryon hand
compensation compensate owed entitled entitlement
delay late
flight fly flying plane
lost lose loses losing
overbooked overbooking bumped oversold
refund reimburse reimbursement
fee charge cost surcharge
pet dog cat
child children kid
hotel accommodation
stay visit
"""


@functools.lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    import snowballstemmer

    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


@functools.cache
def _canonical() -> dict[str, str]:
    groups = (line.split() for line in _SYNONYMS.splitlines())
    return {_stem(word): _stem(group[0]) for group in groups for word in group}


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, with synonyms made equal."""
    words = fold(text).replace("carry on", "carryon").split()
    stems = (_stem(word) for word in words if word not in _STOP_WORDS)
    return [_canonical().get(stem, stem) for stem in stems]


def bm25(query: Collection[str], texts: Sequence[Counter[str]]) -> list[float]:
    """The score of each text, given as the counts of its terms."""
    lengths = [text.total() for text in texts]
    average = sum(lengths) / max(1, len(texts)) or 1
    scores = [0.0] * len(texts)
    for term in sorted(set(query)):
        holders = [index for index, text in enumerate(texts) if term in text]
        rarity = math.log(1 + (len(texts) - len(holders) + 0.5) / (len(holders) + 0.5))
        for index in holders:
            count, damping = texts[index][term], _K1 * (1 - _B + _B * lengths[index] / average)
            scores[index] += rarity * count * (_K1 + 1) / (count + damping)
    return scores
