"""Which of the page's charts each model asset shows in the Dagster UI."""

from collections.abc import Callable, Iterator

import pandas as pd

from marquee.report.charts import renderer
from marquee.report.charts.figure import Figure
from marquee.report.sections import studies, track_record
from marquee.studies.competition.tables import COMPETITION_RESULTS, COMPETITION_TREE
from marquee.studies.grnn.tables import GRNN_CONVERGENCE, GRNN_RESULTS
from marquee.studies.pageviews.tables import DAILY_REGRESSIONS
from marquee.studies.stacking.tables import STACKING_CONFUSION, STACKING_CONTRIBUTIONS, STACKING_RESULTS
from marquee.tables.forecasts import BACKTEST
from marquee.tables.schema import Table

Read = Callable[[Table], pd.DataFrame]
Pictures = Iterator[tuple[str, Figure]]
"""Each figure under its title."""


def draw(table: str, read: Read, label: str) -> dict[str, bytes]:
    """The table's charts as PNG, by title. `label` is added to the title in each picture."""
    figures = {title: figure for title, figure in PICTURES[table](read) if figure.rows}
    images = renderer.pngs([figure.standalone(title + label) for title, figure in figures.items()])
    return dict(zip(figures, images, strict=True))


def _of_backtest(read: Read) -> Pictures:
    for market, rows in _fullest_market(track_record.recent(read(BACKTEST)).assign(films=1)):
        errors, coverage = track_record.by_horizon(rows)
        yield f"Forecast against actual, {market}", track_record.scatter(rows)
        yield f"Median error by horizon, {market}", errors
        yield f"Range coverage, {market}", coverage


def _of_regressions(read: Read) -> Pictures:
    for market, days in read(DAILY_REGRESSIONS).dropna(subset="r2").groupby("market"):
        yield f"R² by day before release, {market}", studies.r2_by_day(days)


def _of_competition(read: Read) -> Pictures:
    yield "Which films the base model overestimates", studies.tree(read(COMPETITION_TREE))


def _of_stacking(read: Read) -> Pictures:
    gains = read(STACKING_CONTRIBUTIONS)
    for market, cells in _fullest_market(read(STACKING_CONFUSION)):
        yield f"Confusion matrix, {market}", studies.confusion(cells)
        yield f"Contributions, {market}", studies.contributions(gains[gains["market"] == market])


def _of_grnn(read: Read) -> Pictures:
    yield "Fruit-fly convergence", studies.convergence(read(GRNN_CONVERGENCE))


def _fullest_market(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """The one with the most `films`, if any: pictures take time to draw, and the report has every market."""
    fullest = rows.groupby("market")["films"].sum().nlargest(1)
    return [(market, rows[rows["market"] == market]) for market in fullest.index]


PICTURES: dict[str, Callable[[Read], Pictures]] = {
    BACKTEST.name: _of_backtest,
    DAILY_REGRESSIONS.name: _of_regressions,
    COMPETITION_RESULTS.name: _of_competition,
    STACKING_RESULTS.name: _of_stacking,
    GRNN_RESULTS.name: _of_grnn,
}
"""By the name of an asset's first table."""
