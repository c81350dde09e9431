"""Sixty days of both regressions with leave-one-out: the closed form against refitting with scikit-learn."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from benchmarks.harness import Comparison, side_by_side
from marquee.studies.pageviews.experiment import INPUTS, fit_daily
from marquee.studies.pageviews.features import DAYS


@cache
def views() -> pd.DataFrame:
    random = np.random.default_rng(2)
    theaters, interest = random.lognormal(5, 2, 312).round() + 1, random.lognormal(7, 1.5, 312)
    films = pd.DataFrame({"opening_theaters": theaters, "interest": interest, "market": "US", "unit": "USD"})
    films["opening_gross"] = (4000 * theaters + 900 * interest) * random.lognormal(0, 0.4, 312)
    films["release_id"] = films["title"] = films.index.astype("str")
    rows = pd.DataFrame({"day": DAYS}).merge(films, how="cross")
    return rows.assign(views=rows["interest"] * (rows["day"] + 70) * random.lognormal(0, 0.1, len(rows)))


def with_marquee() -> np.ndarray:
    _, errors = fit_daily(views(), [("US", day) for day in DAYS])
    return errors[["relative_error", "log_relative_error"]].to_numpy()


def by_refitting() -> np.ndarray:
    errors = []
    for _, films in views().groupby("day"):
        counts, gross = films[INPUTS].to_numpy(), films["opening_gross"].to_numpy()
        logs = np.column_stack([np.log1p(counts), np.log1p(counts[:, 1]) ** 2])
        plain = cross_val_predict(LinearRegression(fit_intercept=False), counts, gross, cv=LeaveOneOut())
        logged = np.exp(cross_val_predict(LinearRegression(), logs, np.log(gross), cv=LeaveOneOut()))
        errors.append(np.abs(np.column_stack([plain, logged]) / gross[:, None] - 1))
    return np.vstack(errors)


def compare() -> list[Comparison]:
    work = "60 per-day regressions with leave-one-out"
    return [
        side_by_side(work, with_marquee, by_refitting, lambda *both: np.allclose(*both, atol=1e-6), repeats=2)
    ]
