"""Putting a log's records together into conversations.

A record may be a whole conversation, one request with its response, one message or one span. All
but the first kind are scattered among those of other conversations, so all are read before any is
given out.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from voyant_core.errors import nearest
from voyant_core.evaluate.importing.json_records import Unreadable
from voyant_core.evaluate.importing.messages import (
    Transcript,
    decoded,
    fields_of,
    first,
    time_of,
    transcript_of,
)
from voyant_core.evaluate.importing.spans import Span, is_span, span_of, transcripts_of
from voyant_core.evaluate.importing.spool import Spool
from voyant_core.evaluate.verifier.rows import REPLY_LIMIT

_CONVERSATION_IDS = [
    f"{kind}{ending}" for kind in ("conversation", "thread", "session") for ending in ("_id", "id")
]


class Transcripts:
    """`add` every record, then `gather` once, then iterate. `report` hears of each problem."""

    def __init__(
        self, database: sqlite3.Connection, report: Callable[[str, Path, int], None]
    ) -> None:
        self._report, self._serial = report, count()
        self._spans = Spool[Span](database, "spans")
        self._messages = Spool[tuple[Path, int, dict[str, Any]]](database, "messages")
        self._whole = Spool[Transcript](database, "transcripts")

    def add(self, record: Any, path: Path, line: int) -> None:
        try:
            if isinstance(record, Unreadable):
                raise ValueError(record.cause)
            self._add(fields_of(record), path, line)
        except ValueError as error:
            self._report(str(error), path, line)
        except RecursionError:
            self._report("it is nested too deeply", path, line)

    def gather(self) -> int:
        """Join the spans of each trace and the messages of each thread. Gives the count in all."""
        for trace in self._spans.groups():
            for transcript in transcripts_of(trace):
                self._keep(transcript, in_pieces=bool(transcript.name))
        for messages in self._messages.groups():
            path, line, opening = messages[0]
            record = {"id": _conversation_id(opening), "messages": [m for _, _, m in messages]}
            self.add(record, path, line)
        return len(self._whole)

    def __iter__(self) -> Iterator[Transcript]:
        return map(_merged, self._whole.groups())

    def _add(self, record: dict[str, Any], path: Path, line: int) -> None:
        if "role" in record and "messages" not in record:
            transcript_of([record])  # a wrong message is reported at its own line
            key = _conversation_id(record) or str(path)
            self._messages.add(key, (path, line, record), time_of(record))
        elif is_span(record) and "request" not in record:
            if span := span_of(record):
                _check_length(span.transcript or Transcript())
                self._spans.add(span.trace or f"#{next(self._serial)}", span, span.ended)
        else:
            transcript = _check_length(_transcript(record))
            self._keep(transcript, in_pieces=bool(_conversation_id(record)))

    def _keep(self, transcript: Transcript, in_pieces: bool) -> None:
        """Of those with no name the short come first, as each may be the start of a longer one."""
        length = 0 if transcript.name else len(transcript.exchanges)
        key = f"id {transcript.name}" if in_pieces else f"{length:06} {next(self._serial):012}"
        last = transcript.exchanges[-1].time if transcript.exchanges else None
        self._whole.add(key, transcript, last)


def _conversation_id(record: dict[str, Any]) -> str:
    metadata = record.get("metadata")
    fields = (fields_of(metadata) if isinstance(metadata, dict) else {}) | record
    name = first(fields, *_CONVERSATION_IDS)
    return "" if name is None else str(name)


def _transcript(record: dict[str, Any]) -> Transcript:
    """A record with `messages`, or with a `request` that has them, and maybe a `response`."""
    request = _body(record.get("request")) | record
    messages = decoded(first(request, "messages", "input"))
    if messages is None:
        close = nearest("messages", [key[:30] for key in list(record)[:20]]) if record else ""
        hint = f" Its nearest key is{close.removeprefix('Did you mean')[:-1]}."
        raise ValueError(f"there is no 'messages' here.{hint if close.endswith('?') else ''}")
    if isinstance(messages, str) and "messages" not in request:
        messages = [{"role": "user", "content": messages}]
    if not isinstance(messages, list) or not messages:
        raise ValueError("'messages' must be a list of messages")
    response = _body(record.get("response")) or (record if "choices" in record else {})
    said = _said(response or {"output": first(record, "response", "output")})
    transcript = transcript_of(messages + said, first(request, "system", "instructions"))
    if not (transcript.exchanges or transcript.unanswered):
        raise ValueError("no message here is from the user")
    # The id beside a response is that request's own.
    name = _conversation_id(record) or (None if said else record.get("id"))
    transcript.name = "" if name is None else str(name)
    transcript.unanswered *= not said
    time, model = time_of(record) or time_of(response), first(request | response, "model")
    for exchange in transcript.exchanges:
        exchange.time, exchange.model = exchange.time or time, exchange.model or str(model or "")
    return transcript


def _body(given: Any) -> dict[str, Any]:
    """A request or a response. A batch file keeps it under `body`."""
    fields = fields_of(value) if isinstance(value := decoded(given), dict) else {}
    return _body(fields["body"]) if "body" in fields else fields


def _said(response: dict[str, Any]) -> list[Any]:
    if isinstance(choices := response.get("choices"), list) and choices:
        return [fields_of(choices[0]).get("message")]
    if "content" in response:
        return [{"role": "assistant", **response}]
    output = response.get("output") or []
    return output if isinstance(output, list) else [{"role": "assistant", "content": output}]


def _check_length(transcript: Transcript) -> Transcript:
    if any(len(exchange.reply) > REPLY_LIMIT for exchange in transcript.exchanges):
        raise ValueError(f"a reply is longer than the limit of {REPLY_LIMIT:,} characters")
    return transcript


def _merged(pieces: Sequence[Transcript]) -> Transcript:
    """One conversation from pieces in order, each of which may repeat any of what went before."""
    whole = Transcript(pieces[0].name, pieces[0].greeting, [], pieces[-1].unanswered)
    kept: Counter[tuple[str, str]] = Counter()
    for piece in pieces:
        here: Counter[tuple[str, str]] = Counter()
        for exchange in piece.exchanges:
            words = (exchange.message, exchange.reply)
            here[words] += 1
            said_again = len(piece.exchanges) == 1 and exchange not in whole.exchanges
            if here[words] > kept[words] or said_again:
                kept[words] += 1
                whole.exchanges.append(exchange)
    return whole
