"""Which result a follow-up is about, when the reply itself does not name one."""

import re
from collections.abc import Callable

from voyant_core.verify.case import Case
from voyant_core.verify.claims.binding import Binder
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.passages import Passage
from voyant_core.verify.claims.records import Records
from voyant_core.verify.claims.text import Text

_MOVES_ON = re.compile(
    r"\b(?:other|another|else|different|instead|which|ones?|anything|first|second|third|last|"
    r"next|after|cheap\w+|earl\w+|later|latest|all|each|compare|(?:how|what) about|"
    r"hotels|flights)\b"
)
_SEVERAL_DAYS = re.compile(r"\b(?:from|until|after|before|starting|days|nights|week\w*|through)\b")
_MESSAGES_BACK = 8


def find_focus(
    case: Case, records: Records, read: Callable[[Text], list[Link]], holders: int
) -> Passage | None:
    """The one of `holders` that the question names, or else that was last put forward."""

    def naming(said: str) -> list[Passage]:
        passages = Binder(text := Text(said), records).passages(read(text))
        return [p for p in passages if any(anchor.direct & holders for anchor in p.anchors)]

    question = Text(case.question)
    if asked := naming(case.question):
        one = len(asked) == 1 and Binder(question, records).chosen(asked[0]).bit_count() == 1
        return asked[0] if one and not _SEVERAL_DAYS.search(question.folded) else None
    if _MOVES_ON.search(question.folded):
        return None
    for message in reversed(case.history[-_MESSAGES_BACK:]):
        if message.role == "assistant" and (offered := naming(message.content)):
            one = len(offered) == 1 and offered[0].named and not offered[0].plural
            return offered[0] if one else None
    return None
