"""Stirrup's side of the standard workload. It runs in Stirrup's own environment.

python stirrup_side.py URL IMAGE SUITE CONCURRENCY
"""

import asyncio
import logging
import sys
from pathlib import Path

from stirrup import Agent
from stirrup.clients.chat_completions_client import ChatCompletionsClient
from stirrup.tools.code_backends.docker import DockerCodeExecToolProvider
from stirrup.utils.logging import AgentLogger


async def main(url, image, suite, concurrency):
    client = ChatCompletionsClient("scripted", context_window_tokens=1_000_000, base_url=url, api_key="unused")
    room = asyncio.Semaphore(int(concurrency))

    async def episode(scenario):
        async with room:
            agent = Agent(
                client=client,
                name="sre",
                max_turns=100,
                tools=[DockerCodeExecToolProvider.from_image(image)],
                logger=AgentLogger(show_spinner=False, level=logging.ERROR),
            )
            evidence = [scenario / "alerts", scenario / "otel_logs_raw.tsv"]
            async with agent.session(input_files=evidence, cache_on_interrupt=False) as session:
                finish, _, _ = await session.run("Find the root cause.")
                assert finish is not None

    await asyncio.gather(*map(episode, Path(suite).iterdir()))


asyncio.run(main(*sys.argv[1:]))
