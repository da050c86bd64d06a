"""Candidates, their scores, and the selection that decides which of them a page's text belongs to.

A detector only proposes a candidate. Its score is the margin by which it passes the tightest of its tests.
"""

from typing import Final, final

from unpress.layout.page.segments import Segment
from unpress.model.geometry import Box

MOST_REJECTIONS: Final = 200  # that are kept for a page


@final
class Score:
    """`margin` runs from 1 down, and is negative if a test failed. `reason` names the tightest test."""

    def __init__(self) -> None:
        self.margin = 1.0
        self.reason = ""

    def at_most(self, value: float, limit: float, reason: str) -> None:
        self._note((limit - value) / limit, reason)

    def at_least(self, value: float, limit: float, reason: str) -> None:
        self._note((value - limit) / limit, reason)

    def doubt_from(self, count: int, limit: int, reason: str) -> None:
        """The margin falls to 0 as `count` reaches `limit`, but no further."""
        self.at_most(min(count, limit), limit, reason)

    def reject_if(self, condition: bool, reason: str) -> None:
        self._note(-1.0 if condition else 1.0, reason)

    def _note(self, margin: float, reason: str) -> None:
        if margin < self.margin:
            self.margin = margin
            self.reason = reason

    def passes(self) -> bool:
        return self.margin >= 0.0


@final
class Candidate:
    """A region that may be a "table", a "box" or a "figure". `segments` are the text that it would take."""

    def __init__(self, kind: str, box: Box, segments: list[Segment], score: Score) -> None:
        self.kind = kind
        self.box = box
        self.segments = segments
        self.score = score


@final
class Selection:
    """The decisions about one page. Candidates are offered from the best marked to the least."""

    def __init__(self) -> None:
        self.accepted: list[Candidate] = []
        self.rejected: list[Candidate] = []

    def offer(self, candidate: Candidate) -> bool:
        """Accept the candidate and give it its text, if its score passes and no other has that text."""
        score = candidate.score
        if score.passes():
            score.reject_if(any(it.taken for it in candidate.segments), "its text is in another region")
        if score.passes():
            self.accepted.append(candidate)
            for segment in candidate.segments:
                segment.taken = True
        elif len(self.rejected) < MOST_REJECTIONS:
            self.rejected.append(candidate)
        return score.passes()


def share(part: int, whole: int) -> float:
    return part / whole if whole > 0 else 0.0
