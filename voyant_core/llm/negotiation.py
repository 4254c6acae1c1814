"""Finding by experiment the fullest form of a request that a model takes."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from weakref import WeakValueDictionary

from voyant_core.llm import forms
from voyant_core.llm.faults import Fault
from voyant_core.llm.forms import Form, Step
from voyant_core.llm.request import Reply, Request

Send = Callable[[Request, Form], Awaitable[Reply]]
# The model, the stage, and whether there is a schema and whether there are tools.
Sort = tuple[str, str, bool, bool]

_STOP_AFTER = 3


class Negotiator:
    """What one endpoint's models have been found to take, for each sort of request."""

    def __init__(self, fullest: Form, say: Callable[[str], None]) -> None:
        self.fullest, self.say = fullest, say
        self.agreed: dict[Sort, Form] = {}
        self._refusals: dict[Sort, tuple[str, int]] = {}
        self._locks: WeakValueDictionary[Sort, asyncio.Lock] = WeakValueDictionary()

    async def send(self, request: Request, send: Send) -> Reply:
        """The reply in the fullest form that works. Raises the first Fault if none does."""
        sort = (request.model, request.stage, bool(request.schema), bool(request.tools))
        trial = _Trial(request, send)
        outcome = await trial.outcome(self.agreed.get(sort, self.fullest))
        if isinstance(outcome, Fault):
            # One request experiments, and the others of its sort wait for what it finds.
            async with self._locks.setdefault(sort, asyncio.Lock()):
                outcome = await self._negotiate(sort, trial)
        self._refusals.pop(sort, None)
        return outcome

    async def _negotiate(self, sort: Sort, trial: "_Trial") -> Reply:
        start = self.agreed.get(sort, self.fullest)
        if isinstance(fault := await trial.outcome(start), Reply):
            return fault
        gist = re.sub(r"\S*\d\S*", "", fault.reason)  # without request ids and counts
        last, count = self._refusals.get(sort, ("", 0))
        count = count + 1 if gist == last else 1
        if count == 1 and (found := await trial.search(start, fault)):
            form, reply = found
            steps = [s for s in forms.STEPS if form.get(s.aspect) == s.level != start.get(s.aspect)]
            lasting = await trial.is_about_form(start, steps)
            if lasting:
                self.agreed[sort] = form
            for step in filter(lambda step: step.loss, steps):
                where = f" at the {sort[1]} stage" if step.aspect in ("format", "tools") else ""
                scope = where if lasting else " for some inputs"
                cause, _, effect = step.loss.partition(",")
                self.say(f"{sort[0]} {cause}{scope}{effect and ','}{effect}.")
            return reply
        if fault.kind == "rejected":
            self._refusals[sort] = gist, count
            if count >= _STOP_AFTER:
                advice = f"It has refused {count} {sort[1]} requests in a row like this"
                raise replace(fault, kind="fatal", advice=advice)
        raise fault


class _Trial:
    """The experiments on one request. No form is sent twice, so no answer is paid for twice."""

    def __init__(self, request: Request, send: Send) -> None:
        self.request, self._send = request, send
        self._outcomes: dict[str, Reply | Fault] = {}
        self._heard: list[str] = []

    async def outcome(self, form: Form) -> Reply | Fault:
        """The reply, or a refusal that another form might avoid. Raises any other Fault."""
        mark = json.dumps(form, sort_keys=True)
        if mark not in self._outcomes:
            try:
                self._outcomes[mark] = await self._send(self.request, form)
            except Fault as fault:
                probing = bool(self._outcomes) and form.get("tools") == "responses"
                if not (probing or self._is_refusal(fault)):
                    raise
                self._outcomes[mark] = fault
                self._heard.append(f"{fault.param or ''} {fault.reason}")
        return self._outcomes[mark]

    async def search(self, start: Form, fault: Fault) -> tuple[Form, Reply] | None:
        """Step down until a form works. Its last step is needed: keep that, and start again."""
        only_length = fault.kind == "long"
        if not (only_length or any(map(self._hinted, self._steps(start, False)))):
            self._outcomes.clear()  # it may have been one bad generation, so ask once more
        needed = start
        while isinstance(outcome := await self.outcome(needed), Fault):
            form = needed
            while isinstance(await self.outcome(form), Fault):
                if not (steps := self._steps(form, only_length)):
                    return None
                step = next(filter(self._hinted, steps), steps[0])
                form = {**form, step.aspect: step.level}
            needed = {**needed, step.aspect: step.level}
        return needed, outcome

    async def is_about_form(self, refused: Form, steps: list[Step]) -> bool:
        """Whether the form was at fault, and not this input or what the model made of it.

        Unless the refusal named the cause, the form is sent once more with nothing in it to answer.
        """
        if all(s.aspect == "limit" or (self._hinted(s) and s.aspect != "format") for s in steps):
            return True
        blank = (m | {"content": "?"} if m["role"] == "user" else m for m in self.request.messages)
        silent = self.request.on_text and (lambda text: None)
        try:
            await self._send(replace(self.request, messages=tuple(blank), on_text=silent), refused)
        except Fault as fault:
            return self._is_refusal(fault)
        return False

    def _is_refusal(self, fault: Fault) -> bool:
        """OpenRouter answers 404 for a model without tools, and OpenAI for one without chat."""
        names_a_step = any(step.hinted_by(fault.reason) for step in forms.STEPS)
        not_here = fault.status == 404 and (bool(self.request.tools) or names_a_step)
        return fault.kind in ("rejected", "long") or not_here

    def _hinted(self, step: Step) -> bool:
        return any(map(step.hinted_by, self._heard))

    def _steps(self, form: Form, only_length: bool) -> list[Step]:
        """The steps that would change this request."""
        body = forms.body_of(self.request, form)
        return [
            step
            for step in forms.steps_below(form)
            if not only_length or (step.aspect == "limit" and step.level != "renamed")
            if step.level != "responses" or self.request.tools or self._hinted(step)
            if forms.body_of(self.request, {**form, step.aspect: step.level}) != body
        ]
