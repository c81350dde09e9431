"""Takings as dated facts: every figure that was the best one for its day or weekend, and since when.

Unless a file says when a figure was published, it is known on the day after its period. But a weekend's estimate
comes on the weekend's last day, and the actual for a day that was estimated not before the weekend is over.
"""

import pandas as pd

from marquee.frames import DAY, has_rows, rule_of
from marquee.tables.catalog import GROSSES

ONE_DAY, WEEKEND = "day", "weekend"
_FIGURE = ["release", "date"]
_COLUMNS = [*_FIGURE, "gross", "theaters", "to_date", "unit", "estimated", "known_on", "source"]
DAY_COLUMNS = [*_COLUMNS[1:], "market", "weekend", "earlier_word", "earlier_file"]
"""What `dated_grosses` needs of a day, beside its `release`."""


def usually_known_on(weekends: pd.Series, codes: pd.Series, markets: pd.DataFrame) -> pd.Series:
    """The day after each weekend."""
    return weekends + rule_of(codes, markets, "weekend_days") * DAY


def dated_grosses(
    weekends: pd.DataFrame,
    days: pd.DataFrame,
    runs: pd.DataFrame,
    markets: pd.DataFrame,
    partial: pd.DataFrame,
) -> pd.DataFrame:
    """`partial` has the markets' weekends that are not covered whole.

    `weekends` and `days` hold every file's figures, the most trusted first. `runs` names each `release`."""
    weekends, days = _dated_weekends(weekends, markets), _dated_days(days, markets)
    periods = {
        WEEKEND: pd.concat([weekends[_COLUMNS], _earlier_sums(weekends, days, markets)], ignore_index=True),
        ONE_DAY: days,
    }
    runs = runs.sort_values(["market", "year", "release_id"]).assign(place=range(len(runs)))

    def in_order(period: str) -> pd.DataFrame:
        rows = _revisions(periods.pop(period)[_COLUMNS]).join(runs["place"], on="release", how="inner")
        rows = rows.sort_values(
            ["place", "date", "known_on", "estimated"], ascending=[True, True, True, False]
        )
        rows = rows.assign(period=period, **runs.iloc[rows["place"]].set_axis(rows.index))
        is_partial = has_rows(rows[["market", "date"]], partial) if period == WEEKEND else False
        return GROSSES.conform(rows.assign(partial=is_partial))

    return pd.concat(map(in_order, sorted(periods)), ignore_index=True)


def latest_revisions(grosses: pd.DataFrame) -> pd.DataFrame:
    """Of rows in the table's order, the last word on each day and weekend."""
    return grosses.drop_duplicates(["release_id", "period", "date"], keep="last")


def _dated_weekends(figures: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    after = usually_known_on(figures["weekend"], figures["market"], markets)
    summed = figures["kind"] == "daily"  # a sum has to wait for its last day
    usual = after.mask(figures["estimated"] & ~summed, after - DAY)
    stated = figures["known_on"].mask(summed & (figures["known_on"] < after))
    return figures.assign(date=figures["weekend"], known_on=stated.fillna(usual))


def _dated_days(days: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    was_estimated = days.groupby(_FIGURE)["estimated"].transform("any")
    revises = was_estimated & ~days["estimated"] & (days["date"] >= days["weekend"])
    usual = (days["date"] + DAY).mask(revises, usually_known_on(days["weekend"], days["market"], markets))
    trust = pd.DataFrame({"unit": -days.groupby(["market", "unit"])["gross"].transform("size")}).join(
        days[["estimated", "earlier_word", "earlier_file"]]
    )
    days = days.assign(known_on=days["known_on"].fillna(usual))[[*_COLUMNS, "weekend"]]
    return days.loc[trust.sort_values(list(trust)).index]


def _earlier_sums(weekends: pd.DataFrame, days: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """Where a day was corrected later, what its weekend's days had added up to until then."""
    weekend = ["release", "weekend", "unit"]
    sums = weekends[weekends["kind"] == "daily"]
    sums = sums.assign(
        due=usually_known_on(sums["weekend"], sums["market"], markets), settled=sums["known_on"]
    )
    late = sums.loc[sums["settled"] > sums["due"], [*weekend, "due", "settled"]].drop_duplicates(weekend)
    days = _revisions(days[days["release"].isin(late["release"]) & (days["date"] >= days["weekend"])])
    days = days.merge(late, on=weekend, validate="many_to_one")
    days["days_in_all"] = days.groupby(weekend)["date"].transform("nunique")
    moments = days[weekend].assign(moment=days["known_on"].clip(lower=days["due"])).drop_duplicates()
    stood = days.merge(moments, on=weekend, validate="many_to_many").query("known_on <= moment < settled")
    stood = stood.sort_values("known_on", kind="stable").drop_duplicates(
        [*weekend, "moment", "date"], keep="last"
    )
    stood = stood[stood.groupby([*weekend, "moment"])["date"].transform("size") == stood["days_in_all"]]
    rules = {"gross": "sum", "theaters": "max", "to_date": "max", "estimated": "any", "source": "last"}
    earlier = stood.groupby([*weekend, "moment"], as_index=False).agg(rules)
    return earlier.rename(columns={"weekend": "date", "moment": "known_on"}).iloc[::-1]


def _revisions(figures: pd.DataFrame) -> pd.DataFrame:
    """A figure counts unless a more trusted one was known earlier. An estimate stays beside its day's actual."""
    figures = figures.assign(distrust=range(len(figures)))
    figures = figures[figures["unit"] == figures.groupby(_FIGURE)["unit"].transform("first")]
    figures = figures.drop_duplicates([*_FIGURE, "known_on", "estimated"])
    figures = figures.sort_values(["known_on", "distrust"], ascending=[True, False])
    return figures[figures["distrust"] == figures.groupby(_FIGURE)["distrust"].cummin()]
