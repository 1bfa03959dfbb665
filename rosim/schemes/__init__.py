"""Ways to resample. Choose the one whose unit was sampled independently.

Any function `(data, rng) -> data` is a scheme too, which covers the parametric bootstrap.
"""

from rosim.schemes.blocks import Blocks
from rosim.schemes.clusters import Clusters
from rosim.schemes.residuals import Residuals
from rosim.schemes.rows import Rows, Stratified

__all__ = ["Blocks", "Clusters", "Residuals", "Rows", "Stratified"]
