"""Whether a value that disagrees with a field is contradicted by it, or only unsupported."""

import re
from collections.abc import Sequence

from voyant_core.language.letters import words_of
from voyant_core.verify.claims import lexicon
from voyant_core.verify.claims.fields import Field
from voyant_core.verify.claims.link import Link
from voyant_core.verify.claims.text import Break, Text
from voyant_core.verify.claims.topics import key_words, stems

_HEDGES = (
    r"(?:(?:about|around|roughly|only|just|from|at|on|for|by|usually|typically|another) +|~)*$"
)
_SUBJECT = re.compile(
    r"((?:[a-z'-]+ ){1,4}?)(?:will |would |should |can )?(?:costs?|is|are|be|runs?|starts?|begins?|"
    rf"opens?|closes?|adds?|takes place|(?:fee|tax|charge|deposit|tip|fine) of) +{_HEDGES}"
)
_PURPOSE = re.compile(
    r" (?:for (?:an?|the|each) |for )?([a-z]+ )??(tax|fee|discount|deposit|off)\b"
)
_EXTRA = re.compile(r"\b(?:fee|tax|deposit|surcharge|supplement)\b")
_RESULT = stems(
    words_of(
        "price cost fare rate total amount flight hotel room stay night ticket seat trip journey "
        "option offer one result cheapest best temperature weather chance voltage time date day "
        "departure arrival distance duration number rating forecast first next other another"
    )
)


class Proof:
    def __init__(self, text: Text, fields: Sequence[Field], links: Sequence[Link]) -> None:
        self.text = text
        self.names = {
            at for link in links if link.matches or link.value for at in range(link.start, link.end)
        }
        self.known = _RESULT | stems(w for c in {f.column for f in fields} for w in key_words(c))

    def against(self, link: Link) -> Field | None:
        """The field about the same record and the same thing, if there is one."""
        if self._is_about_something_else(link):
            return None
        if link.own:
            return link.own
        # With no record named, all that it could be about must be of one sort.
        sorts = {field.column.rpartition(".")[0] for field in link.rivals if not field.given}
        if any(field.node.parent and field.node.parent.parent for field in link.rivals):
            return None
        if link.kind == "date" and self.text.line(link.start).kind == "item":
            return None
        topical = link.value and link.value.topics - {"price"}
        return link.rivals[0] if link.rivals and (len(sorts) <= 1 or topical) else None

    def _is_about_something_else(self, link: Link) -> bool:
        """`A taxi costs €15`, where no receipt knows of a taxi."""
        if not link.value or link.value.topics - {"price"} or link.kind in ("flight", "code"):
            return False
        if link.rivals and link.rivals[0].prose:
            return False
        before = self.text.before(link.start, Break.CLAUSE)
        if purpose := _PURPOSE.match(self.text.after(link.end, Break.CLAUSE)):
            thing = purpose[2]
        elif subject := _SUBJECT.search(before):
            opening = link.start - len(before)
            if not self.names.isdisjoint(
                range(opening + subject.start(), opening + subject.end(1))
            ):
                return False
            thing = re.split(r" (?:to|from|for|in|on|at|of) ", subject[1])[0]
        elif link.kind == "price" and not self.text.line(link.start).cells:
            thing = "" if link.own and link.matches else self.text.label(link.start)
            if not self.names.isdisjoint(range(link.start - len(thing) - 2, link.start)):
                return False
        else:
            return False
        thing = extra[0] if (extra := _EXTRA.search(thing)) else thing
        nouns = stems(word for word in words_of(thing) if word not in lexicon.COMMON)
        return bool(nouns) and self.known.isdisjoint(nouns) and len(self.text.languages) == 1
