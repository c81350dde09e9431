"""The level of a range, and its ends among weighted outcomes."""

from numbers import Real

import numpy as np

from marquee.errors import MarqueeError

QUANTILES = np.arange(0.01, 1, 0.02)
"""Those that are kept of a model's errors, each standing for an equal share."""
_WIDEST = 0.98
_ROUNDING = 1e-9


def as_share(level: float) -> float:
    """A level may be given as a share or in per cent."""
    share = (level / 100 if level > 1 else level) if isinstance(level, Real) else 0
    if not 0 < share <= _WIDEST:
        raise MarqueeError(
            f"A range's level is above 0 and at most {_WIDEST:.0%}: give 0.8 or 80, not {level!r}."
        )
    return float(share)


def central_range(outcomes: np.ndarray, weights: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the outcomes between which `share` of its weight lies. A row's weights sum to 1."""
    order = outcomes.argsort(axis=1)
    outcomes, reached = (
        np.take_along_axis(outcomes, order, axis=1),
        np.take_along_axis(weights, order, axis=1).cumsum(axis=1),
    )
    low, high = (
        outcomes[np.arange(len(outcomes)), (reached >= edge).argmax(axis=1)]
        for edge in ((1 - share) / 2 - _ROUNDING, min((1 + share) / 2 + _ROUNDING, 1 - _ROUNDING))
    )
    return low, high
