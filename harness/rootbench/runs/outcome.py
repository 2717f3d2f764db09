"""Make an episode's record from what its attempt left behind."""

import time
from dataclasses import dataclass

from rootbench.agents.agent import StopReason
from rootbench.agents.outside.agent import Outside
from rootbench.agents.tools import Toolbox
from rootbench.runs.meter import Metered
from rootbench.runs.records import Episode, Slot, Spend
from rootbench.runs.transcript import Transcript
from rootbench.scoring.grounding import invented_specifics, unseen_citations
from rootbench.scoring.quotes import unseen
from rootbench.suites.scenario_file import Investigation


@dataclass(frozen=True)
class Outcome:
    stop_reason: StopReason
    tools: Toolbox
    transcript: Transcript
    meter: Metered | None
    outside: Outside | None
    reported: tuple[Spend, Spend]
    """What an outside agent says that it spent, and what it may have wasted."""

    def episode(self, slot: Slot, session: int, reference: Investigation | None) -> Episode:
        tools, meter, outside, answer = self.tools, self.meter, self.outside, self.tools.answer
        ended = (outside and outside.ended_at) or time.monotonic()
        opened = [seen.command for seen in tools.observations if seen.succeeded]
        spend, wasted = (meter.spend, meter.wasted) if meter else self.reported
        return Episode(
            **slot._asdict(),
            session=session,
            transcript=self.transcript.path.name,
            stop_reason=self.stop_reason,
            answer=answer,
            format_valid=bool(tools.format_valid),
            tried_to_answer=tools.format_valid is not None,
            turns=meter.turns if meter else tools.calls,
            tool_calls=tools.calls,
            denied_commands=tools.denied_commands,
            rejected_submissions=tools.rejected_submissions,
            invented_specifics=invented_specifics(answer, tools.shown) if answer else [],
            unseen_citations=unseen_citations(answer, tools.shown, opened) if answer else [],
            decisive_share=self._decisive_share(reference) if reference else None,
            seconds=round(ended - self.transcript.began, 3),
            retries=meter.retries if meter else 0,
            spend=spend,
            wasted=wasted,
            keys_hidden=outside.runner.keys_hidden if outside else None,
        )

    def _decisive_share(self, reference: Investigation) -> float:
        lines = [quote for finding in reference.causes for quote in finding.quotes]
        printed = (seen.printed.text for seen in self.tools.observations if seen.command)
        return 1 - len(unseen(lines, printed)) / len(lines)
