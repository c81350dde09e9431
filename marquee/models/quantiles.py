"""A forecast as equally likely outcomes, and what a user asks of them."""

from dataclasses import dataclass
from numbers import Real
from statistics import NormalDist

import numpy as np
import pandas as pd

from marquee.errors import MarqueeError

QUANTILES = np.arange(1, 100, 2) / 100
"""Those that are kept of a model's errors, each standing for an equal share."""
NORMAL_SCORES = np.array([NormalDist().inv_cdf(share) for share in QUANTILES])
RANGE = ["forecast", "low", "high"]
_WIDEST = 0.98
_PRIOR_FILMS = 5


def as_share(level: float) -> float:
    """A level may be given as a share or in per cent."""
    share = (level / 100 if level > 1 else level) if isinstance(level, Real) else 0
    if not 0 < share <= _WIDEST:
        raise MarqueeError(
            f"A range's level is above 0 and at most {_WIDEST:.0%}: give 0.8 or 80, not {level!r}."
        )
    return float(share)


@dataclass(frozen=True)
class Question:
    share: float = 0.8
    """Of outcomes that the range should hold."""
    above: float | None = None
    """An amount whose chance of being passed is wanted."""

    def answer(self, outcomes: np.ndarray, index: pd.Index) -> pd.DataFrame:
        """`RANGE`, and perhaps `chance_above`, from each row's amounts at `QUANTILES`."""
        shares = [0.5, (1 - self.share) / 2, (1 + self.share) / 2]
        places = np.interp(shares, QUANTILES, range(len(QUANTILES)))
        below, above = outcomes[:, np.floor(places).astype(int)], outcomes[:, np.ceil(places).astype(int)]
        found = pd.DataFrame(below + (above - below) * (places % 1), index, RANGE).round()
        if self.above is not None:
            chances = [1 - np.interp(self.above, row, QUANTILES) for row in outcomes]
            found["chance_above"] = pd.Series(chances, index, float).where(found["forecast"].notna()).round(3)
        return found


def mixed(outcomes: np.ndarray, others: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Each row's `QUANTILES`, if its outcome is among the first with that chance, and else among the others."""
    found = np.where(chance[:, None] > 0, outcomes, others)
    for row in np.flatnonzero((chance > 0) & (chance < 1)):
        both = np.sort(np.concatenate([outcomes[row], others[row]]))
        first, second = (np.interp(both, each[row], QUANTILES, 0, 1) for each in (outcomes, others))
        found[row] = np.interp(QUANTILES, chance[row] * first + (1 - chance[row]) * second, both)
    return found


def error_quantiles(errors: np.ndarray, weights: np.ndarray, films: float | None = None) -> list[float]:
    """Around their median, and widened, as a few errors give a range that is too narrow.

    `films` is how many count as independent; by default, as many as the weights allow.
    """
    found = np.quantile(errors, [*QUANTILES, 0.5], weights=weights, method="inverted_cdf")
    count = films or weights.sum() ** 2 / (weights**2).sum()
    return ((found[:-1] - found[-1]) * (1 + _PRIOR_FILMS / count)).tolist()
