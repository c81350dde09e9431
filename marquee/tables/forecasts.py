"""The forecaster, its backtest, and the ledger of what it said."""

from dataclasses import replace

from marquee.tables import columns as c
from marquee.tables.columns import ACTUAL
from marquee.tables.schema import Column, Table

_RANGE = (
    Column("forecast", "number", "The median: as likely too high as too low", required=True, minimum=0),
    Column("low", "number", "Lower end of the 80% range", required=True, minimum=0),
    Column("high", "number", "Upper end of the 80% range", required=True, minimum=0),
)
_CHANCE_WIDE = Column("chance_wide", "number", "The chance of a wide opening; 1 or 0 once the scale is known")
_IF_WIDE = (
    Column("if_wide", "number", "The median opening if it is wide; null if it is known not to be", minimum=0),
    Column("if_wide_low", "number", "Lower end of that case's 80% range", minimum=0),
    Column("if_wide_high", "number", "Upper end of that case's 80% range", minimum=0),
)
_THEATERS_KNOWN = Column("theaters_known", "flag", "Whether the forecast had the theater count")
_VERSION = Column("model_version", "text", "A digest of the model's code and training rows", required=True)
_REPLAY = Column(
    "replay",
    "flag",
    "Whether the row was written after its day, with hindsight; if not, it is live",
    default=True,
)
_TRAINED_THROUGH = Column("trained_through", "date", "The last day whose outcomes it has seen", required=True)
_MODEL = Column("model", "bytes", "JSON: coefficients, quantiles, and trees in LightGBM's text format")
_ERRORS = (
    Column("films", "integer", "Forecasts scored"),
    Column("median_error", "number", "Median absolute percentage error, as a fraction"),
    Column("mean_error", "number", "Mean absolute percentage error, as a fraction"),
    Column("log_rmse", "number", "Root mean square of log(forecast / actual)"),
    Column("bias", "number", "Median of forecast / actual, less 1"),
    Column("coverage", "number", "Share of actuals inside the 80% range"),
    Column("share_missed", "number", "All the absolute errors together, over all the actuals"),
)
_NO_CHARTS = "A market needs eight weekends of charts in boxoffice/MARKET/, and a backtest a further year."
_NO_HISTORY = "A market needs over 40 openings in boxoffice/MARKET/, and a backtest a further year."

FORECASTER = Table(
    "forecaster",
    "One market's forecaster, trained on the openings known by one day.",
    (
        c.MARKET,
        _TRAINED_THROUGH,
        Column("films", "integer", "Openings known by then"),
        c.UNIT,
        _VERSION,
        _MODEL,
    ),
    key=("market", "trained_through"),
    when_empty=_NO_HISTORY,
)
RUN_FORECASTER = Table(
    "run_forecaster",
    "One market's forecaster of holdovers, days and totals, trained on the charts known by one day.",
    (c.MARKET, _TRAINED_THROUGH, c.UNIT, _VERSION, _MODEL),
    key=("market", "trained_through"),
    when_empty=_NO_CHARTS,
)
SIGNAL_MODELS = Table(
    "signal_models",
    "What one signal says of a market's openings, fitted on the films that had opened by one day.",
    (
        c.MARKET,
        Column("signal", "text", "The signal's name", required=True),
        _TRAINED_THROUGH,
        Column("films", "integer", "Opened films with the signal by then"),
        Column("unused_because", "text", "Why there is no model"),
        _MODEL,
    ),
    key=("market", "signal", "trained_through"),
    when_empty="Put files (title, date, signal, value) in signals/. Previews and tracking work without any history.",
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
        _CHANCE_WIDE,
        *_IF_WIDE,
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
        *_ERRORS,
        Column("if_wide_error", "number", "Median absolute percentage error of if_wide, for wide releases"),
        Column("if_wide_coverage", "number", "Share of their actuals inside its range"),
        Column(
            "called_wide",
            "number",
            "Films given at least an even chance of opening wide: false calls, if limited",
        ),
    ),
    when_empty=_NO_HISTORY,
)
_TARGET = Column("target", "text", "weekend, or total for the final total", required=True)
RUN_BACKTEST = Table(
    "run_backtest",
    "One past weekend or final total, forecast at one stage by models trained on earlier years only.",
    (
        c.MARKET,
        c.TITLE,
        c.RELEASE_DATE,
        _TARGET,
        Column(
            "weekend", "date", "The weekend's first day; for a total, the last one known or else the opening"
        ),
        Column("week", "integer", "Its number, from 1 for the opening; 0 for a total before release"),
        Column(
            "stage",
            "text",
            "monday, thursday, thursday_no_counts, previews, friday or saturday",
            required=True,
        ),
        Column("theaters", "number", "The weekend's count as it came, whether or not the stage knew it"),
        Column("actual", "number", "What came", required=True, minimum=0),
        *_RANGE,
        c.UNIT,
        c.RELEASE_ID,
        Column("inputs_version", "text", "A digest of what its year's rows rest on", required=True),
    ),
    key=("release_id", "target", "weekend", "week", "stage"),
    when_empty=_NO_CHARTS,
)
RUN_BACKTEST_SUMMARY = Table(
    "run_backtest_summary",
    "One model's errors on one slice of the run backtest, for weekends in wide release.",
    (
        c.MARKET,
        Column("period", "text", "The weekends' years", required=True),
        Column(
            "forecast_of", "text", "opening, holdover, or the total by the last weekend known", required=True
        ),
        Column("stage", "text", "What was known", required=True),
        Column("sample", "text", "all, or the professional whose films these are", required=True),
        Column("model", "text", "marquee, a professional, or the blend of the two", required=True),
        *_ERRORS,
    ),
    when_empty=_NO_CHARTS,
)

DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_STAGE = Column(
    "stage", "text", "The last that was known: pre_release, previews, monday to saturday, or estimate"
)
_WEEK = Column("week", "number", "The weekend's number in the run, from 1; null if no chart tells it")
_OF_A_WEEKEND = (
    Column("weekend", "date", "First day of the weekend that is forecast"),
    _WEEK,
    _STAGE,
    Column("used", "text", "The takings and signals that the forecast rests on, joined by ;"),
    Column("to_date", "number", "The running total that is expected after that weekend"),
    Column("total", "number", "The median final total", minimum=0),
    Column("total_low", "number", "Lower end of its 80% range", minimum=0),
    Column("total_high", "number", "Upper end of its 80% range", minimum=0),
    Column("long_weekend", "number", "On a holiday weekend, the takings of its 4 or 5 days"),
    Column("long_weekend_days", "number", "How many days those are"),
    *(
        Column(name, "number", f"{name.title()}'s takings, if it is part of the weekend or the long weekend")
        for name in (*DAY_NAMES[2:], *DAY_NAMES[:2])
    ),
)
CHART_COLUMNS = (
    c.MARKET,
    replace(_OF_A_WEEKEND[0], required=True),
    Column("rank", "integer", "By forecast"),
    c.TITLE,
    _WEEK,
    Column("theaters", "number", "The count that was given, or else a forecast of it", minimum=0),
    *_RANGE,
    Column("change", "number", "The forecast over the weekend before, less 1"),
    *_OF_A_WEEKEND[4:8],
    c.UNIT,
    ACTUAL.optional(),
    c.AS_OF,
    *_OF_A_WEEKEND[2:4],
    _THEATERS_KNOWN,
    _CHANCE_WIDE,
    *_OF_A_WEEKEND[8:],
    Column(
        "market_total", "number", "The whole chart's takings; null if it lacks its holdovers or its new films"
    ),
    Column("market_low", "number", "Lower end of their 80% range"),
    Column("market_high", "number", "Upper end of their 80% range"),
    Column("market_actual", "number", "The whole chart's takings as they came"),
    c.RELEASE_DATE,
    c.RELEASE_ID.optional(),
    c.FILM_ID,
    _VERSION.optional(),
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
    _CHANCE_WIDE,
    Column("drivers", "text", "The main reasons in words, joined by ;"),
    Column("comparables", "text", "Five earlier films with their openings, joined by ;"),
    c.ARTICLE.optional(),
    c.FILM_ID,
    Column("views_date", "date", "The last day of the pageviews used"),
    Column("charts_date", "date", "The day on which the last chart used became known"),
    _VERSION,
    *_IF_WIDE,
    Column(
        "base", "number", "What the drivers start from. They lead to if_wide, if wide is the likelier scale."
    ),
    *_OF_A_WEEKEND,
)
_LEDGERS_OWN = (
    Column("stale", "flag", "Whether older data stood in for a service, file or table that failed"),
    Column("stale_because", "text", "What failed"),
    _REPLAY,
    Column("written_at", "moment", "When the row was written; null for a replay of format 1"),
)
FORECASTS = Table(
    "forecasts",
    "One film's forecast as it was made on one day. The ledger is added to and never rewritten.",
    (*FORECAST_COLUMNS, *_LEDGERS_OWN),
    key=("as_of", "market", "title", "release_date"),
    partition_by=("as_of",),
    when_empty="Run `marquee refresh`, or turn on the daily schedule.",
    rebuildable=False,
)
_SCORES = (
    Column("error", "number", "forecast / actual, less 1; only for a scored row"),
    Column("in_range", "number", "1 if the actual was inside the range, else 0"),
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
        *_SCORES,
        c.UNIT,
        _VERSION,
        _REPLAY,
        _STAGE,
    ),
    when_empty=FORECASTS.when_empty,
)
WEEKEND_FORECASTS = Table(
    "weekend_forecasts",
    "One film on one of the next eight weekends' charts, as forecast on one day. It is never rewritten.",
    (*(column for column in CHART_COLUMNS if not column.name.endswith("actual")), *_LEDGERS_OWN),
    key=("as_of", "market", "weekend", "title", "release_date"),
    partition_by=("as_of",),
    when_empty=FORECASTS.when_empty,
    rebuildable=False,
)
RUN_SCORECARD = Table(
    "run_scorecard",
    "One weekend, final total or whole market that the ledger forecast, with what came.",
    (
        c.MARKET,
        c.TITLE.optional(),
        c.AS_OF,
        c.RELEASE_DATE.optional(),
        Column("target", "text", "weekend, total or market", required=True),
        Column(
            "weekend", "date", "The weekend's first day; for a total, the one that was to come", required=True
        ),
        Column("week", "number", "Its number; for a total, that of the last weekend known"),
        _STAGE,
        c.THEATERS,
        Column(
            "status",
            "text",
            "scored, moved, pending or not charted; replay in place of scored",
            required=True,
        ),
        *_RANGE,
        ACTUAL.optional(),
        Column("known_on", "date", "The day on which that became known"),
        *_SCORES,
        c.UNIT,
        _REPLAY,
    ),
    when_empty=FORECASTS.when_empty,
)
