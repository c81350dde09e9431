"""The charts of the backtest."""

import altair as alt

from marquee.report.charts.figure import (
    ACCENT,
    BLUE,
    GREY,
    MUTED,
    Layers,
    amount_axis,
    days_before,
    rows,
    series_color,
)

KNOWN, UNKNOWN, BASELINE = "With the theater count", "Without it", "From the count alone"
INSIDE, OUTSIDE = "Inside the 80% range", "Outside it"
_AIM = 0.8


def forecast_against_actual() -> Layers:
    """Rows: film, actual, forecast, said, symbol, series."""
    actuals, forecasts = (f"extent(pluck(data('rows'), '{name}'))" for name in ("actual", "forecast"))
    both = f"[min({actuals}[0], {forecasts}[0]) / 1.2, max({actuals}[1], {forecasts}[1]) * 1.2]"
    scale = alt.Scale(type="log", domain=alt.ExprRef(both), nice=False)
    axis = amount_axis(values=[10**power for power in range(12)])
    x = alt.X("actual:Q", title="Actual opening", scale=scale, axis=axis)
    y = alt.Y("forecast:Q", title="Forecast", scale=scale, axis=axis)
    diagonal = rows().transform_aggregate(films="count()").mark_rule(color=MUTED, strokeDash=[4, 4])
    return alt.layer(
        diagonal.encode(x=alt.value(0), y=alt.value("height"), x2=alt.value("width"), y2=alt.value(0)),
        rows()
        .mark_circle(size=36, opacity=0.6)
        .encode(
            x,
            y,
            series_color([INSIDE, OUTSIDE], [BLUE, ACCENT]),
            tooltip=[alt.Tooltip("film:N", title="Film"), alt.Tooltip("said:N", title="Opening")],
        ),
    ).properties(height=380)


def error_by_horizon() -> alt.Chart:
    """Rows: series, days_ahead, films, median_error."""
    return _by_horizon("median_error", "Typical error", alt.Scale(zero=True), [KNOWN, UNKNOWN, BASELINE])


def coverage_by_horizon() -> Layers:
    """Rows: series, days_ahead, films, coverage."""
    aim = rows().transform_aggregate(films="count()").mark_rule(color=MUTED, strokeDash=[4, 4])
    lines = _by_horizon("coverage", "Inside the range", alt.Scale(domain=[0, 1]), [KNOWN, UNKNOWN])
    return alt.layer(aim.encode(y=alt.datum(_AIM)), lines)


def _by_horizon(measure: str, title: str, scale: alt.Scale, series: list[str]) -> alt.Chart:
    return (
        rows()
        .mark_line(point=alt.OverlayMarkDef(size=55), strokeWidth=2.5)
        .encode(
            days_before("days_ahead", values=alt.ExprRef("pluck(data('rows'), 'days_ahead')")),
            alt.Y(f"{measure}:Q", title=title, scale=scale, axis=alt.Axis(format="%", tickCount=5)),
            series_color(series, [ACCENT, BLUE, GREY]),
            tooltip=[
                alt.Tooltip(f"{measure}:Q", title=title, format=".1%"),
                alt.Tooltip("films:Q", title="Films"),
            ],
        )
        .properties(height=200)
    )
