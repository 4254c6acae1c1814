"""The blend stage: the model writes the reply from the facts, and may call for more."""

import asyncio
import datetime as dt
import functools
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from voyant_core.agent.dates import counted_days
from voyant_core.agent.memory import Memory
from voyant_core.llm import schema
from voyant_core.llm.caller import Caller
from voyant_core.llm.parsing import json_object, text_of, validated
from voyant_core.llm.request import Unusable
from voyant_core.records import Plan, Receipt, ToolCall
from voyant_core.tools.execution import Context, run_tool
from voyant_core.tools.registry import Tool, all_tools
from voyant_core.verify.evidence import day, facts_of, one_line, render

_MAX_TOKENS = 300
_TOOL_ROUNDS = 2
_CALLS_A_ROUND = 8
# Given today's date, a small model states an undated fact or an old rate "as of" that day.
_TIMELESS = ("country", "policy", "attractions", "currency")
_CALL_AS_TEXT = re.compile(
    r"<\|?tool_call|\[TOOL_CALLS\]|<function[= ]|"
    r'"(name|tool)"\s*:.*"(arguments|parameters|args)"\s*:',
    re.DOTALL,
)


async def act(calls: Sequence[ToolCall], context: Context) -> list[list[Receipt]]:
    """Run the calls at once. Each gives its own receipt, after those of tools that it used."""
    return await asyncio.gather(*(run_tool(call.tool, call.args, context) for call in calls))


async def blend(
    plan: Plan, receipts: list[Receipt], memory: Memory, context: Context, caller: Caller
) -> str:
    """The draft reply. The receipts of any further calls are added to `receipts`."""
    part, details = _case(plan, receipts, memory)
    message = one_line(context.messages[-1])
    dated = part == "chat" or (part == "blend" and plan.route not in _TIMELESS)
    lines = [_calendar(context.today, message) if dated else "", *memory.recap(message), details]
    user = "\n".join([*filter(None, lines), f"Message: {message}"])
    request = caller.request("blend", caller.prompt.part(part), user, _MAX_TOKENS)
    # The embedded models' templates have no tools, and a guarded tool is never the model's call.
    offered = {
        tool.name: tool
        for tool in all_tools().values()
        if plan.route in tool.routes and not tool.consent
        if part in ("blend", "no data") and not caller.models.embedded
    }
    for _ in range(_TOOL_ROUNDS if offered else 0):
        answer, calls = await caller.ask(
            replace(request, tools=tuple(map(_function, offered.values()))),
            lambda message: (message, _calls(message, offered)),
        )
        if not calls:
            return _reply(answer)
        answers = [answer]
        for sent, found in zip(answer["tool_calls"], await act(calls, context), strict=True):
            receipts += found
            content = render(facts_of(found))
            answers.append({"role": "tool", "tool_call_id": sent.get("id"), "content": content})
        request = replace(request, messages=(*request.messages, *answers))
    return await caller.ask(request, _reply)


def _calendar(today: dt.date, message: str) -> str:
    """Today's date, and that of each day which the message counts to and a model would miscount."""
    days = {"today": today, **dict(counted_days(message, today))}
    return "\n".join(f"{words.capitalize()}: {day(date)}" for words, date in days.items())


def _case(plan: Plan, receipts: Sequence[Receipt], memory: Memory) -> tuple[str, str]:
    """The part of the prompt that fits the turn, and what the model needs to know for it."""
    if plan.missing:
        return "ask", f"Topic: {plan.route}\nMissing: {', '.join(plan.missing)}"
    if plan.consent:
        steps = (all_tools()[call.tool].description for call in plan.calls)
        return "consent", f"Step: {' '.join(steps)}"
    if plan.route == "system" and not receipts:
        return "chat", ""
    basis = receipts or memory.receipts
    if any(receipt.status == "ok" for receipt in basis):
        return "blend", f"Facts:\n{render(facts_of(basis))}"
    reasons = dict.fromkeys(one_line(f.value) for f in facts_of(basis) if f.key == "no_data")
    return "no data", f"Reason: {'; '.join(reasons) or 'no tool covers this'}"


@functools.lru_cache(256)
def _function(tool: Tool) -> dict[str, Any]:
    parameters = schema.of_model(tool.arguments)
    return {
        "type": "function",
        "function": {"name": tool.name, "description": tool.description, "parameters": parameters},
    }


def _calls(message: dict[str, Any], offered: dict[str, Tool]) -> list[ToolCall]:
    """The tool calls in a message; if there are none, the message must be a sound reply."""
    calls = []
    for sent in message.get("tool_calls", ()):
        try:
            name, text = sent["function"]["name"], sent["function"].get("arguments") or "{}"
            args = json_object(text)
        except (LookupError, TypeError, AttributeError):
            raise Unusable("a tool call needs a name, and arguments as JSON text") from None
        if name not in offered:
            raise Unusable(f"the tool {name} is not on offer")
        args = {key: value for key, value in args.items() if value is not None}
        validated(offered[name].arguments, args)
        calls.append(ToolCall(tool=name, args=args))
    if len(calls) > _CALLS_A_ROUND:
        raise Unusable(f"at most {_CALLS_A_ROUND} tool calls can be made at once")
    if not calls:
        _reply(message)
    return calls


def _reply(message: dict[str, Any]) -> str:
    if message.get("tool_calls"):
        raise Unusable("no more tools can be called")
    text = text_of(message)
    if _CALL_AS_TEXT.search(text):
        raise Unusable("a tool call was written as text")
    return text
