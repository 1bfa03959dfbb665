"""How many digits of a number to show."""

import math
from collections.abc import Iterable


def short(number: float, digits: int = 4, *, commas: bool = False) -> str:
    """So many significant digits, and never fewer than the whole part has.

    >>> short(0.488), short(195.2371), short(20213.7), short(20213.7, commas=True), short(2.0)
    ('0.488', '195.2', '20214', '20,214', '2')
    """
    if 10 ** (digits - 1) <= abs(number) < 1e15:
        return format(number, ",.0f" if commas else ".0f")
    return f"{number + 0.0:.{digits}g}"


def in_step(values: Iterable[float], spread: float, digits: int = 3) -> list[str]:
    """Write numbers to the decimal place that shows `digits` digits of their spread.

    >>> in_step([1e9 + 0.1234, 0.5], spread=0.25, digits=2)
    ['1000000000.12', '0.50']
    """
    if not 0 < spread < math.inf:
        return [short(value, 12) for value in values]
    places = max(0, digits - 1 - math.floor(math.log10(spread)))
    form = f"z.{places}f" if places < 10 else "z.15g"
    return [format(round(value, places), form) for value in values]
