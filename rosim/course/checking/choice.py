"""An exercise whose answer is a choice among lettered options, or true or false."""

import re
from dataclasses import dataclass
from typing import Any

from rosim.course.checking.answers import Unreadable
from rosim.course.checking.kinds import Exercise, Summary

TRUTH = "True or False"
LETTERS = 'a letter from a to j for each option that you choose, as in "a" or "a, c"'
BETWEEN = re.compile(r"\band\b|\W")


@dataclass(frozen=True)
class Choice(Exercise):
    """The answer is `value`: True, False, or one or more letters from a to j, in any order.

    >>> Choice("a, c").read(["C", "a"]), Choice(True).read("false")
    ({'choice': 'ac'}, {'choice': 'false'})
    """

    value: Any

    @property
    def form(self) -> tuple[str, int]:
        return "truth" if self.is_truth else "letters", 0

    @property
    def is_truth(self) -> bool:
        return str(self.value).casefold() in ("true", "false")

    def answer(self, rng: Any) -> Any:
        return self.value

    def read(self, answer: Any) -> Summary:
        text = BETWEEN.sub("", str(answer).casefold())  # A list loses its brackets and quotes too.
        # Options stop at j, so that a word such as "median" is not taken for six of them.
        if not re.fullmatch("true|false" if self.is_truth else "[a-j]+", text):
            raise Unreadable(f"This exercise wants {TRUTH if self.is_truth else LETTERS}.")
        return {"choice": text if self.is_truth else "".join(sorted(set(text)))}

    def could_have_read(self, summary: Summary) -> bool:
        return "choice" in summary

    def passes(self, summary: Summary) -> bool:
        return summary == self.read(self.value)

    def describe(self, summary: Summary, right: bool) -> str:
        return f"That is {'the' if right else 'not the'} right choice."
