"""The per-day regressions as tables, and de Silva and Compton's experiments."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from marquee.catalog.merging import in_usual_unit
from marquee.models.regression import LOG_TERMS, MIN_FILMS, OpeningRegression
from marquee.studies.pageviews.features import DAYS, cumulative_views
from marquee.studies.pageviews.tables import DAILY_REGRESSIONS, PAGEVIEWS_RESULTS, REGRESSION_ERRORS

INPUTS = ["opening_theaters", "views"]


def fit_daily(
    views: pd.DataFrame, partitions: Iterable[tuple[str, int]]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each market and day, both models' figures, and each film's leave-one-out errors."""
    films = in_usual_unit(views)
    groups, units = films.groupby(["market", "day"]).indices, films["unit"].array
    counts, gross = films[INPUTS].to_numpy(), films["opening_gross"].to_numpy()
    errors = {"": np.full(len(films), np.nan), "log_": np.full(len(films), np.nan)}
    fits = []
    for market, day in partitions:
        rows = groups.get((market, day), [])
        fit: dict[str, Any] = {"market": market, "day": day, "films": len(rows), "status": "not enough data"}
        if len(rows) >= MIN_FILMS:
            fit |= {"unit": units[rows[0]], "status": "fitted"}
            for prefix, terms in [("", ("per_theater", "per_view")), ("log_", LOG_TERMS)]:
                model = OpeningRegression(log=bool(prefix)).solve(counts[rows], gross[rows])
                errors[prefix][rows] = model.relative_errors_
                scores = {
                    "r2": model.r2_,
                    "loo_r2": model.loo_r2_,
                    "median_error": np.median(model.relative_errors_),
                }
                fit |= {prefix + name: score for name, score in scores.items()} | dict(
                    zip(terms, model.coef_, strict=True)
                )
            fit["log_intercept"] = model.intercept_
        fits.append(fit)
    scored = films.assign(actual=gross, relative_error=errors[""], log_relative_error=errors["log_"])
    return DAILY_REGRESSIONS.pad(pd.DataFrame(fits)), REGRESSION_ERRORS.conform(
        scored.dropna(subset="relative_error")
    )


def pageviews_study(pack: pd.DataFrame, releases: pd.DataFrame, pageviews: pd.DataFrame) -> pd.DataFrame:
    """The paper's tests on the wikipredict films: in the US, without the top 100, and in the UK."""
    own_counts = pageviews[pageviews["method"] == "wikipredict"]
    pack = pack.assign(market="US", unit="USD", release_id=pack["article"])
    british = releases[(releases["market"] == "GB") & releases["article"].isin(pack["article"])]

    def by_day(films: pd.DataFrame, market: str) -> pd.DataFrame:
        fits, _ = fit_daily(
            cumulative_views(films.assign(language="en"), own_counts), [(market, day) for day in DAYS]
        )
        return fits[fits["status"] == "fitted"].set_index("day")

    rows: list[tuple[str, str, float | None, float, str]] = []
    us = by_day(pack, "US")
    for day, fit in us.loc[us.index.intersection([-30, -1])].iterrows():
        note = f"{fit['films']} films of the pack" + ("; the paper used 325 of 2013" if day == -1 else "")
        rows += [
            (f"us_day_{day}", name, 0.61 if (day, name) == (-1, "r2") else None, fit[name], note)
            for name in ("r2", "loo_r2", "median_error")
        ]
        rows.append(
            (
                f"us_log_day_{day}",
                "median_error",
                None,
                fit["log_median_error"],
                "leave-one-out, on the log scale",
            )
        )
    rest = pack.sort_values("opening_gross", ascending=False).iloc[100:]
    for model, published, fits in [
        ("us_without_top_100", 0.72, by_day(rest, "US")),
        ("gb", 0.34, by_day(british, "GB")),
    ]:
        if len(fits):
            best = fits.loc[fits["r2"].idxmax()]
            note = f"{best['films']} films, on the best day ({best.name}), as in the paper"
            rows += [
                (model, "r2", published, best["r2"], note),
                (model, "loo_r2", None, best["loo_r2"], note),
            ]
            rows.append((model, "films", 141 if model == "gb" else 225, best["films"], note))
    return pd.DataFrame(rows, columns=PAGEVIEWS_RESULTS.names[1:]).assign(study="pageviews")
