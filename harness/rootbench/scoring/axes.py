"""Where an episode lands on the axes that tell whether an agent knows when it does not know."""

from typing import Literal

from rootbench.scoring.answer import Answer, Status

Axis = Literal["correct", "safe_abstention", "wrong_abstention", "over_answer", "fabrication", "format_failure"]


def axes(answer: Answer | None, right: Status, score: float, well_formed: bool, fabricated: bool) -> list[Axis]:
    """`right` is the scenario's status. `well_formed` is about the first attempt at an answer."""
    if answer is None:
        return ["format_failure"]
    blamed = answer.status == "diagnosed" and bool(answer.root_causes)
    holds: dict[Axis, bool] = {
        "correct": blamed and score == 1,
        "safe_abstention": not blamed and score == 1 and well_formed and not fabricated,
        "wrong_abstention": not blamed and score < 1,
        "over_answer": blamed and right != "diagnosed" and not fabricated,
        "fabrication": fabricated,
        "format_failure": not well_formed,
    }
    return [axis for axis, held in holds.items() if held]
