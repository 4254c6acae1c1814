"""Did my edit help?"""

from dataclasses import replace
from typing import Literal

from voyant_core.blocking import blocking
from voyant_core.errors import InputError
from voyant_core.evaluate.improve.comparison import Comparison, compare_runs
from voyant_core.evaluate.improve.comparison_inputs import WORKING, resolve
from voyant_core.evaluate.run import RunOptions
from voyant_core.evaluate.runner import Job
from voyant_core.settings import Settings
from voyant_core.store import Store


async def compare_async(
    a: str = "HEAD",
    b: str = WORKING,
    options: RunOptions | None = None,
    *,
    judge: Literal["a", "b"] | None = None,
) -> Comparison:
    """Compare B with A. Each is a run id, a prompts folder, a git revision, a model or `working`.

    A side that is not a stored run is run now, with `options`. `judge` runs both sides with that
    side's `verify.md` and judge model; plans and drafts replay, so only the judge is paid for.
    """
    options, settings = options or RunOptions(), Settings.load()
    store = Store(settings=settings)
    sides = [resolve(str(name), settings, store) for name in (a, b)]
    if judge not in (None, "a", "b"):
        raise InputError(f"judge is 'a' or 'b', not '{judge}'")
    if judge:
        ruler = sides["ab".index(judge)]
        settings = settings.given(judge_model=settings.judge_model or ruler.model)
        verify = ruler.prompts.verify
        sides = [replace(s, prompts=s.prompts.with_prompt(verify), run_id=None) for s in sides]
    ids = [side.run_id or await side.run(Job.of(options, settings)) for side in sides]
    return compare_runs(store, (sides[0].name, ids[0]), (sides[1].name, ids[1]))


compare = blocking(compare_async)
