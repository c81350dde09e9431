"""The fictional films' weekends and days after their openings."""

import numpy as np
import pandas as pd

from marquee.frames import DAY, WEEK

_WEEKS_IN_RELEASE = 6
_WEEKDAY_SHARES = [0.09, 0.12, 0.08, 0.07]
"""Of the weekend before, from Monday on."""


def weekends_of(releases: pd.DataFrame) -> pd.DataFrame:
    """Every weekend of each release, also those still to come, with the running `total`."""
    rows = releases.merge(pd.DataFrame({"week": range(1, _WEEKS_IN_RELEASE + 1)}), how="cross")
    random, is_first = np.random.default_rng(len(rows)), rows["week"] == 1
    is_leggy = rows["genres"].map({"Animation", "Drama"}.intersection).astype(bool)
    holds = np.log(np.where(is_leggy, 0.62, 0.48)) + random.normal(0, 0.12, len(rows))
    kept = np.exp(pd.Series(holds).mask(is_first, 0).groupby(rows["id"]).cumsum())
    rows = rows.assign(
        date=rows["release_date"] + (rows["week"] - 1) * WEEK,
        gross=(rows["gross"] * kept).round().astype(int),
        theaters=np.ceil(rows["theaters"] * (5 * kept).clip(upper=1) ** 0.5).astype(int),
    )
    # A good week tells of a good weekend.
    to_come = rows.groupby("id")["gross"].shift(-1).fillna(rows["gross"] / 2)
    rows["weekdays"] = (sum(_WEEKDAY_SHARES) * np.sqrt(2 * to_come * rows["gross"])).round().astype(int)
    rows["total"] = (rows["gross"] + rows["weekdays"]).groupby(rows["id"]).cumsum() - rows["weekdays"]
    rows["rank"] = rows.groupby("date")["gross"].rank(ascending=False, method="first").astype(int)
    return rows.sort_values(["date", "rank"], ignore_index=True)


def days_of(weekends: pd.DataFrame) -> pd.DataFrame:
    """The days of Friday-to-Sunday weekends, and of the weeks after them, which add up to both."""
    random = np.random.default_rng(len(weekends))
    of_weekends = np.where(weekends[["week"]] == 1, [0.41, 0.34, 0.25], [0.29, 0.43, 0.28])
    shares = [
        np.cumsum(each * random.lognormal(0, 0.05, (len(weekends), np.shape(each)[-1])), axis=1)
        for each in (of_weekends, _WEEKDAY_SHARES)
    ]
    weekend, weekdays = (
        weekends[[name]].to_numpy() * each / each[:, -1:]
        for name, each in zip(["gross", "weekdays"], shares, strict=True)
    )
    reached = np.hstack([weekend, weekend[:, -1:] + weekdays]).round().astype(int)
    rows = weekends.loc[weekends.index.repeat(7)]
    days = np.tile(range(7), len(weekends))
    return rows.assign(
        date=rows["date"] + days * DAY,
        day=(rows["week"] - 1) * 7 + days + 1,
        gross=np.diff(reached, prepend=0).ravel(),
        total=rows["total"] - rows["gross"] + reached.ravel(),
    ).sort_values(["date", "gross"], ascending=[True, False], ignore_index=True)
