"""The public surface as a flat list. Run as a script, it prints that of the importable version."""

import dataclasses
import importlib
import inspect

import click

import voyant_core
from voyant_core.cli.commands import voyant
from voyant_core.server.app import create_app

# Import paths that the released manual shows.
DOCUMENTED = {"tools.registry": ["NoData", "Result", "tool"], "logs": ["install"]}


def parameters(name, function):
    """A parameter's place matters only if it can be given by position."""
    for place, own in enumerate(inspect.signature(function).parameters.values()):
        at = "keyword" if own.kind is own.KEYWORD_ONLY else place
        yield f"{name}({own.name}) {at}"
        if own.default is not own.empty:
            yield f"{name}({own.name}) optional"


def members(name, kind):
    fields = getattr(kind, "model_fields", ())
    yield from (f"{name}.{field}" for field in fields)
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(kind))
    if not fields and inspect.isfunction(kind.__init__):
        yield from parameters(name, kind.__init__)
    for base in kind.__mro__:
        for member in vars(base) if base.__module__.startswith("voyant_core") else ():
            value = getattr(kind, member, None)
            internal = (getattr(value, "__doc__", None) or "").startswith("Internal")
            if not (member.startswith(("_", "model_config")) or internal):
                yield f"{name}.{member}"
                if inspect.isroutine(value):
                    yield from parameters(f"{name}.{member}", value)


def flags(path, command):
    yield path
    for parameter in command.params:
        names = parameter.opts if isinstance(parameter, click.Option) else [f"<{parameter.name}>"]
        yield from (f"{path} {name}" for name in names)
    for name, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{path} {name}", inner)


def surface():
    found = set(flags("voyant", voyant))
    for name in voyant_core.__all__:
        value = getattr(voyant_core, name)
        found |= {name, *(members if inspect.isclass(value) else parameters)(name, value)}
    for module, names in DOCUMENTED.items():
        home = importlib.import_module(f"voyant_core.{module}")
        found |= {f"{module}.{name}" for name in names if hasattr(home, name)}
    for route in create_app(voyant_core.Settings.load()).routes:
        found |= {f"{method} {route.path}" for method in route.methods - {"HEAD"}}
    return found


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
