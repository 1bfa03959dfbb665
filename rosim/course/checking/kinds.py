"""What all exercises share, and three kinds: draws, an estimate made from draws, and a number.

Each kind reads an answer into a small summary, and judges the summary. A marker who has only
the summary therefore reaches the same verdict as the learner did.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from rosim._base import Array, Rng
from rosim._base.digits import short
from rosim.course.checking.answers import Summary, Unreadable, as_answer, names_in, read_numbers
from rosim.course.checking.compare import SEED, Z, departures, is_outline, limits, outline
from rosim.course.checking.verdict import Verdict
from rosim.simulation import Coverage

Simulation: TypeAlias = Callable[[Rng, int], Any]

CLEAR = 3
"""Standard errors beyond which we say which way the draws depart."""


class Mistake:
    """A sentence, and what it changes: `Mistake("That is the variance.", statistic=np.var)`."""

    def __init__(self, message: str, **changes: Any) -> None:
        self.message, self.changes = message, changes


@dataclass(frozen=True, kw_only=True)
class Exercise(ABC):
    """What the kinds share."""

    mistakes: Sequence[Mistake] = ()

    @property
    def form(self) -> tuple[Any, int]:
        """What is handed in, and how many draws go into it. It gives nothing of the answer away.

        The first is a count of numbers, 0 for the draws themselves, or a word for another kind.
        """
        return getattr(self, "size", 0), int(getattr(self, "n", 0))

    @property
    def likely(self) -> Sequence[Mistake]:
        """The mistakes that a wrong answer is tested against."""
        return self.mistakes

    @abstractmethod
    def answer(self, rng: Rng) -> Any:
        """What a learner who does just as the exercise does would hand in."""

    @abstractmethod
    def read(self, answer: Any) -> Summary:
        """All that judging needs of an answer. Raises Unreadable."""

    @abstractmethod
    def could_have_read(self, summary: Summary) -> bool:
        """Whether a well-formed summary from a file is of the kind and size that `read` gives."""

    @abstractmethod
    def passes(self, summary: Summary) -> bool:
        """Whether an answer is as near the truth as a correct one would be."""

    @abstractmethod
    def describe(self, summary: Summary, right: bool) -> str:
        """What is true of an answer, whatever its cause."""

    def made_with(self, mistake: Mistake) -> "Exercise":
        """The exercise to which the mistaken answer would be right."""
        return replace(self, mistakes=(), **mistake.changes)

    @cached_property
    def mistaken(self) -> list[tuple[str, "Exercise"]]:
        """Each likely mistake's message, and the exercise that it answers."""
        return [(mistake.message, self.made_with(mistake)) for mistake in self.likely]

    def reasons(self, summary: Summary) -> set[str]:
        """Every likely cause that fits a wrong answer. One is named only if it has no rival."""
        return {message for message, other in self.mistaken if other.passes(summary)}

    def judge(self, summary: Summary) -> Verdict:
        if self.passes(summary):
            return Verdict("correct", self.describe(summary, True))
        fit = self.reasons(summary)
        cause = fit.pop() if len(fit) == 1 else ""
        return Verdict("wrong", cause or self.describe(summary, False), cause=cause)


@dataclass(frozen=True)
class Simulated(Exercise):
    """An exercise whose truth comes from `simulate(rng, n)`, which gives n independent draws."""

    simulate: Simulation
    _: KW_ONLY
    n: int
    """The number of draws that the exercise asks for."""
    n_reference: int | None = None
    """The number of draws that stand for the truth. By default, ten times `n`."""

    @cached_property
    def reference(self) -> Array:
        return np.sort(self.draw(np.random.default_rng(SEED), self.n_reference or 10 * self.n))

    def draw(self, rng: Rng, n: int) -> Array:
        draws = np.asarray(self.simulate(rng, n), dtype=float)
        if draws.shape != (n,) or not np.isfinite(draws).all():
            raise ValueError(f"simulate(rng, {n}) must return {n} finite numbers in a flat array.")
        return draws

    def made_with(self, mistake: Mistake) -> Exercise:
        # Naming a mistake needs less precision than passing an answer, and there are several.
        return replace(replace(self, mistakes=(), n_reference=2 * self.n), **mistake.changes)


