"""Signs in a message that a rule written for plain English should leave the plan to the model."""

import re
from collections.abc import Iterable

_ENGLISH = re.compile(
    r"^(a|an|i)\b|\b(the|and|is|are|what|what's|how|any|there|it|for|to|from|about|my|our|we|with|"
    r"of|find|book|show|need|please|weather|flights?|rain)\b",
    re.IGNORECASE,
)
_CORRECTION = re.compile(
    r"n['’]t\b|\b(not|cannot|cant|no longer|instead|actually|rather|sorry|but|after all|"
    r"any ?more|chang\w+|mov(e|ed|ing)|postpon\w+|cancel\w*|drop\w*|without|except|"
    r"make (it|that))\b",
    re.IGNORECASE,
)


def is_plain(message: str, values: Iterable[object]) -> bool:
    """Whether `message` corrects nothing, and is in English or holds only these values."""
    rest = message.casefold()
    for value in values:
        rest = rest.replace(str(value).casefold(), "")
    bare = not any(letter.isalpha() for letter in rest)
    return bare or (bool(_ENGLISH.search(message)) and not corrects(message))


def corrects(message: str) -> bool:
    return bool(_CORRECTION.search(message))
