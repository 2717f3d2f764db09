"""What an outside agent says that it spent."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rootbench.documents import read_text, reading
from rootbench.errors import RootbenchError
from rootbench.models.model import Bill, Usage
from rootbench.models.prices import ListPrice
from rootbench.models.spec import ModelSpec

MAX_BYTES = 4 * 2**20

_Count = Annotated[int, Field(ge=0, le=10**12)]


class Report(BaseModel):
    """One call to a model, or several. An episode's reports add up."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str | None = Field(None, max_length=200)
    input_tokens: _Count | None = None
    cache_read_tokens: _Count = 0
    cache_write_tokens: _Count = 0
    output_tokens: _Count | None = None
    cost_usd: float | None = Field(None, ge=0, allow_inf_nan=False)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.cost_usd is None and self.bill is None:
            raise ValueError("give cost_usd, or both input_tokens and output_tokens")
        return self

    @property
    def bill(self) -> Bill | None:
        if self.input_tokens is None or self.output_tokens is None:
            return None
        return Bill(Usage(self.input_tokens, self.cache_read_tokens, self.cache_write_tokens, 0, self.output_tokens))

    @property
    def usd(self) -> float | None:
        """As reported, or else at the list price of a model that is named as `--model` names it."""
        if self.cost_usd is not None:
            return self.cost_usd
        try:
            spec = ModelSpec(name=self.model or "")
        except ValueError:
            return None
        return None if spec.provider == "compatible" else ListPrice(spec).of(self.bill)


def read_reports(path: Path) -> list[Report]:
    """One bad line spoils them all, since the rest would pass for the whole cost."""
    if not path.exists():
        return []
    if not path.is_file():
        raise RootbenchError(f"{path.name} is not a regular file")
    text = read_text(path, MAX_BYTES).strip()
    one_over_several_lines = text.startswith("{\n")
    reports = []
    for number, line in enumerate([text] if one_over_several_lines else text.split("\n"), start=1):
        if line.strip():
            with reading(f"line {number}"):
                reports.append(Report.model_validate_json(line))
    return reports
