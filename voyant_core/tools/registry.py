"""A tool is one typed function. The registry derives its schema from the signature."""

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, TypeAdapter, create_model

from voyant_core.errors import InputError, nearest
from voyant_core.records import ROUTES, Origin, Route

F = TypeVar("F", bound=Callable[..., Any])


class NoData(Exception):
    """The tool worked and found nothing, or lacks a key. The message is shown to the traveller."""


class ToolError(Exception):
    """The tool failed. The message is shown to the traveller."""


class Item(BaseModel):
    """A part of a result. A field named `source` or `url` labels the facts beside and below it."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class Result(Item):
    """A tool's whole result. `source` replaces the usual one, as when a fallback answered."""

    source: str | None = None


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    routes: tuple[Route, ...]
    source: str
    origin: Origin
    offline: bool
    consent: bool
    timeout: float
    function: Callable[..., Any]

    @functools.cached_property
    def takes_context(self) -> bool:
        return "context" in inspect.signature(self.function).parameters

    @functools.cached_property
    def arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(self.function).parameters.items()
            if name != "context"
        }
        return create_model(self.name, __base__=Item, **fields)

    @functools.cached_property
    def result(self) -> TypeAdapter[Any]:
        return TypeAdapter(get_type_hints(self.function).get("return", Any))

    @functools.cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(name for name, f in self.arguments.model_fields.items() if f.is_required())


_TOOLS: dict[str, Tool] = {}


def tool(
    *,
    routes: Sequence[Route],
    source: str | None = None,
    offline: bool = False,
    consent: bool = False,
    timeout: float = 20,
) -> Callable[[F], F]:
    """Offer a typed function, async or not, to the planner on these routes.

    The docstring's first line is what the planner reads. An argument named like a slot is filled
    from the thread's memory, and one named `context` receives the turn's `Context`. The function
    returns a pydantic model or a dict, or None for no data.

    `offline` says that it can answer with no network, so golden runs call it for real. `consent`
    makes the agent ask first. `timeout` is in seconds. A second tool of one name replaces the
    first, so a notebook cell can be run again.
    """

    def register(function: F) -> F:
        name = function.__name__
        for route in routes:
            if route not in ROUTES:
                raise InputError(f"tool {name}: unknown route '{route}'. {nearest(route, ROUTES)}")
        if not function.__doc__:
            raise InputError(f"tool {name} needs a docstring: its first line guides the planner")
        for parameter in inspect.signature(function).parameters.values():
            if parameter.annotation is parameter.empty:
                raise InputError(f"tool {name}: give the argument '{parameter.name}' a type")
        if not function.__module__.startswith("voyant_core."):
            _load_built_in()  # or a built-in tool of this name would replace the user's later
        _TOOLS[name] = Tool(
            name=name,
            description=function.__doc__.strip().splitlines()[0],
            routes=tuple(routes),
            source=source or name,
            origin="embedded" if offline else "live",
            offline=offline,
            consent=consent,
            timeout=timeout,
            function=function,
        )
        return function

    return register


def all_tools() -> Mapping[str, Tool]:
    """Every tool by name, in an order that does not depend on imports."""
    _load_built_in()
    return dict(sorted(_TOOLS.items()))


@functools.cache
def _load_built_in() -> None:
    for module in pkgutil.iter_modules([str(Path(__file__).parents[1] / "travel/tools")]):
        importlib.import_module(f"voyant_core.travel.tools.{module.name}")
