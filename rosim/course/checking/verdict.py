"""What a check found, as text and as HTML."""

import html
from dataclasses import dataclass
from typing import Literal, TypeAlias

Status: TypeAlias = Literal["correct", "wrong", "too few", "unreadable", "unanswered", "recorded"]

# The sign and the words carry the meaning. The colour is only a stripe, so any theme will do.
LOOKS = {
    "correct": ("✓ Correct.", "#009e73"),
    "wrong": ("✗ Not yet.", "#d55e00"),
    "too few": ("△ More draws, please.", "#e69f00"),
    "unreadable": ("△ Not checked.", "#e69f00"),
    "unanswered": ("○ Your turn.", "#888888"),
    "recorded": ("● Recorded.", "#0072b2"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. It is true only for a correct answer."""

    status: Status
    message: str
    label: str = ""
    cause: str = ""
    """The message again, if it names a likely cause of a wrong answer."""

    def __bool__(self) -> bool:
        return self.status == "correct"

    def require(self) -> None:
        """Raise AssertionError unless the answer is correct or recorded for later marking."""
        if self.status not in ("correct", "recorded"):
            raise AssertionError(repr(self))

    def __repr__(self) -> str:
        return f"{self._heading()} {self.message}"

    def _repr_html_(self) -> str:
        return (
            f'<div style="border-left: 4px solid {LOOKS[self.status][1]}; padding: 0.3em 0.8em">'
            f"<strong>{html.escape(self._heading())}</strong> {html.escape(self.message)}</div>"
        )

    def _heading(self) -> str:
        words = LOOKS[self.status][0]
        return f"{self.label}: {words}" if self.label else words
