"""A stored record as a `Turn`, also one that the first release's redaction wrote into."""

import datetime as dt
import json
import logging
import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from voyant_core.records import Turn

log = logging.getLogger(__name__)

_HIDDEN = "[redacted]"


def read_turn(text: str, created_at: dt.datetime, system: Mapping[str, str]) -> Turn | None:
    """None, with a warning, for a record past mending: it must not lock away the others."""
    record = json.loads(text)
    for call in record.get("model_calls", ()):
        if call.get("messages") and "id" in (first := call["messages"][0]):
            first["content"] = system.get(first.pop("id"), "(lost from the store)")
    try:
        return Turn.model_validate(record)
    except ValidationError as error:
        for problem in error.errors():
            _mend(record, problem, created_at.replace(tzinfo=dt.UTC))
    try:
        return Turn.model_validate(record)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        log.warning("The stored turn %s is left out: its %s is damaged.", record.get("id"), place)
        return None


def _mend(record: dict[str, Any], problem: Any, created_at: dt.datetime) -> None:
    """Put back what the place of a redacted value leaves no doubt about."""
    *path, name = problem["loc"]
    parent: Any = record
    try:
        for step in path:
            parent = parent[step]
    except (LookupError, TypeError):
        return
    if problem["type"] == "missing":
        for key in [key for key in parent if _could_be(key, name)]:
            parent[name] = parent.pop(key)
    elif problem["type"] == "literal_error":
        choices = problem["ctx"]["expected"].split("'")[1::2]
        # No key is shorter than eight characters, so that much of the word was hidden.
        fitting = [choice for choice in choices if _could_be(str(parent[name]), choice)]
        parent[name] = fitting[0] if len(fitting) == 1 else parent[name]
    elif not path and name in ("created_at", "today") and _HIDDEN in str(parent[name]):
        parent[name] = created_at if name == "created_at" else created_at.date()


def _could_be(harmed: str, word: str) -> bool:
    parts = harmed.split(_HIDDEN)
    return len(parts) > 1 and bool(re.fullmatch(".{8,}".join(map(re.escape, parts)), word))
