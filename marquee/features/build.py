"""The one function that builds features, for training, backtests and live forecasts alike."""

from collections.abc import Sequence

import pandas as pd

from marquee.catalog.merging import in_usual_unit
from marquee.catalog.run_segments import weekend_of
from marquee.features.facts import with_names
from marquee.features.groups import GROUPS
from marquee.features.history import History
from marquee.features.known import Known
from marquee.features.market_level import is_wide
from marquee.features.table import FEATURES
from marquee.features.targets import opening_outcomes
from marquee.frames import DAY, has_rows, look_up
from marquee.sources.files.markets import with_language
from marquee.threads import in_threads

HORIZONS = (1, 7, 30, 60, 90)
_BATCH = 3000
"""Films at a time, which bounds the memory."""
_DECIMALS = 6
"""The last bits depend on which films are asked for together, and must not cause a retraining."""
_KNOWN_ONLY_LATER = [
    "opening_gross",
    "opening_theaters",
    "wide_weekend",
    "wide_gross",
    "wide_theaters",
    "total_gross",
]


def build_features(films: pd.DataFrame, history: History) -> pd.DataFrame:
    """The films (with their facts, `theaters` and `as_of`) beside what was known of each on its as-of date."""
    batches = history.each_as_of(films.reset_index(drop=True))
    return pd.concat(_features(rows, known) for rows, known in batches).sort_index()


def past_features(
    releases: pd.DataFrame, history: History, horizons: Sequence[int] = HORIZONS
) -> pd.DataFrame:
    """Rows of the features table: the releases whose outcome is in, at each horizon, beside that outcome."""
    opened = in_usual_unit(history.described, history.market_units)
    opened = opened[opened["release_id"].isin(releases["release_id"])].sort_values(["weekend", "release_id"])
    # A partial list's openings have no level of their time to be measured against.
    partial = history.grosses.loc[history.grosses["partial"], ["market", "date"]]
    opened = opened[~has_rows(opened[["market", "weekend"]], partial)]
    outcomes = opening_outcomes(opened, history.grosses, history.markets).drop(columns=_KNOWN_ONLY_LATER)
    outcomes = outcomes[outcomes["actual"] > 0]

    def batch(start: int) -> pd.DataFrame:
        rows = outcomes.iloc[start : start + _BATCH].merge(
            pd.DataFrame({"days_ahead": horizons}), how="cross"
        )
        rows["as_of"] = rows["release_date"] - rows["days_ahead"] * DAY
        features = build_features(rows[rows["as_of"] < rows["known_on"]], history)
        return FEATURES.conform(features.dropna(subset="level"))

    first = batch(0)  # alone, since it works out what the others share
    return pd.concat([first, *in_threads(batch, range(_BATCH, len(outcomes), _BATCH))], ignore_index=True)


def _features(films: pd.DataFrame, known: Known) -> pd.DataFrame:
    markets, starts = known.markets, films["release_date"]
    films = with_names(with_language(films, markets))
    films = films.assign(
        weekend=weekend_of(starts, films["market"], markets),
        days_ahead=(starts - films["as_of"]).dt.days,
        # A namesake of the last two years is no earlier part: it may be the film itself.
        views_due=films.get("views_due", starts).fillna(starts),
        stem=films["stem"].mask(films.filter(["namesake_on"]).notna().any(axis=1)),
        unit=look_up(films["market"], known.units),
        wide=is_wide(films["theaters"], films["market"], markets),
    )
    films = films.join(known.market_levels(films))
    films["width"] = films["theaters"] / films["widest"]
    parts = [group.build(films, known).reindex(films.index) for group in GROUPS.values()]
    built = pd.concat(parts, axis=1).copy()  # the copy joins pandas' blocks
    numbers = built.select_dtypes(float)
    return pd.concat([films, numbers.round(_DECIMALS), built.drop(columns=numbers.columns)], axis=1)
