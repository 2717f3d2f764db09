"""What an agent is told, from templates in which an unknown variable is an error."""

from functools import cache
from pathlib import Path

from jinja2 import StrictUndefined, Template, TemplateError, meta
from jinja2.sandbox import SandboxedEnvironment

from rootbench.agents.agent import Task
from rootbench.agents.design import Design
from rootbench.documents import read_text
from rootbench.errors import UsageError

VARIABLES = ("page", "evidence", "permitted", "max_turns")

_TEMPLATES = Path(__file__).parent / "prompts"
_MAX_BYTES = 2**20


def read_prompt(path: Path | None = None) -> str:
    """A system prompt's template, checked now so that a slip in it costs nothing."""
    path = path or _TEMPLATES / "system.md"
    source = read_text(path, _MAX_BYTES)
    try:
        environment = _template("").environment
        if unknown := meta.find_undeclared_variables(environment.parse(source)) - set(VARIABLES):
            raise UsageError(
                f"{path}: unknown variable {min(unknown)!r}; a prompt may use {', '.join(VARIABLES)}"
            )
        if not _template(source).render({**dict.fromkeys(VARIABLES, "text"), "max_turns": 1}).strip():
            raise UsageError(f"{path}: the prompt is empty")
    except (TemplateError, TypeError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from error
    return source


def write_prompts(task: Task, design: Design, permitted: str) -> tuple[str, str]:
    """The system prompt, which a design may replace, and the task, which always states the rules."""
    values = {
        "page": task.page,
        "evidence": task.evidence,
        "permitted": permitted,
        "max_turns": design.max_turns,
    }
    return _template(design.prompt_text).render(values), _task_template().render(values)


@cache
def _task_template() -> Template:
    return _template(read_text(_TEMPLATES / "task.md"))


@cache
def _template(source: str) -> Template:
    return SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True).from_string(source)
