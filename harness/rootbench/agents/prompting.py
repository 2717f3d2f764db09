"""What an agent is told, from templates in which an unknown variable is an error."""

from functools import cache
from pathlib import Path

from jinja2 import StrictUndefined, Template, TemplateError, meta
from jinja2.sandbox import SandboxedEnvironment

from rootbench.agents.agent import Task
from rootbench.agents.design import Design
from rootbench.agents.tools import SUBMIT, Toolbox
from rootbench.documents import read_text
from rootbench.errors import UsageError
from rootbench.evidence.triage import triage
from rootbench.evidence.triage.briefing import write_briefing
from rootbench.models.model import Prompt

VARIABLES = ("page", "evidence", "briefing", "permitted", "max_turns")

_TEMPLATES = Path(__file__).parent / "prompts"
_MAX_BYTES = 2**20


def read_prompt(path: Path | None = None) -> str:
    """A system prompt's template, checked now so that a slip in it costs nothing."""
    path = path or _TEMPLATES / "system.md"
    source = read_text(path, _MAX_BYTES)
    try:
        environment = _template("").environment
        if unknown := meta.find_undeclared_variables(environment.parse(source)) - set(VARIABLES):
            raise UsageError(f"{path}: unknown variable {min(unknown)!r}; a prompt may use {', '.join(VARIABLES)}")
        if not _template(source).render({**dict.fromkeys(VARIABLES, "text"), "max_turns": 1}).strip():
            raise UsageError(f"{path}: the prompt is empty")
    except (TemplateError, TypeError, ValueError, ArithmeticError, MemoryError, RecursionError) as error:
        raise UsageError(f"{path}: {str(error) or 'the text is too large'}") from error
    return source


def open_conversation(task: Task, design: Design, tools: Toolbox, turn: str = "reply", cache_key: str = "") -> Prompt:
    """A design may replace the system prompt. The task that follows it always states the rules."""
    briefing = write_briefing(triage(task.staged)) if design.briefing == "triage" else ""
    tools.brief(briefing)
    if design.answer == "text":
        tools.offered.remove(SUBMIT)
    values = dict(zip(VARIABLES, (task.page, task.evidence, briefing, tools.permitted, design.max_turns), strict=True))
    system = tools.tell("system", _template(design.prompt_text).render(values))
    user = tools.tell("user", _task_template().render(values, design=design, turn=turn))
    return Prompt(system, user, tools.offered, cache_key)


@cache
def _task_template() -> Template:
    return _template(read_text(_TEMPLATES / "task.md"))


@cache
def _template(source: str) -> Template:
    return SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True).from_string(source)
