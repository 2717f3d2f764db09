"""An agent on the OpenAI Agents SDK (pip install openai-agents), with rootbench's MCP server for its tools.

rootbench run --agent 'command:python examples/agents/mcp_agent.py gpt-5.5'
"""

import asyncio
import json
import os
import sys

import openai
from agents import Agent, RunConfig, RunHooks, Runner
from agents.mcp import MCPServerStreamableHttp

MODEL = sys.argv[1]


class ReportUsage(RunHooks):
    """Optional: without it the cost is unknown."""

    async def on_llm_end(self, context, agent, response):
        cached = response.usage.input_tokens_details.cached_tokens
        report = {
            "model": f"openai/{MODEL}",
            "input_tokens": response.usage.input_tokens - cached,
            "cache_read_tokens": cached,
            "output_tokens": response.usage.output_tokens,
        }
        with open(os.environ["ROOTBENCH_USAGE_FILE"], "a") as file:
            print(json.dumps(report), file=file)


async def main():
    address = {"url": os.environ["ROOTBENCH_MCP_URL"], "timeout": 180}
    async with MCPServerStreamableHttp(address, client_session_timeout_seconds=180) as tools:
        agent = Agent(name="on-call", model=MODEL, mcp_servers=[tools])
        task, config = os.environ["ROOTBENCH_PROMPT"], RunConfig(tracing_disabled=True)
        run = Runner.run_streamed(agent, task, max_turns=200, hooks=ReportUsage(), run_config=config)
        async for _ in run.stream_events():
            pass
        print(run.final_output)


try:
    asyncio.run(main())
except openai.BadRequestError:
    raise
except openai.OpenAIError as error:  # An outage or a wrong key says nothing of the agent.
    print(error, file=sys.stderr)
    sys.exit(os.EX_TEMPFAIL)
