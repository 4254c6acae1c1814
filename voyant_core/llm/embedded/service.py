"""Finding the model's server, or starting it. One server is shared by all of a user's processes,
so the weights are in memory once and a new process finds the prompts already read."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from voyant_core.errors import RunError
from voyant_core.files import digest
from voyant_core.llm.embedded import catalog
from voyant_core.llm.request import DownloadNeeded
from voyant_core.settings import Settings

_START_SECONDS = 300
_STOP_SECONDS = 15


@dataclass(frozen=True)
class Server:
    url: str
    key: str


def ensure(name: str, settings: Settings) -> Server:
    """The running server for this model, after fetching and starting it if need be.

    The server holds the lock `alive` in its folder, and ends when `server.json` is deleted or has
    not been touched for a while.
    """
    model = catalog.find(name)
    weights = model.file(settings)
    folder = catalog.cache(settings) / "servers" / digest(f"{weights} {settings.context}")
    state = folder / "server.json"
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(folder / "starting"):
            if not (state.exists() and _alive(folder)):
                _obtain(model, weights, settings)
                _start(model, weights, folder, settings)
            state.touch()
            return Server(**json.loads(state.read_text()))
    except OSError as error:
        raise RunError(f"Cannot start the embedded model: {error}") from error


def stop(settings: Settings) -> int:
    """End every running server, and say how many there were."""
    running = [folder for folder in catalog.cache(settings).glob("servers/*") if _alive(folder)]
    for folder in running:
        (folder / "server.json").unlink(missing_ok=True)
        with FileLock(folder / "alive", timeout=_STOP_SECONDS):
            pass
    return len(running)


def _alive(folder: Path) -> bool:
    try:
        with FileLock(folder / "alive", blocking=False):
            return False
    except Timeout:
        return True


def _obtain(model: catalog.Model, weights: Path, settings: Settings) -> None:
    if weights.exists():
        return
    if not model.repository or weights.parent != catalog.cache(settings):
        raise RunError(f"There is no model file at {weights}.")
    if settings.download == "no":
        raise DownloadNeeded(model.name, model.gigabytes, "VOYANT_DOWNLOAD=yes allows it.")
    from voyant_core.llm.embedded.weights import fetch

    fetch(model, weights)


def _start(model: catalog.Model, weights: Path, folder: Path, settings: Settings) -> None:
    print(f"Starting {model.name}. Its first answer is the slowest.", file=sys.stderr)
    state, log = folder / "server.json", folder / "server.log"
    state.unlink(missing_ok=True)
    options = {
        "folder": str(folder),
        "weights": str(weights),
        "template": model.template,
        "threads": settings.threads,
        "context": settings.context,
        "program": settings.get("VOYANT_LLAMA_SERVER"),
    }
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "voyant_core.llm.embedded.daemon", json.dumps(options)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    deadline = time.monotonic() + _START_SECONDS
    while not state.exists():
        if process.poll() is not None or time.monotonic() > deadline:
            process.terminate()
            raise RunError(f"The embedded model did not start. Its log is {log}.")
        time.sleep(0.05)
