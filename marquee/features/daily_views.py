"""Daily pageviews as running totals, so that the views of any article over any span are two look-ups."""

import numpy as np
import pandas as pd

SPAN = 1_000_000  # more days than any date lies from 1970


def day_numbers(dates: pd.Series) -> np.ndarray:
    return dates.to_numpy("datetime64[D]").astype(np.int64)


class DailyViews:
    """One series for each language, article and method of counting. Series are never joined."""

    def __init__(self, pageviews: pd.DataFrame) -> None:
        daily = pageviews[pageviews["days"] == 1]
        grouped = daily.groupby(["language", "article", "method"])
        self.series = (
            grouped["date"].agg(first="min", last="max").reset_index().rename_axis("series").reset_index()
        )
        positions = grouped.ngroup().to_numpy() * SPAN + day_numbers(daily["date"])
        order = positions.argsort()
        self._positions = positions[order]
        self._totals = np.concatenate([[0], daily["views"].to_numpy()[order].cumsum()])

    def candidates(self, asked: pd.DataFrame) -> pd.DataFrame:
        """Each asked row (`language, article`) beside each of its series; `row` is its label."""
        return (
            asked.rename_axis("row")
            .reset_index()
            .merge(self.series, on=["language", "article"], validate="many_to_many")
        )

    def last_day(self, series: pd.Series, by: pd.Series) -> pd.Series:
        """The latest day with a count, on or before `by`."""
        start = series.to_numpy() * SPAN
        found = (
            np.append(self._positions, -SPAN)[
                np.searchsorted(self._positions, start + day_numbers(by), side="right") - 1
            ]
            - start
        )
        return (
            pd.Series(found.astype("datetime64[D]"), by.index)
            .astype(by.dtype)
            .where(np.abs(found) < SPAN / 2)
        )

    def over(
        self, series: pd.Series, last: pd.Series, days: int | np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The views, and the number of days with a count, in the `days` that end on `last`."""
        end = series.to_numpy() * SPAN + day_numbers(last)
        low, high = (np.searchsorted(self._positions, edge, side="right") for edge in (end - days, end))
        return self._totals[high] - self._totals[low], high - low
