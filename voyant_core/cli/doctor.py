"""`voyant doctor`: what is set up, and what each missing key would add."""

import importlib.util
from typing import TYPE_CHECKING

import click

from voyant_core.cli import options
from voyant_core.errors import RunError, VoyantError

if TYPE_CHECKING:
    from voyant_core.settings import Settings
    from voyant_core.travel.services.health import Health


@click.command()
@click.option("--live", is_flag=True, help="Call the model and each service that is set up, once.")
@options.as_json
def doctor(live: bool, as_json: bool) -> None:
    """Say what is set up, and what each missing key would add."""
    from voyant_core.blocking import wait
    from voyant_core.travel.services.health import check_services

    settings = options.settings()
    if live:
        click.echo("Calling the model and the services...", err=True)
    checks = [
        wait(_model(settings, live)),
        *wait(check_services(settings, live=live)),
        _index(settings),
        _crawler(),
    ]
    lines = [
        f"{c.status:<8} {c.name:<15} {c.gives}" + (f": {c.detail}" if c.detail else "")
        for c in checks
    ]
    text = "\n".join([f"Workspace: {settings.root}", *lines])
    options.emit({"workspace": settings.root, "checks": checks}, text, as_json)
    if failed := dict.fromkeys(check.name for check in checks if check.status == "failed"):
        raise RunError(f"These checks failed: {', '.join(failed)}.")


async def _model(settings: "Settings", live: bool) -> "Health":
    from voyant_core.llm import status
    from voyant_core.travel.services.health import Health

    gives = "replies"
    try:
        gives = status.describe(settings)
        detail = await status.probe(settings) if live else None
    except VoyantError as error:
        return Health(
            name="Model", gives=gives, status="failed", detail=settings.redact(str(error))
        )
    return Health(name="Model", gives=gives, status="ok" if live else "ready", detail=detail)


def _index(settings: "Settings") -> "Health":
    from voyant_core.travel.policies import library
    from voyant_core.travel.services.health import Health

    name, gives = "Policy index", "policy search"
    try:
        starter = {entry.document.title for entry in library.starter()}
        added = {entry.document.path for entry in library.added(settings)}
    except VoyantError as error:
        return Health(name=name, gives=gives, status="failed", detail=str(error))
    detail = f"{len(starter)} starter pages and {len(added)} of yours"
    return Health(name=name, gives=gives, status="ready", detail=detail)


def _crawler() -> "Health":
    from voyant_core.travel.services.health import Health

    name, gives = "crawlee", "following links from a policy page"
    if importlib.util.find_spec("crawlee"):
        return Health(name=name, gives=gives, status="ready")
    return Health(name=name, gives=gives, status="missing", detail="install the 'crawl' extra")
