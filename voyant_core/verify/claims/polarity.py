"""Whether a reply affirms or denies the thing that it mentions."""

import re
from itertools import pairwise

from voyant_core.verify.claims.text import Break, Text

YES = re.compile(r"\W*?(?:(?:yes|true|si|oui|ja|sim|available|included|free)\b|[✓✔✅是有])")
NO = re.compile(r"\W*?(?:(?:no|not|none|false|non|nein|nao|unavailable)\b|[✗✘❌否无])")
_UNSURE = re.compile(
    r"\b(?:if|whether|unknown|unclear|information|specif\w+|mention\w*|listed|details|n/a)\b|\?\s*$"
)
_NOT = re.compile(
    r"\b(?:no|not(?! only)|non|never|neither|nor|without|lack\w*|cannot|\w+n't|absence|"
    r"rather than|instead of)\b"
)
_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|does|do|did|can|will|\w+n't|(?:offer|provid|accept|"
    r"featur|includ|lack|allow|support|accommodat|boast|serv|tak|cater)(?:e?s|ed|e?|ing)(?= \w))\b"
)
_PASSIVE = re.compile(
    r"\b(?:is|are|was|were)(?:n't)? +(?:\w+ +){0,2}(?:available|unavailable|provided|offered|"
    r"accepted|allowed|permitted|included|supported|taken|required|needed|prohibited|an option)\b"
)
_DENIED_AFTER = re.compile(
    r"^ ?-free\b|\b(?:(?:is|are|was|were) *(?:\w+ly )?(?:not(?! only)|n't)"
    r"|unavailable|prohibited)\b"
    r"|^(?: \w+)? \(?not (?:\w+ed|available)\b"
)
_JOIN = re.compile(
    r"(?:, *)?\b(?:n?or(?: with)?|and|with|as(?= (?:it|they|there|well))|so|which|making)\b"
    r"|,|[()—]| - "
)


def affirms(text: Text, start: int, end: int) -> bool | None:
    """None if the reply leaves it open, or only asks."""
    line, sentence = text.line(start), text.sentence(start)
    if answer := re.match(r"[\w ]{0,24}:(.{1,40})", text.folded[end : line.end]):
        if _UNSURE.search(answer[1]):
            return None
        if not _NOT.search(text.before(start, Break.CLAUSE)):
            return not NO.match(answer[1])
    first, last = text.around(start, Break.CONTRAST)
    if _UNSURE.search(text.folded, first, last) or sentence.rstrip().endswith("?"):
        return None
    joins = list(_JOIN.finditer(text.folded, first, last))
    edges = [first, *(join.start() for join in joins), last]
    pieces = [text.folded[a:b] for a, b in pairwise(edges)]
    n = sum(join.start() <= start for join in joins)
    before = re.sub(r"^\W*no,", "", text.folded[edges[n] : start]).rpartition(":")[2]
    after = text.folded[end : edges[n + 1]]
    if re.search(r"\b(?:other than|except|apart from|besides|only)\b", before):
        return None if _NOT.search(before) else True
    if _NOT.search(before) or _DENIED_AFTER.search(after):
        return False
    if _VERB.search(pieces[n]) and not re.match(r"\W*n?or\b", pieces[n]):
        return True
    return _in_a_list(pieces, n) and not _under_a_denial(text, start)


def _in_a_list(pieces: list[str], n: int) -> bool | None:
    """A bare member of a list shares the verb before it, or else the one after it."""
    earlier = next((i for i in reversed(range(n)) if _VERB.search(pieces[i])), -1)
    later = next((i for i in range(n + 1, len(pieces)) if _VERB.search(pieces[i])), len(pieces))
    if re.match(r"\W*(?:with|as|so|making)\b", pieces[n]):
        return True
    if (earlier < 0 or _PASSIVE.search(pieces[earlier])) and later < len(pieces):
        subject = re.match(r"\W*(?:and|or|nor)\b(?! +(?:it|they|there|is|are)\b)", pieces[later])
        if subject and _DENIED_AFTER.search(pieces[later]):
            return False
    for i in reversed(range(max(earlier, 0), n)):
        turns = i > earlier and re.match(r"\W*(?:with|as|so|making)\b", pieces[i])
        if turns and not _NOT.search(pieces[i]):
            return True
        if (denial := _NOT.search(pieces[i])) and not _PASSIVE.search(pieces[i]):
            if denial[0] not in ("no", "non") or re.match(r"\W*there\b", pieces[i]):
                return False
            # `no A, B or C` denies all three; `no A, B and C` may deny one.
            if any(re.match(r"\W*n?or\b", piece) for piece in pieces[n:later]):
                return False
    return True


def _under_a_denial(text: Text, at: int) -> bool:
    """`Not available:`, before it on its line or above its list."""
    line = text.line(at)
    label, colon, _ = text.before(at, Break.SENTENCE, 200).rpartition(":")
    if not colon and line.kind == "item" and line.parent:
        label = text.folded[line.parent.start : line.parent.end]
    return len(label) < 60 and bool(_NOT.search(label) or "unavailable" in label)
