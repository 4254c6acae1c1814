"""The other harnesses of bench_overhead.py. Each sends Voyant's three prompts for a conversation.

python evals/bench_peers.py PEER COUNT AT_ONCE [PROMPTS]
"""

import asyncio
import json
import os
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from voyant_core.prompts import Prompts

PROMPTS = Prompts.load(sys.argv[4] if sys.argv[4:] else "compact")
URL = os.environ.get("LLM_PROVIDER_BASEURL", "")

Call = Callable[[str, str], Awaitable[str]]


async def converse(question: str, call: Call) -> str:
    """The verdict on one planned, answered and judged turn."""
    plan = json.loads(await call(PROMPTS.meta_agent.part("plan"), question))
    facts = f"{plan['slots']} high_c=19\n{question}"
    reply = await call(PROMPTS.meta_agent.part("blend"), facts)
    return str(
        json.loads(await call(PROMPTS.verify.part("verify"), f"{facts}\n{reply}"))["verdict"]
    )


def through_openai() -> Call:
    import openai

    client = openai.AsyncOpenAI(base_url=URL, api_key="none")

    async def call(system: str, user: str) -> str:
        response = await client.chat.completions.create(
            model="bench",
            messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
        )
        return response.choices[0].message.content or ""

    return call


def bare(questions: list[str], at_once: int) -> int:
    call, room = through_openai(), asyncio.Semaphore(at_once)

    async def one(question: str) -> str:
        async with room:
            return await converse(question, call)

    async def every() -> list[str]:
        return await asyncio.gather(*map(one, questions))

    return asyncio.run(every()).count("pass")


def pydantic_evals(questions: list[str], at_once: int) -> int:
    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import EqualsExpected

    call = through_openai()

    async def task(question: str) -> str:
        return await converse(question, call)

    cases = [Case(inputs=question, expected_output="pass") for question in questions]
    dataset = Dataset(name="bench", cases=cases, evaluators=[EqualsExpected()])
    report = dataset.evaluate_sync(task, max_concurrency=at_once, progress=False)
    return sum(case.assertions["EqualsExpected"].value for case in report.cases)


def inspect_ai(questions: list[str], at_once: int) -> int:
    os.environ |= {"INSPECT_CACHE_DIR": "inspect-cache", "BENCH_API_KEY": "none"}
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ChatMessageSystem, ChatMessageUser, get_model
    from inspect_ai.scorer import match
    from inspect_ai.solver import solver

    async def call(system: str, user: str) -> str:
        messages = [ChatMessageSystem(content=system), ChatMessageUser(content=user)]
        return str((await get_model().generate(messages, cache=True)).completion)

    def turn() -> Any:
        async def solve(state: Any, generate: Any) -> Any:
            state.output.completion = await converse(state.input_text, call)
            return state

        return solve

    samples = [Sample(input=question, target="pass") for question in questions]
    task = Task(dataset=samples, solver=solver(turn)(), scorer=match())
    [log] = eval(
        task, "openai-api/bench/bench", model_base_url=URL, max_connections=at_once, display="none"
    )
    return round(float(log.results.scores[0].metrics["accuracy"].value) * len(questions))


if __name__ == "__main__":
    harness = {"bare": bare, "pydantic-evals": pydantic_evals, "inspect-ai": inspect_ai}[
        sys.argv[1]
    ]
    asked = [f"Rain in Lisbon tomorrow? Ref {n}x" for n in range(int(sys.argv[2]))]
    sys.exit(harness(asked, int(sys.argv[3])) != len(asked))
