"""Small golden suites and ways to run the command line."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from voyant_core.cli import main

ROOT = Path(__file__).parents[2]
VOYANT = [sys.executable, "-m", "voyant_core"]


def write_suite(workspace, count=1, turns=1, name="suite.yaml", **expect):
    """Conversations c0, c1, ... whose messages are all different."""
    expect = expect or {"route": "country", "verdict": "pass"}
    suite = [
        {"id": f"c{n}", "turns": [{"user": f"Q{n}.{t}", "expect": expect} for t in range(turns)]}
        for n in range(count)
    ]
    path = workspace / "golden" / name
    path.write_text(json.dumps(suite, indent=1))
    return path


def copy_prompts(folder):
    folder.mkdir(parents=True)
    for name in ("meta_agent.md", "verify.md"):
        shutil.copy(ROOT / "voyant_core/travel/prompts/compact" / name, folder)
    return folder


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def message_of(body):
    return body["messages"][1]["content"].split("Message: ")[1].split("\n")[0]


class Result:
    def __init__(self, code, out, err):
        self.code, self.out, self.err = code, out, err

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def voyant(monkeypatch, capsys):
    """Runs the command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["voyant", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Result(ended.value.code, *capsys.readouterr())

    return run


def start(*arguments, **options):
    """Starts the command as a process of its own, which takes Ctrl-C even if pytest ignores it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    return subprocess.Popen([*VOYANT, *map(str, arguments)], **pipes | options)
