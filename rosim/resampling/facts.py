"""What intervals and notes may know of a bootstrap: plain numbers and words."""

from typing import Any

import numpy as np

from rosim.resampling.plan import Plan
from rosim.stats import mean, quantile, sd


class Facts:
    """What is known beside the draws. After `apply`, `statistic` is no longer the plan's."""

    def __init__(self, plan: Plan, statistic: Any) -> None:
        masks = plan.statistic.groups(plan.statistic.terms)
        self.groups = [Group(name, mask, plan) for name, mask in masks.items()]
        self.design = plan.design
        self.freedom = plan.design.n_units - plan.design.n_fitted
        self.is_function = statistic.is_function
        self.is_share = all(group.n_yes is not None for group in self.groups)
        self.sign = statistic.sign


class Group:
    """The rows that a statistic is computed from: all of them, or one side of a comparison."""

    is_constant = False
    n_yes: Any = None
    """If the statistic is a mean of 1s and 0s, the number of 1s."""

    def __init__(self, name: str, mask: Any, plan: Plan) -> None:
        statistic, units = plan.statistic.innermost, plan.design.units
        self.name = name
        """Such as "sex == 'f'". Empty if nothing is compared."""
        self.n_rows = mask.sum() if name else len(plan.data)
        self.n_units = len(np.unique(units.codes[mask])) if units else self.n_rows
        self.q = getattr(statistic, "q", None)
        """If the statistic is a quantile, which."""
        if isinstance(statistic, mean | sd | quantile):
            x = plan.statistic.terms[-1].values[mask if name else ...]
            self.is_constant = x.min() == x.max()
            n_yes = np.count_nonzero(x == 1)
            if isinstance(statistic, mean) and n_yes == np.count_nonzero(x != 0):
                self.n_yes = n_yes
