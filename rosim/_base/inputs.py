"""Checks on single arguments, with errors in a learner's words."""

import math
import numbers
import warnings
from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeAlias

import numpy as np

Rng: TypeAlias = "np.random.Generator"
Seed: TypeAlias = "int | np.random.Generator | None"

MAX_NUMBERS = 200_000_000
"""The most numbers that one result may hold: 1.6 GB."""


class RosimWarning(UserWarning):
    """A result that was computed, but needs your attention."""


def as_rng(rng: Seed) -> Rng:
    """A generator from a seed, a generator or None."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a seed (a whole number from 0 up), a generator or None, not {rng!r}. "
            "Make a generator with np.random.default_rng(1)."
        ) from None


def state_of(rng: Rng) -> str:
    """Text that changes whenever the generator is drawn from. Some states hold arrays."""
    return str(rng.bit_generator.state)


def watched(draw: Callable, rng: Rng, n: int, stacklevel: int = 3) -> Iterator:
    """Yield `draw(rng)` n times, and warn if neither its result nor the generator ever changed."""
    start = state_of(rng)
    looks: set[str] = set()
    may_repeat = n > 1
    for _ in range(n):
        result = draw(rng)
        may_repeat = may_repeat and state_of(rng) == start
        if may_repeat:
            looks.add(repr(result))
            may_repeat = len(looks) == 1
        yield result
    if may_repeat:
        warnings.warn(
            "Your function gave the same result every time, and never used the rng that it was "
            "given. Re-seeding inside the loop does this: remove any default_rng(...) or seed(...) "
            "from the function, and draw from its argument.",
            RosimWarning,
            stacklevel=stacklevel,
        )


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def as_count(value: Any, name: str, minimum: int = 1, maximum: float = np.inf) -> int:
    """A whole number, however it was typed.

    >>> as_count(1e4, "n_sims")
    10000
    """
    if not is_number(value) or not minimum <= value < np.inf or value % 1:
        raise ValueError(f"{name} must be a whole number, at least {minimum}. You gave {value!r}.")
    if value > maximum:
        raise ValueError(f"{name} must be at most {maximum:,}. You gave {value!r}.")
    return int(value)


def as_share(value: Any, name: str, *, ends: bool = True) -> float:
    """A number from 0 to 1. With `ends=False`, 0 and 1 themselves are refused."""
    if is_number(value) and (0 < value < 1 or (ends and value in (0, 1))):
        return float(value)
    percent = is_number(value) and 1 < value < 100
    hint = f" For {value:g}%, write {name}={value / 100:g}." if percent else ""
    raise ValueError(f"{name} must be a number between 0 and 1. You gave {value!r}.{hint}")


def as_level(level: Any) -> float:
    return as_share(level, "level", ends=False)


def as_real(value: Any, name: str, minimum: float = -np.inf) -> float:
    """A finite number, no smaller than `minimum`."""
    if not is_number(value) or not math.isfinite(value) or value < minimum:
        floor = f", at least {minimum:g}" if minimum > -np.inf else ""
        raise ValueError(f"{name} must be a number{floor}. You gave {value!r}.")
    return float(value)


def check_choice(value: object, name: str, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}. You gave {value!r}.")


def check_function(value: object, name: str, example: str) -> None:
    if not callable(value):
        given = f"the value {value!s}" if np.isscalar(value) else f"a {type(value).__name__}"
        raise TypeError(
            f"{name} must be a function, but you gave {given}. "
            f"Pass the function itself, without calling it: {example}."
        )


def check_size(n_numbers: int) -> None:
    """Refuse a result that would not fit in memory, before any work is done."""
    if n_numbers > MAX_NUMBERS:
        raise ValueError(
            f"The result would hold {n_numbers:,} numbers ({8 * n_numbers // 10**8 / 10:,} GB), "
            f"and the limit is {MAX_NUMBERS:,}. Ask for fewer: n_sims=10_000 is nearly always "
            "enough."
        )
