"""Loading golden files. Every mistake is reported with its file and line before anything runs."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from voyant_core.errors import InputError, nearest
from voyant_core.evaluate import yamltree
from voyant_core.evaluate.golden import Conversation, as_date
from voyant_core.evaluate.yamltree import Place
from voyant_core.prompts import Prompts
from voyant_core.tools.registry import Tool, all_tools


class _Mistake(Exception):
    def __init__(self, place: Place, cause: str) -> None:
        self.place, self.cause = place, cause


def read_suite(paths: Sequence[Path], tags: Collection[str] = ()) -> Iterator[Conversation]:
    """The conversations in these files and folders; with `tags`, those with such a tag or id."""
    wanted = {tag.lower() for tag in tags}
    seen: dict[str, str] = {}
    known: set[str] = set()
    for path in golden_files(paths):
        count = len(seen)
        for data, lines in yamltree.items(path):
            try:
                conversation = _conversation(data)
                if conversation.id in seen:
                    cause = f"the id '{conversation.id}' is already used at {seen[conversation.id]}"
                    raise _Mistake(("id",), cause)
            except _Mistake as mistake:
                line = yamltree.line_of(lines, mistake.place)
                raise InputError(mistake.cause, path, line) from None
            seen[conversation.id] = f"{path}:{lines[()]}"
            names = {name.lower() for name in (conversation.id, *conversation.tags)}
            known |= names if wanted else set()
            if not wanted or names & wanted:
                yield conversation
        if len(seen) == count:
            raise InputError("there is no conversation in this file", path, 1)
    if unknown := wanted - known:
        raise InputError(
            f"no conversation has the tag '{min(unknown)}'. {nearest(min(unknown), known)}"
        )


def golden_files(paths: Sequence[Path]) -> list[Path]:
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(
                "there is no such file or folder. `voyant init DIR` makes a suite.", path
            )
        found = [path] if path.is_file() else _yaml_files(path)
        if not found:
            raise InputError("there is no .yaml file in this folder", path)
        files |= {file.resolve(): file for file in found}
    return list(files.values())


def _yaml_files(folder: Path) -> list[Path]:
    """Hidden files are editors' copies, and `review` holds drafts that are not yet tests."""
    return sorted(
        file
        for file in folder.rglob("*.[yY]*[lL]")
        if file.suffix.lower() in (".yaml", ".yml")
        and not any(p.startswith(".") or p == "review" for p in file.relative_to(folder).parts)
    )


def _conversation(data: Any) -> Conversation:
    if not isinstance(data, dict):
        raise _Mistake((), "expected a conversation, with the keys id and turns")
    try:
        conversation = Conversation.model_validate(data)
    except ValidationError as error:
        raise _explained(error, Conversation, ()) from None
    for index, entry in enumerate(conversation.world):
        place: Place = ("world", index)
        tool = _tool(entry.tool, (*place, "tool"))
        _fields(entry.when, tool.arguments.model_fields, (*place, "when"))
        if sum(key in entry.model_fields_set for key in ("result", "error", "empty")) != 1:
            raise _Mistake(place, "give exactly one of result, error and empty")
        try:
            if entry.result:
                tool.result.validate_python(entry.result)
        except ValidationError as error:
            raise _explained(error, tool.result._type, (*place, "result")) from None
    for index, step in enumerate(conversation.turns):
        place, expect = ("turns", index, "expect"), step.expect
        _fields(
            expect.slots, tuple(Prompts.load("compact").meta_agent.config.slots), (*place, "slots")
        )
        routes = Prompts.load("compact").meta_agent.config.routes
        if expect.route and expect.route not in routes:
            hint = nearest(expect.route, routes)
            raise _Mistake((*place, "route"), f"there is no route '{expect.route}'. {hint}")
        for number, call in enumerate(expect.calls):
            tool = _tool(call.tool, (*place, "calls", number))
            _fields(call.args, tool.arguments.model_fields, (*place, "calls", number, "args"))
        for name in expect.no_calls if isinstance(expect.no_calls, tuple) else ():
            _tool(name.lower(), (*place, "no_calls"))
    return conversation


def _tool(name: str, place: Place) -> Tool:
    tools = all_tools()
    if name not in tools:
        raise _Mistake(place, f"there is no tool '{name}'. {nearest(name, tools)}")
    return tools[name]


def _fields(values: dict[str, Any], allowed: Collection[str], place: Place) -> None:
    """Refuse unknown names, and bring dates to ISO form."""
    for name, value in values.items():
        if name not in allowed:
            hint = " A value with a comma needs quotes." if value is None else ""
            raise _Mistake((*place, name), f"unknown key '{name}'. {nearest(name, allowed)}{hint}")
        if name in ("date", "end_date"):
            try:
                values[name] = as_date(value)
            except ValueError as error:
                raise _Mistake((*place, name), f"{name}: {error}") from None


def _explained(error: ValidationError, model: Any, base: Place) -> _Mistake:
    # A misspelt key also shows up as a missing one; the misspelling is the cause.
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    place = problem["loc"]
    name = next((part for part in reversed(place) if isinstance(part, str)), "result")
    if problem["type"] == "extra_forbidden":
        cause = f"unknown key '{name}'. {nearest(name, _keys_at(model, place[:-1]))}"
    elif problem["type"] == "missing":
        cause = f"the key '{name}' is missing"
    elif problem["type"] == "literal_error":
        choices = problem["ctx"]["expected"].split("'")[1::2]
        cause = f"{name} cannot be '{problem['input']}'. {nearest(str(problem['input']), choices)}"
    else:
        cause = f"{name}: {problem['msg'].removeprefix('Value error, ')}"
    return _Mistake((*base, *place), cause)


def _keys_at(kind: Any, place: Place) -> list[str]:
    if not (isinstance(kind, type) and issubclass(kind, BaseModel)):
        return [key for inner in get_args(kind) for key in _keys_at(inner, place)]
    names = [part for part in place if isinstance(part, str)]
    if not names:
        return list(kind.model_fields)
    field = kind.model_fields.get(names[0])
    return _keys_at(field.annotation, tuple(names[1:])) if field else []
