"""Training vintages: a market's forecaster as it would have been at the end of each year, and as it is now."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pandas as pd

from marquee.models.forecaster import MIN_FILMS, Forecaster, trials_of
from marquee.models.trained import Trained
from marquee.storage.digests import digest, rows_digest
from marquee.tables.forecasts import FORECASTER

_CALIBRATION_YEARS = 5
T = TypeVar("T")


def train_vintages(features: pd.DataFrame, stored: pd.DataFrame, code: str = "") -> pd.DataFrame:
    """Every market's vintages. One in `stored` is kept if its training rows and `code` have not changed."""
    kept = stored.set_index("model_version")["model"]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:  # LightGBM releases the interpreter's lock
        rows = [
            row
            for _, market in features.groupby("market")
            for row in _market_vintages(market, kept, code, pool)
        ]
    return FORECASTER.conform(pd.DataFrame(rows))


def _market_vintages(
    features: pd.DataFrame, kept: pd.Series, code: str, pool: ThreadPoolExecutor
) -> Iterator[dict[str, object]]:
    features = features.sort_values(["known_on", "release_id", "days_ahead"], ignore_index=True)
    first, last = features["known_on"].iloc[[0, -1]]
    cutoffs = [*pd.date_range(first, last, freq="YE", inclusive="left"), last]
    ends = dict(
        zip(features["known_on"].searchsorted(cutoffs, side="right")[::-1], cutoffs[::-1], strict=True)
    )  # the first cutoff for the same rows
    ends = {
        end: cutoff
        for end, cutoff in sorted(ends.items())
        if features["release_id"].iloc[:end].nunique() >= MIN_FILMS
    }
    edges, versions = [0, *ends], [code]
    for start, end in zip(edges, ends, strict=False):
        versions.append(digest(versions[-1], rows_digest(features.iloc[start:end])))
    versions = versions[1:]
    seen = [features.iloc[:end] for end in ends]
    new = [at for at, version in enumerate(versions) if version not in kept.index]

    def learn(at: int) -> Forecaster:
        return Forecaster().learn(seen[at], seen[at]["actual"])

    def trials(at: int) -> pd.DataFrame:
        sizer = models[at].sizer_ if at in new else Trained.from_json(kept[versions[at]]).sizer
        unseen = features.iloc[edges[at + 1] : edges[at + 2]]
        return trials_of(sizer, unseen, unseen["actual"])

    def earlier(at: int) -> range:
        return range(max(at - _CALIBRATION_YEARS, 0), at)

    needed = sorted({before for at in new for before in earlier(at)})
    models = _each(pool, learn, new)
    tried = _each(pool, trials, needed)
    for at, (cutoff, version) in enumerate(zip(ends.values(), versions, strict=True)):
        if at in new:
            errors = pd.concat([tried[before] for before in earlier(at)], ignore_index=True) if at else None
            models[at].calibrate(seen[at], seen[at]["actual"], errors)
        yield {
            "market": features["market"].iloc[0],
            "trained_through": cutoff,
            "films": seen[at]["release_id"].nunique(),
            "unit": features["unit"].iloc[0],
            "model_version": version,
            "model": models[at].trained_.to_json() if at in new else kept[version],
        }


def _each(pool: ThreadPoolExecutor, work: Callable[[int], T], positions: list[int]) -> dict[int, T]:
    return dict(zip(positions, pool.map(work, positions), strict=True))
