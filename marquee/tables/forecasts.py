"""The forecaster, its backtest, and the ledger of what it said."""

from marquee.tables import columns as c
from marquee.tables.columns import ACTUAL
from marquee.tables.schema import Column, Table

_RANGE = (
    Column("forecast", "number", "The expected opening weekend: a median", required=True, minimum=0),
    Column("low", "number", "Lower end of the 80% range", required=True, minimum=0),
    Column("high", "number", "Upper end of the 80% range", required=True, minimum=0),
)
_THEATERS_KNOWN = Column("theaters_known", "flag", "Whether the forecast had the theater count")
_VERSION = Column("model_version", "text", "A digest of the model's code and training rows", required=True)
_REPLAY = Column(
    "replay",
    "flag",
    "Whether the row was written after its day, with hindsight; if not, it is live",
    default=True,
)
_NO_HISTORY = "A market needs over 40 openings in boxoffice/MARKET/, and a backtest a further year."

FORECASTER = Table(
    "forecaster",
    "One market's forecaster, trained on the openings known by one day.",
    (
        c.MARKET,
        Column("trained_through", "date", "The last day whose openings it has seen", required=True),
        Column("films", "integer", "Openings known by then"),
        c.UNIT,
        _VERSION,
        Column("model", "bytes", "JSON: coefficients, quantiles, and trees in LightGBM's text format"),
    ),
    key=("market", "trained_through"),
    when_empty=_NO_HISTORY,
)
BACKTEST = Table(
    "backtest",
    "One past release, forecast at one horizon by a model trained on earlier years only.",
    (
        c.MARKET,
        c.TITLE,
        c.RELEASE_DATE,
        c.DAYS_AHEAD,
        _THEATERS_KNOWN,
        c.OPENING_THEATERS,
        ACTUAL,
        *_RANGE,
        c.UNIT,
        Column("wide", "flag", "Whether the release opened wide"),
        Column("theaters_only", "number", "The baseline from the theater count alone"),
        Column("daily_regression", "number", "The log-scale per-day regression, fitted on earlier films"),
        c.RELEASE_ID,
    ),
    key=("release_id", "days_ahead", "theaters_known"),
    when_empty=_NO_HISTORY,
)
BACKTEST_SUMMARY = Table(
    "backtest_summary",
    "One model's errors on one slice of the backtest.",
    (
        c.MARKET,
        Column("period", "text", "Release years", required=True),
        Column("size", "text", "wide or limited; all, beside experts", required=True),
        Column("days_ahead", "number", "The horizon; null where a professional's varies"),
        _THEATERS_KNOWN,
        Column(
            "sample",
            "text",
            "all, or whose films these are: a professional's or the regression's",
            required=True,
        ),
        Column("model", "text", "marquee, a baseline or a professional", required=True),
        Column("films", "integer", "Forecasts scored"),
        Column("median_error", "number", "Median absolute percentage error, as a fraction"),
        Column("mean_error", "number", "Mean absolute percentage error, as a fraction"),
        Column("log_rmse", "number", "Root mean square of log(forecast / actual)"),
        Column("bias", "number", "Median of forecast / actual, less 1"),
        Column("coverage", "number", "Share of actuals inside the 80% range"),
    ),
    when_empty=_NO_HISTORY,
)

FORECAST_COLUMNS = (
    c.TITLE,
    c.MARKET,
    c.RELEASE_DATE,
    c.DAYS_AHEAD,
    *_RANGE,
    c.UNIT,
    c.AS_OF,
    c.THEATERS,
    Column("chance_wide", "number", "The chance of a wide opening; 1 or 0 once the scale is known"),
    Column("drivers", "text", "The main reasons in words, joined by ;"),
    Column("comparables", "text", "Five earlier films with their openings, joined by ;"),
    c.ARTICLE.optional(),
    c.FILM_ID,
    Column("views_date", "date", "The last day of the pageviews used"),
    Column("charts_date", "date", "The day on which the last chart used became known"),
    _VERSION,
)
FORECASTS = Table(
    "forecasts",
    "One film's forecast as it was made on one day. The ledger is added to and never rewritten.",
    (
        *FORECAST_COLUMNS,
        Column("stale", "flag", "Whether older data stood in for a service, file or table that failed"),
        Column("stale_because", "text", "What failed"),
        _REPLAY,
        Column("written_at", "moment", "When the row was written; null for a replay of format 1"),
    ),
    key=("as_of", "market", "title", "release_date"),
    partition_by=("as_of",),
    when_empty="Run `marquee refresh`, or turn on the daily schedule.",
    rebuildable=False,
)
SCORECARD = Table(
    "scorecard",
    "One forecast of the ledger, with what became of the film.",
    (
        c.MARKET,
        c.TITLE,
        c.AS_OF,
        c.RELEASE_DATE,
        c.DAYS_AHEAD,
        Column(
            "status", "text", "scored, moved, pending or cancelled; replay in place of scored", required=True
        ),
        Column("opened_on", "date", "The day on which it opened, or is now due"),
        *_RANGE,
        ACTUAL.optional(),
        Column("error", "number", "forecast / actual, less 1; only for a scored row"),
        Column("in_range", "number", "1 if the actual was inside the range, else 0"),
        c.UNIT,
        _VERSION,
        _REPLAY,
    ),
    when_empty=FORECASTS.when_empty,
)