@dataclass(frozen=True)
class Draws(Simulated):
    """The answer is at least `n` draws, and their whole distribution is checked."""

    def answer(self, rng: Rng) -> Any:
        return self.draw(rng, self.n)

    def read(self, answer: Any) -> Summary:
        draws = getattr(answer, "draws", answer)  # A bootstrap result.
        return outline(as_answer(draws, f"{self.n:,} draws, one number for each simulation"))

    def could_have_read(self, summary: Summary) -> bool:
        return "values" in summary and is_outline(summary)

    def passes(self, summary: Summary) -> bool:
        z = departures(summary, self.reference, self.n)
        return summary["n"] >= self.n and all(np.abs(z) <= Z)

    def judge(self, summary: Summary) -> Verdict:
        n = summary["n"]
        if n < self.n:
            given = "One number is" if n == 1 else f"{n:,} draws are"
            return Verdict("too few", f"{given} too few to tell. Hand in {self.n:,} draws.")
        return super().judge(summary)

    def describe(self, summary: Summary, right: bool) -> str:
        if right:
            return f"Your {summary['n']:,} draws have the right distribution."
        if len(summary["values"]) == 1:
            return "All your draws are equal. Does each simulation get fresh random numbers?"
        z = departures(summary, self.reference, self.n)
        middle = z[np.argmax(np.array(summary["up_to"]) >= summary["n"] / 2)]
        low, high = np.flatnonzero(z > CLEAR), np.flatnonzero(z < -CLEAR)
        wide = np.ptp(summary["values"]) >= np.ptp(np.quantile(self.reference, [0.01, 0.99]))
        fault = "have the wrong distribution"
        if abs(middle) > max(CLEAR, 2 * np.max(-np.sign(middle) * z)):  # and little the other way
            fault = "tend to be too small" if middle > 0 else "tend to be too large"
        elif low.size and high.size and low.max() < high.min() and wide:
            fault = "are too spread out"
        elif low.size and high.size and high.max() < low.min():
            fault = "are not spread out enough"
        return f"Your draws {fault}, by more than chance explains. Try one simulation by hand."


class Numbers(Exercise):
    """An exercise whose answer is a number, or a few."""

    limits: Any
    """The least and the greatest that pass."""

    @property
    def size(self) -> int:
        return len(self.limits[0])

    def read(self, answer: Any) -> Summary:
        wanted = "one number" if self.size == 1 else f"{self.size} numbers"
        numbers = answer.rate if isinstance(answer, Coverage) else answer
        return read_numbers(numbers, wanted, [self.size])

    def could_have_read(self, summary: Summary) -> bool:
        return len(summary.get("numbers", [])) == self.size

    def passes(self, summary: Summary) -> bool:
        low, high = self.limits
        return all((low <= summary["numbers"]) & (summary["numbers"] <= high))

    def reasons(self, summary: Summary) -> set[str]:
        fit, shares = super().reasons(summary), np.array(summary["numbers"]) / 100
        if np.abs(shares).max() <= 1 and self.passes(summary | {"numbers": shares}):
            fit.add("That looks like a percentage. Divide it by 100.")
        return fit

    def describe(self, summary: Summary, right: bool) -> str:
        numbers = summary["numbers"]
        shown = " and ".join(short(x, commas=True) for x in numbers)
        if len(numbers) > 2:
            return f"{'All' if right else 'Not all'} your {len(numbers)} numbers agree with ours."
        if right:
            return f"Your answer, {shown}, agrees with ours."
        if len(numbers) > 1:
            return f"At least one of your numbers ({shown}) is too far out."
        side = "small" if numbers[0] < self.limits[0][0] else "large"
        return f"Your answer, {shown}, is too {side}."


@dataclass(frozen=True, kw_only=True)
class Estimate(Simulated, Numbers):
    """The answer is `statistic` of at least `n` draws: a share, an sd, an interval's two ends."""

    statistic: Callable[[Array], Any] = np.mean

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        return limits(self.statistic, self.reference, self.n)

    def answer(self, rng: Rng) -> Any:
        return self.statistic(self.draw(rng, self.n))

    def read(self, answer: Any) -> Summary:
        if isinstance(answer, Coverage) and len(answer.intervals) < self.n:
            n = len(answer.intervals)
            raise Unreadable(f"{n:,} intervals are too few to tell. Use {self.n:,}.", "too few")
        return super().read(answer)

    def reasons(self, summary: Summary) -> set[str]:
        # A lone number does not say how many draws made it, so too few could explain a near miss.
        near = f"That is close. Look for a small slip, use {self.n:,} draws, and do not round."
        low, high = self.limits
        is_near = all(np.abs((low + high) / 2 - summary["numbers"]) <= high - low)
        return super().reasons(summary) | ({near} if is_near else set())


@dataclass(frozen=True)
class Exact(Numbers):
    """The answer is `value`: a number, several, or a function that works them out when needed.

    If it and the answer are Series with the same labels, their order makes no difference.
    """

    value: Any
    _: KW_ONLY
    within: Any = None
    """The error allowed. By default an integer has none, and any other number 0.5%."""

    @cached_property
    def truth(self) -> Any:
        return self.value() if callable(self.value) else self.value

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        values = np.array(self.truth, float).ravel()
        is_whole = [isinstance(x, int | np.integer) for x in np.array(self.truth, object).flat]
        rounding = np.where(is_whole, 0, 0.005 * np.abs(values))
        margin = (rounding if self.within is None else self.within) + 1e-9 + 1e-15 * abs(values)
        return values - margin, values + margin

    def answer(self, rng: Rng) -> Any:
        return self.truth

    def passes(self, summary: Summary) -> bool:
        given = dict(zip(summary.get("names", []), summary["numbers"], strict=False))
        names = names_in(self.truth)
        if names and sorted(names) == sorted(given):
            summary = {"numbers": [given[name] for name in names]}
        return super().passes(summary)
