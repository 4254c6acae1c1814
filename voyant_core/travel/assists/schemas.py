"""The assist that narrows the plan's schema."""

import functools
from collections.abc import Sequence

from voyant_core.agent.assists import Situation, assist
from voyant_core.agent.plan_format import call_schema, slots_schema
from voyant_core.llm.schema import Schema, obj
from voyant_core.tools.registry import Tool

_MOST_CALLS = 4
_DATES = ("date", "end_date")


@assist("plan_schema")
def tight_schema(schema: Schema, now: Situation) -> Schema:
    """Few calls and no `clear`. On the embedded model, a route admits only its own tools."""
    if now.embedded:
        return by_route(
            now.config.routes, tuple(now.config.slots.items()), tuple(now.tools.values())
        )
    fields = {name: kind for name, kind in schema["properties"].items() if name != "clear"}
    return obj(fields | {"calls": fields["calls"] | {"maxItems": _MOST_CALLS}})


@functools.lru_cache(4)
def by_route(
    routes: tuple[str, ...], slots: tuple[tuple[str, str], ...], tools: tuple[Tool, ...]
) -> Schema:
    return {"anyOf": [_shape(r, dict(slots), [t for t in tools if r in t.routes]) for r in routes]}


def _shape(route: str, slots: dict[str, str], tools: Sequence[Tool]) -> Schema:
    """No room for what other assists do: dates, and copying slots into the first call."""
    first, further = call_schema(tools, slots), call_schema(tools, _DATES)
    useful = {name for tool in tools for name in tool.arguments.model_fields}
    useful |= {"country", "passport"} if route == "policy" else set()
    askable = [name for name in slots if name in useful - {"travellers", *_DATES}]
    lists: list[Schema] = [{"const": []}] if route == "system" or not tools else []
    lists += [{"prefixItems": [first, *[further] * more]} for more in range(3) if tools]
    return obj(
        {
            "route": {"const": route},
            "confidence": {"enum": [0.3, 0.5, 0.7, 0.9]},
            "slots": slots_schema(
                {n: kind for n, kind in slots.items() if n in useful - {*_DATES}}
            ),
            "missing": {"type": "array", "items": {"enum": askable}, "maxItems": 2}
            if askable
            else {"const": []},
            "calls": {"anyOf": lists},
            "consent": {"type": "boolean"} if any(t.consent for t in tools) else {"const": False},
        }
    )
