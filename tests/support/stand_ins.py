"""Loopback stand-ins for ten providers. Each refuses what that provider is documented to refuse.

The wording of the errors is model-made, after the providers' documentation and public bug reports.
"""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.model_server import Raw, plan, verdict

KEY = "made-up-key-0001"
REPLY = "Japan uses the yen, and Peru the sol."
ARGUMENTS = '{"country": "Peru"}'
SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}
DETAILS = [{"type": "reasoning.encrypted", "data": "c2VhbGVk", "index": 0}]
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2VhbGVk"}


def nodes(schema):
    yield schema
    for inner in (*schema.get("properties", {}).values(), *schema.get("anyOf", ())):
        yield from nodes(inner)
    if "items" in schema:
        yield from nodes(schema["items"])


def schema_of(body):
    return body.get("response_format", {}).get("json_schema", {}).get("schema", {})


def stage_of(body):
    system = (body.get("messages") or body["input"])[0]["content"]
    return "verify" if "revised_answer" in system else "plan" if "confidence" in system else "blend"


def callers(body):
    return [message for message in body["messages"] if message.get("tool_calls")]


def refusal(message, status=400, **fields):
    return Raw({"error": {"message": message, "type": "invalid_request_error", **fields}}, status)


def strict_mode(body):
    if body.get("response_format", {}).get("json_schema", {}).get("strict"):
        objects = [node for node in nodes(schema_of(body)) if node.get("type") == "object"]
        closed = all(
            o.get("additionalProperties") is False and o["required"] == list(o["properties"])
            for o in objects
        )
        if schema_of(body).get("type") != "object" or not closed:
            return refusal("Invalid schema for response_format.", param="response_format")


def openai(body):
    if "max_tokens" in body:
        return refusal("Use 'max_completion_tokens' instead.", param="max_tokens")
    if body.get("temperature", 1) != 1:
        return refusal("Only the default (1) value is supported.", param="temperature")
    if "input" in body:
        answered = any(item.get("type") == "function_call" for item in body["input"])
        if answered and THOUGHT not in body["input"]:
            return refusal("A function_call came without its required 'reasoning' item.")
    elif "tools" in body:
        text = "Function tools with reasoning_effort are not supported. Use /v1/responses."
        return refusal(text, param="reasoning_effort")
    return strict_mode(body)


def anthropic(body):
    every = list(nodes(schema_of(body)))
    unions = sum("anyOf" in node or isinstance(node.get("type"), list) for node in every)
    optional = sum(len(n.get("properties", ())) - len(n.get("required", ())) for n in every)
    if any({"maxItems", "minimum", "maximum", "maxLength"} & set(node) for node in every):
        return refusal("output_config.format.schema: a constraint is not supported")
    if unions > 16 or optional > 24:
        return refusal("Schemas contains too many parameters with union types or optional ones")
    return strict_mode(body)


def gemini(body):
    def invalid(message):
        return Raw([{"error": {"code": 400, "message": message}}], 400)

    if "seed" in body:
        return invalid('Invalid JSON payload received. Unknown name "seed": Cannot find field.')
    if any("maxItems" in n or n.get("properties") == {} for n in nodes(schema_of(body))):
        return invalid("Request contains an invalid argument.")
    if any(m["tool_calls"][0].get("extra_content") != SIGNATURE for m in callers(body)):
        return invalid("Function call is missing a thought_signature.")


def openrouter(body):
    unsealed = any(message.get("reasoning_details") != DETAILS for message in callers(body))
    if inner := refusal("Expected a `thinking` block") if unsealed else anthropic(body):
        return refusal("Provider returned error", metadata={"raw": json.dumps(inner.body)})


def azure(body):
    if "max_tokens" in body:
        return refusal("Unsupported parameter: 'max_tokens'.", code="unsupported_parameter")
    return strict_mode(body)


def deepseek(body):
    if schema_of(body):
        return refusal("This response_format type is unavailable now")
    if "response_format" in body and "json" not in json.dumps(body["messages"]).lower():
        return refusal("Prompt must contain the word 'json' in some form")
    if body.get("max_tokens", 0) > 65536:
        return refusal("Invalid max_tokens value")
    if any("reasoning_content" not in message for message in callers(body)):
        return refusal("The reasoning_content in the thinking mode must be passed back.")


def groq(body):
    for tool in body.get("tools", ()):
        parameters = tool["function"]["parameters"]
        if "required" in parameters and not parameters.get("properties"):
            return refusal("invalid JSON schema for tool: 'required' present but no 'properties'")
    if any("reasoning" in message for message in callers(body)):
        return refusal("'messages.2' : for 'role:assistant' property 'reasoning' is unsupported")
    if body.get("max_tokens", 0) > 6000:
        text = "Request too large on tokens per minute (TPM): Limit 8000"
        return refusal(text, 413, code="rate_limit_exceeded")
    return strict_mode(body)


def mistral(body):
    if extra := {"seed", "stream_options", "max_completion_tokens"} & set(body):
        wrong = [{"loc": ["body", name], "msg": "Extra inputs are not permitted"} for name in extra]
        return Raw({"object": "error", "message": {"detail": wrong}}, 422)
    ids = [m["tool_call_id"] for m in body["messages"] if m["role"] == "tool"]
    if not all(len(each) == 9 and each.isalnum() for each in ids):
        return Raw({"object": "error", "message": "Tool call id must be a-z, A-Z, 0-9"}, 400)


def ollama(body):
    if "tools" in body and "response_format" in body:
        return refusal("with a format, the model makes no tool call")


