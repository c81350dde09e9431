"""The four studies: their figures, and the published results beside ours."""

import json
from dataclasses import dataclass

import pandas as pd

from marquee.report.charts import studies as charts
from marquee.report.charts.figure import Figure, Row
from marquee.report.words import spoken
from marquee.storage.store import Store
from marquee.studies.competition.tables import COMPETITION_RESULTS, COMPETITION_TREE
from marquee.studies.grnn.tables import GRNN_CONVERGENCE, GRNN_RESULTS
from marquee.studies.pageviews.tables import DAILY_REGRESSIONS, PAGEVIEWS_RESULTS, REGRESSION_ERRORS
from marquee.studies.stacking.tables import (
    STACKING_CONFUSION,
    STACKING_CONTRIBUTIONS,
    STACKING_MODELS,
    STACKING_RESULTS,
)

ERRORS_DAY = -1
TOP_FILMS = 50
_RESULTS = (
    PAGEVIEWS_RESULTS,
    COMPETITION_RESULTS,
    STACKING_RESULTS,
    GRNN_RESULTS,
)


@dataclass(frozen=True)
class Studies:
    regressions: dict[str, tuple[Figure, Figure]]
    """By market: R² by day, and the largest films' errors."""
    tree: Figure
    stacking: dict[str, Row]
    """By market: the classes' `bounds`, the first `test_year`, `confusion` and `contributions`."""
    convergence: Figure
    results: dict[str, list[Row]]
    """By study."""


def all_studies(store: Store, known_releases: pd.DataFrame) -> Studies:
    errors = store.read(REGRESSION_ERRORS, where={"day": [ERRORS_DAY]})
    errors = errors[errors["release_id"].isin(known_releases["release_id"])]
    fitted = store.read(DAILY_REGRESSIONS).dropna(subset="r2")
    cells, gains = store.read(STACKING_CONFUSION), store.read(STACKING_CONTRIBUTIONS)
    return Studies(
        {
            str(market): (r2_by_day(days), relative_errors(errors[errors["market"] == market]))
            for market, days in fitted.groupby("market")
        },
        tree(store.read(COMPETITION_TREE)),
        {
            plan["market"]: plan
            | {
                "bounds": json.loads(plan["bounds"]),
                "confusion": confusion(cells[cells["market"] == plan["market"]]),
                "contributions": contributions(gains[gains["market"] == plan["market"]]),
            }
            for plan in store.read(STACKING_MODELS).to_dict("records")
        },
        convergence(store.read(GRNN_CONVERGENCE)),
        {table.name.removesuffix("_results"): store.read(table).to_dict("records") for table in _RESULTS},
    )


def r2_by_day(regressions: pd.DataFrame) -> Figure:
    names = {"r2": charts.PAPER, "loo_r2": charts.PAPER_LEFT_OUT, "log_loo_r2": charts.LOG_LEFT_OUT}
    rows = regressions.assign(days=-regressions["day"]).rename(columns=names)
    return Figure.of(charts.r2_by_day, rows.melt("days", list(names.values()), "series", "r2").dropna())


def relative_errors(errors: pd.DataFrame) -> Figure:
    names = {"relative_error": charts.PAPER, "log_relative_error": charts.LOG}
    top = errors.nlargest(TOP_FILMS, "actual").rename(columns=names | {"title": "film"})
    top = top.assign(place=range(1, len(top) + 1))
    return Figure.of(
        charts.relative_errors, top.melt(["place", "film"], list(names.values()), "series", "error")
    )


def tree(nodes: pd.DataFrame) -> Figure:
    """A node to a line, each under its parent. scikit-learn numbers nodes in that order."""
    rows = nodes.assign(
        row=nodes["node"],
        parent_row=nodes["parent"],
        label=nodes["condition"].str.replace("_", " ").fillna("All training films"),
        said=[f"{node.overestimated:.0%} of {node.films:,} overestimated" for node in nodes.itertuples()],
    )
    return Figure.of(charts.competition_tree, rows, height=36 * len(rows) + 20)


def confusion(cells: pd.DataFrame) -> Figure:
    rows = cells[cells["model"] == "stacking"]
    return Figure.of(charts.confusion_matrix, rows.assign(share=rows["films"] / rows["films"].max()))


def contributions(gains: pd.DataFrame) -> Figure:
    learners = gains["model"].map(spoken).rename("series")
    return Figure.of(
        charts.contributions, gains.groupby([learners, "factor"])["contribution"].sum().reset_index()
    )


def convergence(searches: pd.DataFrame) -> Figure:
    """The mean over the seeds."""
    rows = searches.groupby(["optimizer", "generation"], as_index=False)["rmse"].mean()
    return Figure.of(charts.fruit_fly_convergence, rows.rename(columns={"optimizer": "series"}))
