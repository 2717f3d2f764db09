"""A design: the constraints of the loop."""

from pydantic import BaseModel, ConfigDict

from rootbench.sandboxes.whitelist import Whitelist

_LABELLED = ("whitelist", "prompt", "max_turns", "reasoning_effort")


class Design(BaseModel):
    """Files are held by name and by content, so that a run can tell when one has changed."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    whitelist: str = "readonly"
    prompt: str | None = None
    max_turns: int = 100
    reasoning_effort: str | None = None
    episode_timeout: float | None = None

    whitelist_rules: Whitelist
    prompt_text: str

    def settings(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in _LABELLED}

    def label(self) -> str:
        """The settings that differ from the defaults."""
        fields = Design.model_fields
        changed = {name: value for name, value in self.settings().items() if value != fields[name].default}
        return " ".join(f"{name.replace('_', '-')}={value}" for name, value in changed.items())
