"""Messages as OpenAI, Anthropic and OpenTelemetry write them, gathered into exchanges."""

import datetime as dt
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter, ValidationError

from voyant_core.errors import nearest

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_TEXTS = ("text", "input_text", "output_text", "refusal")
_CALLS = ("tool_use", "tool_call", "function_call", "function")
_RESULTS = ("tool_result", "tool_call_response", "function_call_output")
_UNSPOKEN = ("thinking", "redacted_thinking", "reasoning")
_MOMENT = TypeAdapter(dt.datetime)


@dataclass
class Call:
    """A tool call. `result` is text or any JSON value, and None if the log has none."""

    id: str
    tool: str
    args: dict[str, Any]
    result: Any = None
    failed: bool = False


@dataclass
class Exchange:
    """What a user said, and all that the agent did and said before they spoke again."""

    message: str
    system: str
    reply: str = ""
    calls: list[Call] = field(default_factory=list)
    time: dt.datetime | None = None
    model: str = ""


@dataclass
class Transcript:
    """A conversation's answered exchanges. `greeting` is what the agent said before the first."""

    name: str = ""
    greeting: str = ""
    exchanges: list[Exchange] = field(default_factory=list)
    unanswered: int = 0


def transcript_of(messages: Sequence[Any], system: Any = None) -> Transcript:
    """Raises ValueError, naming the message, for one that is in no known form."""
    reader = _Reader(text_of(system))
    for number, message in enumerate(messages, 1):
        try:
            reader.read(fields_of(message))
        except ValueError as error:
            raise ValueError(f"message {number}: {error}") from None
    transcript = reader.transcript
    if transcript.exchanges and not reader.answered:
        transcript.exchanges.pop()
        transcript.unanswered = 1
    return transcript


def fields_of(value: Any) -> dict[str, Any]:
    """An object with its keys in lower case."""
    if not isinstance(value, dict):
        raise ValueError(f"expected a JSON object, not {json.dumps(value)[:40]}")
    return {key.strip().lower(): inner for key, inner in value.items()}


def first(fields: dict[str, Any], *names: str) -> Any:
    """The first of these fields that has a value."""
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def decoded(value: Any) -> Any:
    """The JSON value in a text that holds one; anything else as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def time_of(fields: dict[str, Any], *more: str) -> dt.datetime | None:
    """A record's time, as ISO text or counted from 1970. One with no zone is in UTC."""
    given = first(fields, *more, "timestamp", "created_at", "createdat", "created", "time")
    if given is None:
        return None
    if str(given).isdecimal() and len(str(given)) > 13:  # microseconds or nanoseconds
        given = int(given) / 10 ** (len(str(given)) - 10)
    try:
        moment = _MOMENT.validate_python(given)
    except ValidationError:
        cause = f"the time {json.dumps(given)[:40]} is neither ISO 8601 nor Unix time"
        raise ValueError(cause) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=dt.UTC)


def text_of(content: Any) -> str:
    """The words in a text or a list of blocks. A picture or a file leaves its kind in brackets."""
    words = (
        str(first(block, "text", "content", "refusal") or "") if kind in _TEXTS else f"[{kind}]"
        for kind, block in _blocks(content)
        if not kind.endswith((*_CALLS, *_RESULTS, *_UNSPOKEN))
    )
    return _joined(*words)


def _blocks(content: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    for item in content if isinstance(content, list) else [] if content is None else [content]:
        block = fields_of(item) if isinstance(item, dict) else {"text": str(item)}
        if not block.keys() & {"type", "text", "content"}:
            block = {"text": json.dumps(item, ensure_ascii=False)}
        yield str(block.get("type") or "text").lower(), block


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))


