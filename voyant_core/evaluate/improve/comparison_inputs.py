"""Working out what each side of a comparison is: a run, a prompts folder, a revision or a model."""

import subprocess
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from voyant_core.errors import InputError, RunError
from voyant_core.evaluate.runner import Job, run_job
from voyant_core.llm.embedded.catalog import MODELS
from voyant_core.prompts import FILES, Prompt, Prompts
from voyant_core.settings import Settings
from voyant_core.store import Store

WORKING = "working"
_KINDS = ("run", "dir", "git", "model")


@dataclass(frozen=True)
class Side:
    """A stored run, or the prompts and model to make one with."""

    name: str
    prompts: Prompts
    model: str
    run_id: str | None = None

    async def run(self, job: Job) -> str:
        """The id of this side's run, which is made now if need be."""
        if self.run_id:
            return self.run_id
        settings = job.settings.given(model=self.model)
        run = await run_job(replace(job, settings=settings, prompts=self.prompts))
        if run.stopped:
            raise RunError(f"The run of {self.name} could not finish. {run.stopped}")
        return run.run_id


def resolve(name: str, settings: Settings, store: Store) -> Side:
    """The first of these that `name` fits. A prefix such as `git:` or `model:` chooses."""
    kind, _, rest = name.partition(":")
    kinds, text = ((kind,), rest) if kind in _KINDS and rest else (_KINDS, name)
    if name == WORKING:
        return Side(name, Prompts.load(settings.prompts), settings.model)
    runs = store.rows("SELECT * FROM runs ORDER BY started_at DESC")
    found = [run for run in runs if run["id"].startswith(text) or run["id"].endswith(f"-{text}")]
    if "run" in kinds and len(found) == 1:
        hashes = {
            "meta_agent.md": found[0]["meta_agent_hash"],
            "verify.md": found[0]["verify_hash"],
        }
        return Side(name, store.prompts(hashes), found[0]["model"], found[0]["id"])
    if "dir" in kinds and Path(text).is_dir():
        return Side(name, Prompts.load(text), settings.model)
    if "git" in kinds and (prompts := _at_revision(text, settings.prompts)):
        return Side(name, prompts, settings.model)
    models = {settings.model, *MODELS, *(run["model"] for run in runs)}
    if kinds == ("model",) or ("model" in kinds and (text in models or text.endswith(".gguf"))):
        return Side(name, Prompts.load(settings.prompts), text)
    commits = (_git(settings.prompts, "log", "-3", "--format=%h", "--", ".") or "").split()
    refs = (_git(settings.prompts, "for-each-ref", "--format=%(refname:short)") or "").split()
    latest = [run["id"] for run in found or runs]
    close = get_close_matches(text, [*latest, *refs, *commits, *models], n=3)
    nearest = ", ".join(dict.fromkeys([*close, *latest[:3], *commits])) or "none yet"
    raise InputError(
        f"'{name}' names no single run, prompts folder, git revision or known model. "
        f"Nearest: {nearest}. For a new model, write model:NAME."
    )


def _at_revision(revision: str, folder: Path) -> Prompts | None:
    commit = _git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if commit is None:
        return None
    prompts = []
    for name in FILES:
        text = _git(folder, "show", f"{commit.strip()}:./{name}")
        if text is None:
            raise InputError(
                f"it is not in the revision {revision}. Commit it first.", folder / name
            )
        prompts.append(Prompt.parse(name, text, Path(f"{revision}:{name}")))
    return Prompts(*prompts)


def _git(folder: Path, *arguments: str) -> str | None:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, encoding="utf-8-sig", check=True
        )
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None
    return done.stdout
