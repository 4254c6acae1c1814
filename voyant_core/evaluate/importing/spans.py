"""OpenTelemetry GenAI spans, as OTLP JSON or as an SDK prints them."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from voyant_core.evaluate.importing.messages import (
    Call,
    Transcript,
    arguments_of,
    decoded,
    fields_of,
    first,
    time_of,
    transcript_of,
)

_MODEL_CALLS = ("chat", "text_completion", "generate_content")
_NUMBERED = re.compile(r"gen_ai\.(prompt|completion)\.(\d+)\.(?:tool_calls\.(\d+)\.)?(\w+)")
_EVENT = re.compile(r"gen_ai\.(?:(system|user|assistant|tool)\.message|choice)")


@dataclass(frozen=True)
class Span:
    """One of: a model's or an agent's messages, a tool's call, or only a conversation's id."""

    trace: str
    conversation: str
    ended: dt.datetime | None
    of_agent: bool = False
    transcript: Transcript | None = None
    call: Call | None = None


def is_span(record: dict[str, Any]) -> bool:
    marks = {"attributes", "traceid", "trace_id", "spanid", "span_id"}
    loose = any(key.startswith("gen_ai.") for key in record)
    return "messages" not in record and (loose or bool(record.keys() & marks))


def span_of(record: dict[str, Any]) -> Span | None:
    """None for a span that is about something else. Raises ValueError for one that is wrong."""
    events = [fields_of(event) for event in _listed(record.get("events"))]
    given = record | {k: v for holder in (*events, record) for k, v in _attributes(holder).items()}
    trace = first(record, "traceid", "trace_id") or fields_of(record.get("context") or {}).get(
        "trace_id"
    )
    conversation = str(first(given, "gen_ai.conversation.id", "session.id") or "")
    ended = time_of(record, "endtimeunixnano", "end_time", "endtime", "timeunixnano")
    operation = given.get("gen_ai.operation.name")
    where = (str(trace or ""), conversation, ended)
    if operation == "execute_tool" or "gen_ai.tool.call.result" in given:
        return Span(*where, call=_call(given))
    if messages := _messages(given) or list(_from_events(events)):
        transcript = transcript_of(messages, decoded(given.get("gen_ai.system_instructions")))
        model = first(given, "gen_ai.response.model", "gen_ai.request.model")
        for exchange in transcript.exchanges:
            exchange.time, exchange.model = ended, str(model or "")
        return Span(*where, operation == "invoke_agent", transcript)
    if operation in _MODEL_CALLS:
        raise ValueError(
            "this span has no gen_ai.input.messages. "
            "Turn on the capture of message content where it was recorded."
        )
    return Span(*where) if conversation else None


def transcripts_of(trace: Sequence[Span]) -> Iterator[Transcript]:
    """What was said in one trace, whose spans are in the order that they ended.

    An agent's span repeats its model's, so it is read only if those hold no reply. A tool's span
    gives its result to the next reply, unless the messages have it already.
    """
    name = next((span.conversation for span in trace if span.conversation), "")
    models_spoke = any(s.transcript and s.transcript.exchanges and not s.of_agent for s in trace)
    calls: list[Call] = []
    waiting = 0
    for span in trace:
        calls += [span.call] if span.call else []
        if not (transcript := span.transcript) or (span.of_agent and models_spoke):
            continue
        waiting = transcript.unanswered
        if not waiting and transcript.exchanges:
            _complete(transcript.exchanges[-1].calls, calls)
            transcript.name, calls = span.conversation or name, []
            yield transcript
    if waiting:
        yield Transcript(unanswered=1)


def _complete(said: list[Call], ran: Sequence[Call]) -> None:
    for call in ran:
        same = [c for c in said if call.id and c.id == call.id] or [
            c for c in said if c.tool == call.tool and call.args in (c.args, {})
        ]
        if not same:
            said.append(call)
        elif same[0].result is None:
            same[0].result, same[0].failed = call.result, call.failed


def _call(given: dict[str, Any]) -> Call:
    name = given.get("gen_ai.tool.name") or str(given.get("name")).removeprefix("execute_tool ")
    result = decoded(first(given, "gen_ai.tool.call.result", "error.type"))
    args = arguments_of(given.get("gen_ai.tool.call.arguments"))
    return Call(
        str(given.get("gen_ai.tool.call.id") or ""), name, args, result, "error.type" in given
    )


def _messages(given: dict[str, Any]) -> list[Any]:
    """Of several outputs, which are choices, the first counts."""
    heard = _listed(first(given, "gen_ai.input.messages", "gen_ai.prompt"))
    said = _listed(first(given, "gen_ai.output.messages", "gen_ai.completion"))
    if heard or said:
        return heard + (said if given.get("gen_ai.operation.name") == "invoke_agent" else said[:1])
    numbered: dict[tuple[bool, int], dict[str, Any]] = {}
    for key, value in given.items():
        if found := _NUMBERED.fullmatch(key):
            place = (found[1] == "completion", int(found[2]))
            message = numbered.setdefault(place, {"role": "assistant", "content": None})
            if found[3]:
                message = message.setdefault("calls", {}).setdefault(found[3], {})
            message[found[4]] = value
    return [
        message | {"tool_calls": list(message.get("calls", {}).values())}
        for (is_output, number), message in sorted(numbered.items())
        if not (is_output and number)
    ]


def _from_events(events: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Earlier conventions have an event for each message."""
    for event in events:
        if found := _EVENT.fullmatch(str(event.get("name"))):
            given = _attributes(event)
            body = fields_of(decoded(given.get("gen_ai.event.content")) or given)
            inner = decoded(body.get("message"))
            body = inner if isinstance(inner, dict) else body | {"parts": inner}
            yield {"content": None, **body, "role": found[1] or "assistant"}


def _listed(value: Any) -> list[Any]:
    found = decoded(value) or []
    if not isinstance(found, list):
        raise ValueError(f"expected a JSON list, which may have been cut short: {str(found)[:40]}")
    return found


def _attributes(holder: dict[str, Any]) -> dict[str, Any]:
    given = decoded(holder.get("attributes")) or {}
    return _pairs(given) if isinstance(given, list) else fields_of(given)


def _pairs(pairs: Any) -> dict[str, Any]:
    return {str(p.get("key")): _plain(p.get("value")) for p in map(fields_of, _listed(pairs))}


def _plain(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if not isinstance(value, dict):
        return value
    kind, inner = next(iter(value.items()), ("", None))
    if kind.startswith("array"):
        return list(map(_plain, _listed(fields_of(inner).get("values"))))
    if kind.startswith("kvlist"):
        return _pairs(fields_of(inner).get("values"))
    return int(str(inner)) if kind.startswith("int") else inner