def vllm(body):
    asked = len(json.dumps(body["messages"])) // 4 + body.get("max_tokens", 0)
    if asked > 8192:
        text = f"This model's maximum context length is 8192 tokens. You requested {asked} tokens."
        return Raw({"object": "error", "message": text, "type": "BadRequestError"}, 400)


@dataclass(frozen=True)
class Profile:
    """`on_message` and `on_call` are the provider's own fields beside a tool call."""

    rules: Callable
    address: str = "/v1"
    on_message: dict = field(default_factory=dict)
    on_call: dict = field(default_factory=dict)
    key_header: tuple[str, str] = ("authorization", f"Bearer {KEY}")
    responses: bool = False


PROFILES = {
    "OpenAI": Profile(openai, responses=True),
    "Anthropic": Profile(anthropic, "/v1/"),
    "Gemini": Profile(gemini, "/v1beta/openai/", on_call={"extra_content": SIGNATURE}),
    "OpenRouter": Profile(openrouter, "/api/v1", {"reasoning_details": DETAILS}),
    "Azure": Profile(
        azure, "/openai/deployments/mine?api-version=2025-01-01", key_header=("api-key", KEY)
    ),
    "DeepSeek": Profile(deepseek, "", {"reasoning_content": "Peru is missing."}),
    "Groq": Profile(groq, "/openai/v1", {"reasoning": "Peru is missing."}),
    "Mistral": Profile(mistral),
    "Ollama": Profile(ollama),
    "vLLM": Profile(vllm),
}


def conformed(value, schema):
    """`value` with each required field that it lacks left empty, as a held model would write it."""
    if isinstance(value, list):
        return [conformed(item, schema.get("items", {})) for item in value]
    if not isinstance(value, dict):
        return value
    for option in schema.get("anyOf", ()):
        if option.get("properties", {}).get("tool", {}).get("enum") == [value.get("tool")]:
            schema = option
    fields = schema.get("properties", {})
    empty = {"string": "", "array": []}
    blanks = {name: empty.get(fields[name].get("type")) for name in schema.get("required", ())}
    return blanks | {name: conformed(inner, fields.get(name, {})) for name, inner in value.items()}


class StandIn(ThreadingHTTPServer):
    """Plans a look-up of Japan, calls for Peru while it writes, and passes its reply."""

    def __init__(self, profile):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.profile, self.served, self.refused, self.keys = profile, [], [], set()
        self.url = f"http://127.0.0.1:{self.server_port}{profile.address}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def message(self, body):
        if (stage := stage_of(body)) != "blend":
            answer = json.loads(plan() if stage == "plan" else verdict())
            return {"content": json.dumps(conformed(answer, schema_of(body)))}
        last = (body.get("messages") or body["input"])[-1]
        if "tools" not in body or last.get("role") != "user":
            result = last.get("content") or last["output"]
            reply = "Japan uses the yen." if last.get("role") == "user" else REPLY
            return {"content": result if result.startswith("gate=") else reply}
        function = {"name": "country", "arguments": ARGUMENTS}
        call = {"id": "aB3dE6gH9", "type": "function", "function": function} | self.profile.on_call
        return {"content": None, "tool_calls": [call]} | self.profile.on_message


def chat_events(message, streamed):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100}
    finish = {"finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
    if not streamed:
        return [
            {"choices": [{"message": {"role": "assistant"} | message} | finish], "usage": usage}
        ]
    if text := message["content"]:
        deltas = [{"content": text[start : start + 9]} for start in range(0, len(text), 9)]
    else:
        call = message["tool_calls"][0] | {"index": 0}
        opened = call | {"function": call["function"] | {"arguments": ARGUMENTS[:5]}}
        rest = {"index": 0, "function": {"arguments": ARGUMENTS[5:]}}
        deltas = [message | {"tool_calls": [opened]}, {"tool_calls": [rest]}]
    ending = [{"choices": [{"delta": {}} | finish]}, {"choices": [], "usage": usage}]
    return [{"choices": [{"delta": delta}]} for delta in deltas] + ending


def responses_events(message, streamed):
    text = message["content"] or ""
    output = [{"type": "message", "content": [{"type": "output_text", "text": text}]}]
    for call in message.get("tool_calls", ()):
        output = [THOUGHT, {"type": "function_call", "call_id": call["id"], **call["function"]}]
    response = {"output": output, "usage": {"input_tokens": 1000, "output_tokens": 100}}
    if not streamed:
        return [response]
    pieces = (text[start : start + 9] for start in range(0, len(text), 9))
    deltas = [{"type": "response.output_text.delta", "delta": piece} for piece in pieces]
    return [*deltas, {"type": "response.completed", "response": response}]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        profile, (header, key) = self.server.profile, self.server.profile.key_header
        root, mark, query = profile.address.partition("?")
        call = "responses" if "input" in body and profile.responses else "chat/completions"
        self.server.keys.add(self.headers[header])
        if self.path != f"{root.rstrip('/')}/{call}{mark}{query}":
            refused = refusal("Not found", 404)
        else:
            refused = refusal("No key", 401) if self.headers[header] != key else profile.rules(body)
        (self.server.refused if refused else self.server.served).append(body)
        if refused:
            return self.answer(refused.status, "application/json", json.dumps(refused.body))
        events = responses_events if "input" in body else chat_events
        sent = [json.dumps(each) for each in events(self.server.message(body), body.get("stream"))]
        if not body.get("stream"):
            return self.answer(200, "application/json", sent[0])
        self.answer(200, "text/event-stream", "".join(f"data: {e}\n\n" for e in [*sent, "[DONE]"]))

    def answer(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass
