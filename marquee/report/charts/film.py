"""The charts of one film."""

import altair as alt

from marquee.report.charts.figure import (
    ACCENT,
    GREY,
    INK,
    PAPER,
    SERIES,
    Layers,
    amount_axis,
    count_axis,
    days_before,
    rows,
)


def run_by_weekend() -> Layers:
    """A row a film: film, place, own, symbol, and the lists week, amount, low, high and whether it `came`."""
    week = alt.X(
        "week:Q",
        title="Weekend of its run",
        scale=alt.Scale(zero=False, nice=False, padding=10),
        axis=alt.Axis(grid=False, format="d", tickMinStep=1),
    )
    axis = amount_axis(tickCount=5, title="Takings")
    weekends = rows().transform_flatten(["week", "amount", "low", "high", "came"])
    base = weekends.encode(week, alt.Y("amount:Q", axis=axis), _film_color())
    own, others = base.transform_filter("datum.own"), base.transform_filter("!datum.own")
    span = weekends.transform_filter("isValid(datum.low)").encode(
        week, alt.Y("low:Q", axis=axis), alt.Y2("high:Q")
    )
    tooltip = [
        alt.Tooltip("film:N", title="Film"),
        alt.Tooltip("week:Q", title="Weekend"),
        alt.Tooltip("amount:Q", title="Takings", format=",.0f"),
    ]
    return alt.layer(
        span.mark_area(color=ACCENT, opacity=0.13),
        others.mark_line(strokeWidth=1.3, opacity=0.65),
        others.mark_circle(size=24).encode(tooltip=tooltip),
        own.mark_line(strokeWidth=3),
        own.mark_point(size=70, opacity=1).encode(
            fill=alt.when("datum.came").then(alt.value(ACCENT)).otherwise(alt.value(PAPER)), tooltip=tooltip
        ),
    ).properties(height=230)


def forecast_path() -> Layers:
    """Rows: days_ahead, forecast, low, high, symbol, recorded, and `said` for the tooltip."""
    base = rows().encode(days_before("days_ahead"))
    axis = amount_axis(tickCount=5, title="Opening weekend")
    span = base.encode(alt.Y("low:Q", axis=axis), alt.Y2("high:Q"))
    centre = base.encode(alt.Y("forecast:Q", axis=axis))
    return alt.layer(
        span.mark_area(color=ACCENT, opacity=0.13),
        span.mark_rule(color=ACCENT, opacity=0.25),
        centre.mark_line(color=ACCENT, strokeWidth=2.5),
        centre.mark_point(stroke=ACCENT, size=60, opacity=1).encode(
            fill=alt.when("datum.recorded").then(alt.value(ACCENT)).otherwise(alt.value(PAPER)),
            tooltip="said:N",
        ),
    ).properties(height=270)


def pageviews_by_distance() -> Layers:
    """A row a film, the forecast one first: film, place, own, and the lists `days` and `views`."""
    ticks = [step * 10**power for power in range(9) for step in (1, 2, 5)]
    base = (
        rows()
        .transform_calculate(counts="length(datum.days)")
        .transform_flatten(["days", "views"])
        .encode(
            days_before("days"),
            alt.Y(
                "views:Q",
                title="Views a day",
                scale=alt.Scale(type="log", nice=False, padding=12),
                axis=count_axis(values=ticks),
            ),
            _film_color(),
        )
    )
    return alt.layer(
        base.mark_line().encode(
            strokeWidth=alt.when("datum.own").then(alt.value(3)).otherwise(alt.value(1.3)),
            opacity=alt.when("datum.own").then(alt.value(1)).otherwise(alt.value(0.65)),
        ),
        base.mark_circle(size=45).encode(
            opacity=alt.when("datum.counts < 10").then(alt.value(1)).otherwise(alt.value(0)),
            tooltip=[
                alt.Tooltip("film:N", title="Film"),
                alt.Tooltip("days:Q", title="Days before release"),
                alt.Tooltip("views:Q", title="Views a day", format=","),
            ],
        ),
    ).properties(height=220)


def comparable_openings() -> Layers:
    """Rows: place, label, amount, symbol, own, low and high."""
    base = rows().encode(alt.Y("place:O", axis=None))
    amount = alt.X("amount:Q", title="Opening weekend", axis=amount_axis(grid=False, tickCount=3))
    color = alt.when("datum.own").then(alt.value(ACCENT)).otherwise(alt.value(GREY))
    return alt.layer(
        base.mark_bar(height=12, yOffset=7).encode(amount, color=color),
        base.mark_bar(height=2, yOffset=7, color=INK).encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", dy=-8, limit=alt.ExprRef("width")).encode(
            x=alt.value(0), text="label:N"
        ),
    ).properties(height=245)


def _film_color() -> alt.Color:
    """By `place`, so that a film has one colour in all charts, and named by `film`."""
    places = "pluck(data('rows'), 'place')"
    legend = alt.Legend(
        orient="bottom",
        columns=alt.ExprRef("width < 440 ? 1 : 2"),
        values=alt.ExprRef(places),
        labelExpr=f"data('rows')[indexof({places}, datum.value)].film",
    )
    return alt.Color("place:N", scale=alt.Scale(domain=list(range(len(SERIES))), range=SERIES), legend=legend)
