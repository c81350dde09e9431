"""The fruit fly optimization algorithm (FOA) and its improvement (IFOA), as searches for one σ > 0."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd

Optimizer = Literal["FOA", "IFOA"]


def search(
    smell: Callable[[float], float],
    optimizer: Optimizer = "IFOA",
    flies: int = 10,
    generations: int = 100,
    seed: int = 0,
) -> pd.DataFrame:
    """The best sigma and its rmse after each generation. A fly's σ is 1 / its distance from the origin."""
    random, step = np.random.default_rng(seed), {"FOA": _plain_step, "IFOA": _improved_step}[optimizer]
    swarm, best_sigma, best_smell, curve = random.random(2), np.nan, np.inf, []
    for generation in range(1, generations + 1):
        places = swarm + step(random.random((flies, 2)), generation, generations)
        sigmas = 1 / np.hypot(*places.T)
        smells = [smell(sigma) for sigma in sigmas]
        best = np.argmin(smells)
        if smells[best] < best_smell:
            swarm, best_sigma, best_smell = places[best], sigmas[best], smells[best]
        curve.append((generation, best_sigma, best_smell))
    return pd.DataFrame(curve, columns=["generation", "sigma", "rmse"])


def _plain_step(chance: np.ndarray, generation: int, generations: int) -> np.ndarray:
    """Always away from the origin, which is the fault that the paper sets out to fix."""
    return chance


def _improved_step(chance: np.ndarray, generation: int, generations: int) -> np.ndarray:
    """Formula 10: either way, long in the first half of the search and ever shorter in the second."""
    early = generation / generations <= 0.5
    length = 1 + generation / generations if early else 1 - (generation - 1) / generations
    return np.sign(2 * chance - 1) * length
