"""JSON schemas in the forms that model servers accept."""

import json
import re
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]

_KEPT = ("type", "enum", "const", "required", "description", "minimum", "maximum")
# Claude and Gemini refuse these, so only the parser holds a hosted model to them.
_BOUNDS = ("maxItems", "minItems", "maxLength", "minLength", "minimum", "maximum", "pattern")
_MOST_UNIONS = 16  # Claude's limit
_BLANK = "Empty if not given."
_SCALAR = re.compile(r"true|false|-?(0|[1-9]\d*)(\.\d+)?")
_FILLER = "none"  # Groq and Gemini refuse an object with no properties
_AS_TEXT = ("integer", "number", "boolean")


def obj(properties: Schema, *, required: bool = True) -> Schema:
    """A closed object whose properties are all required, or all optional."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties) if required else [],
        "additionalProperties": False,
    }


def of_model(model: type[BaseModel]) -> Schema:
    """A model's schema with references inlined, and with no nulls, titles or formats."""
    schema = model.model_json_schema()
    return _lean(schema, schema.get("$defs", {}))


def _lean(node: Schema, definitions: Schema) -> Schema:
    if "$ref" in node:
        return _lean(definitions[node["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in node:
        options = [_lean(o, definitions) for o in node["anyOf"] if o.get("type") != "null"]
        return options[0] if len(options) == 1 else {"anyOf": options}
    lean = {key: node[key] for key in _KEPT if key in node}
    if "items" in node:
        lean["items"] = _lean(node["items"], definitions)
    if node.get("type") == "object":
        inner = {name: _lean(p, definitions) for name, p in node.get("properties", {}).items()}
        lean = obj(inner, required=False) | lean
    return lean


def strict(node: Schema) -> Schema:
    """A form that every provider takes: no bounds, few unions, and every property required.

    An optional property may be null or, if that makes too many unions, blank: first the texts and
    lists, then numbers and booleans too, written as text. `unblanked` reads the answer back.
    """
    for blank in ((), ("string", "array"), ("string", "array", "object", *_AS_TEXT)):
        shape = _strict(node, blank)
        if json.dumps(shape).count('"anyOf"') <= _MOST_UNIONS:
            break
    return shape


def _strict(node: Schema, blank: tuple[str, ...]) -> Schema:
    node = {key: value for key, value in node.items() if key not in _BOUNDS}
    if "anyOf" in node:
        node["anyOf"] = [_strict(option, blank) for option in node["anyOf"]]
    if "items" in node:
        node["items"] = _strict(node["items"], blank)
    if "properties" in node:
        required = node.pop("required", ())
        inner = {name: _strict(each, blank) for name, each in node["properties"].items()}
        node |= obj({n: s if n in required else _optional(s, blank) for n, s in inner.items()})
        if not inner:
            node |= obj({_FILLER: {"type": "string", "enum": [""]}})
    return node


def _optional(node: Schema, blank: tuple[str, ...]) -> Schema:
    kind = node.get("type")
    if kind not in blank:
        options = [o for o in node.get("anyOf", [node]) if o.get("type") != "null"]
        return {"anyOf": [*options, {"type": "null"}]}
    if kind in ("array", "object"):
        return node
    choices = [True, False] if kind == "boolean" else node.get("enum")
    if choices:
        words = [each if isinstance(each, str) else json.dumps(each) for each in choices]
        return node | {"type": "string", "enum": [*words, ""]}
    told = (node.get("description"), kind != "string" and f"({kind})", _BLANK)
    return node | {"type": "string", "description": " ".join(filter(None, told))}


def unblanked(text: str, node: Schema) -> str:
    """An answer in the strict form of `node`, as an answer to `node`. Other text is unchanged."""
    try:
        written = json.loads(text)
        meant = _unblanked(written, node)
    except (ValueError, RecursionError):
        return text
    return text if meant == written else json.dumps(meant, ensure_ascii=False)


def _unblanked(value: Any, node: Schema) -> Any:
    if "anyOf" in node:
        node = next((option for option in node["anyOf"] if _fits(value, option)), {})
    if isinstance(value, list):
        return [_unblanked(item, node.get("items", {})) for item in value]
    if not isinstance(value, dict):
        return value
    if node.get("properties") == {} and value == {_FILLER: ""}:
        return {}
    kept = dict(value)
    for name, inner in node.get("properties", {}).items():
        if name not in value:
            continue
        kept[name] = _unblanked(value[name], inner)
        if name not in node.get("required", ()) and isinstance(value[name], str):
            if not value[name]:
                del kept[name]
            elif inner.get("type") in _AS_TEXT and _SCALAR.fullmatch(value[name]):
                kept[name] = json.loads(value[name])
    return kept


def _fits(value: Any, option: Schema) -> bool:
    """Whether `value` is of this option of a union, whose objects differ in a fixed field."""
    if not isinstance(value, dict):
        return isinstance(value, list) and "items" in option
    fields = option.get("properties", {})
    fixed = {n: s["enum"][0] for n, s in fields.items() if len(s.get("enum", ())) == 1}
    return value.keys() <= fields.keys() and all(value.get(n) == v for n, v in fixed.items())


def plain(node: Schema) -> Schema:
    """A loose form with no bounds and no unions: each union is merged into one open shape."""
    if "anyOf" in node:
        return _merged([plain(o) for o in node["anyOf"] if o.get("type") != "null"])
    loose: Schema = {key: node[key] for key in ("type", "enum", "description") if key in node}
    if "items" in node:
        loose["items"] = plain(node["items"])
    if "properties" in node:
        loose["properties"] = {name: plain(each) for name, each in node["properties"].items()}
    if required := node.get("required"):
        unions = {name for name, each in node["properties"].items() if "anyOf" in each}
        loose["required"] = [name for name in required if name not in unions]
    return loose


def _merged(options: list[Schema]) -> Schema:
    if not options or any(o.get("type") != options[0].get("type") for o in options):
        return {}
    merged = {key: value for key, value in options[0].items() if key in ("type", "items")}
    if all("enum" in option for option in options):
        merged["enum"] = list(dict.fromkeys(word for o in options for word in o["enum"]))
    if fields := [option["properties"] for option in options if "properties" in option]:
        names = dict.fromkeys(name for each in fields for name in each)
        merged["properties"] = {n: _merged([f[n] for f in fields if n in f]) for n in names}
        if required := [n for n in names if all(n in o.get("required", ()) for o in options)]:
            merged["required"] = required
    return merged