class _Reader:
    def __init__(self, system: str) -> None:
        self.transcript, self.answered = Transcript(), False
        self._system = system
        self._calls: list[Call] = []

    def read(self, message: dict[str, Any]) -> None:
        role, content = _role_and_content(message)
        blocks = list(_blocks(content))
        results = [block for kind, block in blocks if kind.endswith(_RESULTS)]
        calls = [block for kind, block in blocks if kind.endswith(_CALLS)]
        asked = decoded(first(message, "tool_calls", "function_call")) or []
        calls += map(fields_of, asked if isinstance(asked, list) else [asked])
        self._calls += map(_call, calls)
        for result in results or ([message] if role == "tool" else []):
            self._answer(result)
        if role == "system":
            self._system = _joined(self._system, text_of(content))
        elif role == "user" and (text := text_of(content)):
            self._hear(text, interrupts=bool(results))
        elif role == "assistant":
            self._say(text_of(content), message)
            if calls or text_of(content):
                self.answered = bool(text_of(content)) and len(calls) <= len(results)

    def _hear(self, text: str, interrupts: bool) -> None:
        exchanges = self.transcript.exchanges
        if exchanges and (interrupts or not exchanges[-1].reply):
            exchanges[-1].message = _joined(exchanges[-1].message, text)
        else:
            self._calls = [] if exchanges else self._calls
            exchanges.append(Exchange(text, self._system, calls=self._calls))
        self.answered = False

    def _say(self, text: str, message: dict[str, Any]) -> None:
        if not self.transcript.exchanges:
            self.transcript.greeting = _joined(self.transcript.greeting, text)
            return
        exchange = self.transcript.exchanges[-1]
        exchange.reply, exchange.system = _joined(exchange.reply, text), self._system
        exchange.time = time_of(message) or exchange.time
        exchange.model = str(message.get("model") or exchange.model)

    def _answer(self, block: dict[str, Any]) -> None:
        """A result goes to the call with its id, or else with its name, or else to the next."""
        key = str(first(block, "tool_call_id", "tool_use_id", "call_id", "id") or "")
        name = str(block.get("name") or "")
        waiting = [call for call in self._calls if call.result is None]
        fitting = [call for call in waiting if key and call.id == key] or [
            call for call in waiting if name in ("", call.tool) and not (key and call.id)
        ]
        if not fitting:
            self._calls += (fitting := [Call(key, name or "tool", {})])
        result = first(block, "content", "parts", "response", "result", "output")
        if isinstance(result, list) and result and all(map(_is_text_block, result)):
            result = text_of(result)
        fitting[0].result = "" if result is None else decoded(result)
        fitting[0].failed = block.get("is_error") is True or block.get("status") == "error"


def _role_and_content(message: dict[str, Any]) -> tuple[str, Any]:
    role = str(message.get("role") or "").strip().lower()
    kind = str(message.get("type") or "")
    if not role and kind.endswith((*_CALLS, *_RESULTS, *_UNSPOKEN)):  # the Responses API's items
        return "tool" if kind.endswith(_RESULTS) else "assistant", [message]
    if role not in _ROLES:
        cause = f"there is no role '{role[:40]}'" if role else "it has no role"
        raise ValueError(f"{cause}. {nearest(role, ('system', 'user', 'assistant', 'tool'))}")
    if not message.keys() & {"content", "parts", "refusal", "tool_calls", "function_call"}:
        raise ValueError("it has no 'content'")
    return _ROLES[role], first(message, "content", "parts", "refusal")


def _is_text_block(item: Any) -> bool:
    return isinstance(item, dict) and item.get("type") in _TEXTS


def _call(block: dict[str, Any]) -> Call:
    inner = fields_of(block["function"]) if block.get("function") else block
    if not inner.get("name"):
        raise ValueError("a tool call has no name")
    name = str(first(block, "call_id", "id") or "")
    return Call(name, str(inner["name"]), arguments_of(first(inner, "arguments", "input", "args")))


def arguments_of(given: Any) -> dict[str, Any]:
    """Arguments that are no JSON object, as a model sometimes writes them, are kept as one."""
    args = decoded(given)
    return args if isinstance(args, dict) else {} if args is None else {"arguments": args}
