"""What a template can do with a value, beyond Jinja's own filters."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from voyant_core.records import Fact

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Row(NamedTuple):
    """One thing in a result, such as `days[0]`. The call's arguments have the path `args`."""

    path: str
    fields: list[tuple[str, str]]
    url: str | None


class Source(NamedTuple):
    name: str
    rows: list[Row]


def line(text: object) -> str:
    """On one line, so that no text from outside can pose as a line of the prompt's own."""
    return " ".join(str(text).split())


def quoted(text: object) -> str:
    """With its lines kept, and each marked as a quotation for the same reason."""
    return "\n".join(f"> {part}".rstrip() for part in str(text).splitlines())


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def day(value: Any) -> Any:
    """A date with its weekday, which a model cannot work out. Any other value stays."""
    if isinstance(value, str) and _ISO_DATE.fullmatch(value):
        with suppress(ValueError):
            value = dt.date.fromisoformat(value)
    return f"{value:%A} {value.day} {value:%B %Y}" if isinstance(value, dt.date) else value


def next_days(date: dt.date, count: int) -> list[dt.date]:
    return [date + dt.timedelta(days=ahead) for ahead in range(1, count + 1)]


def pairs(values: Any, between: str = ", ") -> str:
    items = values.items() if isinstance(values, dict) else values
    return between.join(f"{name}={value}" for name, value in items)


def unrepeated(facts: Sequence[Fact]) -> list[Fact]:
    """Without the arguments that the results repeat."""
    values = {fact.value.casefold() for fact in facts if not fact.key.startswith("args.")}
    return [f for f in facts if not (f.key.startswith("args.") and f.value.casefold() in values)]


def by_source(facts: Sequence[Fact]) -> list[Source]:
    sources = []
    for name, of_source in groupby(facts, lambda fact: fact.source):
        rows = []
        for path, group in groupby(of_source, lambda fact: fact.key.rpartition(".")[0]):
            own = list(group)
            fields = [(fact.key.rpartition(".")[2], day(fact.value)) for fact in own]
            rows.append(Row(path, fields, own[0].url))
        sources.append(Source(name, rows))
    return sources


FILTERS = {
    f.__name__: f for f in (line, quoted, clip, day, next_days, pairs, unrepeated, by_source)
}
