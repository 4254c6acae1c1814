"""One prompt file's calls within one turn."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from voyant_core.llm.models import Models, Parser
from voyant_core.llm.request import Request
from voyant_core.prompts import Prompt
from voyant_core.records import ModelCall

T = TypeVar("T")


@dataclass(frozen=True)
class Caller:
    """Builds requests for `model`, and collects every exchange in `calls`."""

    models: Models
    prompt: Prompt
    model: str
    repeat: int = 0
    calls: list[ModelCall] = field(default_factory=list)

    def request(
        self, stage: str, part: str, user: str, schema: dict[str, Any] | None = None, **values: str
    ) -> Request:
        """A request with one part as its system prompt. `values` fill that part's placeholders."""
        system, own = self.prompt.part(part, **values), self.prompt.settings(part)
        assert own.max_tokens  # the packaged prompts give every part one
        usual = self.models.settings.temperature
        return Request(
            stage=stage,
            model=self.model,
            messages=({"role": "system", "content": system}, {"role": "user", "content": user}),
            max_tokens=own.max_tokens,
            reasoning_tokens=own.reasoning_tokens or 0,
            schema=schema,
            temperature=usual if own.temperature is None else own.temperature,
            reasoning_effort=own.reasoning_effort,
            repeat=self.repeat,
            prompt_file=self.prompt.name,
            repair=self.prompt.part("repair"),
        )

    async def ask(self, request: Request, parse: Parser[T]) -> T:
        return await self.models.ask(request, parse, self.calls)
