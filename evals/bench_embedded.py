"""What the embedded model's set-up saves. It stops the model's server, and takes several minutes.

    python evals/bench_embedded.py

It times `voyant ask` in a new process and a turn in a running one, both on a warm server, then
the second's calls on a server with llama.cpp's default settings and no prefix reuse.
"""

import os
import subprocess
import sys
import tempfile
import time

import httpx
import xllamacpp

from voyant_core import Assistant, Settings, Turn
from voyant_core.agent.toolbox import offered_tools
from voyant_core.llm.embedded import catalog, service
from voyant_core.prompts import Prompts
from voyant_core.travel.assists.schemas import by_route
from voyant_core.verify.judge import verdict_schema

QUESTION = "What is the capital of {}?"


def with_defaults(turn: Turn, settings: Settings) -> float:
    model, params = catalog.find(settings.model), xllamacpp.CommonParams()
    params.model.path, params.chat_template = str(model.file(settings)), model.template
    params.n_ctx, params.verbosity = 4096, 0
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings.threads
    server = xllamacpp.Server(params)
    prompts = Prompts.load("compact")
    agent, judge = prompts.meta_agent.config, prompts.verify.config
    tools = tuple(offered_tools(prompts, settings.root).values())
    schemas = {
        "plan": by_route(agent.routes, tuple(agent.slots.items()), tools),
        "verify": verdict_schema(judge.scores, judge.violations, True, True),
    }
    started = time.perf_counter()
    for call in turn.model_calls:
        body = {
            "messages": call.messages,
            "temperature": 0,
            "max_tokens": 400,
            "cache_prompt": False,
        }
        if call.stage in schemas:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"schema": schemas[call.stage]},
            }
        url = f"{server.listening_address}/v1/chat/completions"
        httpx.post(url, json=body, timeout=900, trust_env=False).raise_for_status()
    return time.perf_counter() - started


def timed_ask(country: str) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "voyant_core", "ask", QUESTION.format(country)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"VOYANT_ROOT": scratch, "VOYANT_STORE": ".voyant", "VOYANT_OFFLINE": "1"}
        settings = Settings.load()
        if settings.base_url:
            sys.exit("Unset LLM_PROVIDER_BASEURL: this measures the embedded model.")
        timed_ask("Spain")  # starts the server, unless it is running
        second = timed_ask("Italy")
        assistant = Assistant(settings)
        assistant.ask(QUESTION.format("Italy"))  # replayed, to load this process's modules
        started = time.perf_counter()
        turn = assistant.ask(QUESTION.format("Greece"))
        warm = time.perf_counter() - started
        if turn.error or len(turn.model_calls) != 3:
            sys.exit(f"That was no ordinary turn: {turn.error or turn.reply}")
        service.stop(settings)
        plain = with_defaults(turn, settings)
    print(f"second ask {second:.1f} s, warm turn {warm:.1f} s, defaults {plain:.1f} s")
    print(f"defaults / warm turn: {plain / warm:.2f}; second ask / warm turn: {second / warm:.2f}")


if __name__ == "__main__":
    main()
