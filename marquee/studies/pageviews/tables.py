"""The per-day regressions and their study."""

from marquee.studies.columns import RESULT_COLUMNS
from marquee.tables import columns as c
from marquee.tables.schema import Column, Table

_DAY = Column("day", "integer", "Days before release, from -60 to -1")

CUMULATIVE_VIEWS = Table(
    "cumulative_views",
    "One release on one day before it opens, with its article's views up to that day.",
    (
        c.MARKET,
        c.YEAR,
        c.RELEASE_ID,
        c.TITLE,
        c.RELEASE_DATE,
        _DAY,
        c.VIEWS,
        c.OPENING_THEATERS,
        c.OPENING_GROSS,
        c.UNIT,
    ),
    key=("release_id", "day"),
    partition_by=("market", "year"),
)
DAILY_REGRESSIONS = Table(
    "daily_regressions",
    "One market's regressions of the opening on theaters and cumulative views, on one day before release.",
    (
        c.MARKET,
        _DAY,
        Column("films", "integer", "Films with a theater count and daily views"),
        Column("r2", "number", "R² of gross = a1 × theaters + a2 × views"),
        Column("loo_r2", "number", "Its leave-one-out R²"),
        Column("median_error", "number", "Its median leave-one-out relative error"),
        Column("per_theater", "number", "a1"),
        Column("per_view", "number", "a2"),
        Column("log_r2", "number", "R², on the log scale, of the log-scale model"),
        Column("log_loo_r2", "number", "Its leave-one-out R²"),
        Column("log_median_error", "number", "Its median leave-one-out relative error"),
        Column("log_intercept", "number", "Its intercept"),
        Column("log_theaters", "number", "Its weight on log(1 + theaters)"),
        Column("log_views", "number", "Its weight on log(1 + views)"),
        Column("log_views_squared", "number", "Its weight on the square of that"),
        c.UNIT.optional(),
        Column("status", "text", "fitted, or not enough data", required=True),
    ),
    key=("market", "day"),
    when_empty="Not enough data: a market needs openings in boxoffice/MARKET/, and daily pageviews.",
    partition_by=("market", "day"),
)
REGRESSION_ERRORS = Table(
    "regression_errors",
    "One film's leave-one-out errors in one day's regressions.",
    (
        c.MARKET,
        _DAY,
        c.RELEASE_ID,
        c.TITLE,
        c.ACTUAL,
        Column("relative_error", "number", "|actual - predicted| / actual, in the paper's model"),
        Column("log_relative_error", "number", "The same, in the log-scale model"),
    ),
    key=("release_id", "day"),
    partition_by=("market", "day"),
)

PAGEVIEWS_RESULTS = Table(
    "pageviews_results",
    "One figure of de Silva and Compton's study beside ours.",
    RESULT_COLUMNS,
    when_empty="Put wikipredict_data_pack.zip in pageviews/, or run `marquee fetch`.",
)
