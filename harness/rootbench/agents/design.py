"""A design: the constraints of the loop."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from rootbench.sandboxes.whitelist import Whitelist

EvidenceRule = Literal["none", "cited", "exclusion"]
Channel = Literal["tool", "text"]
Briefing = Literal["none", "triage"]

_LABELLED = ("whitelist", "evidence", "answer", "briefing", "prompt", "max_turns", "reasoning_effort")


class Design(BaseModel):
    """Files are held by name and by content, so that a run can tell when one has changed."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    whitelist: str = "readonly"
    evidence: EvidenceRule = "none"
    answer: Channel = "tool"
    briefing: Briefing = "none"
    prompt: str | None = None
    max_turns: int = 100
    reasoning_effort: str | None = None
    episode_timeout: float | None = None

    whitelist_rules: Whitelist
    prompt_text: str

    def label(self) -> str:
        """The settings that differ from the defaults."""
        fields = Design.model_fields
        changed = {name: value for name in _LABELLED if (value := getattr(self, name)) != fields[name].default}
        return " ".join(f"{name.replace('_', '-')}={value}" for name, value in changed.items())
