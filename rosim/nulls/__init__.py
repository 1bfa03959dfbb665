"""How data are made when nothing is going on. Choose the one that imitates the study's design.

Any function `(data, rng) -> data` is a null too, which covers a model such as a fair coin.
"""

from rosim.nulls.shuffle import Shuffle
from rosim.nulls.signs import FlipSigns, Without

__all__ = ["FlipSigns", "Shuffle", "Without"]
