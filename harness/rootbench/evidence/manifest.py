"""snapshot.json, which says when a snapshot was taken and what it lacks. ITBench's have none."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict

from rootbench.spelling import AnyCase, Typed


class Manifest(Typed, BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    start: AwareDatetime
    end: AwareDatetime
    namespace: Annotated[str, AnyCase] = "default"
    """kubectl's default namespace."""
    absent: list[str] = []
    """What could not be captured, a sentence each."""
