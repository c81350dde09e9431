"""The charts of the four studies."""

import altair as alt

from marquee.report.charts.figure import ACCENT, BLUE, GREY, Layers, days_before, rows, series_color

PAPER, PAPER_LEFT_OUT, LOG_LEFT_OUT = (
    "The paper's model",
    "The same, on unseen films",
    "Log scale, on unseen films",
)
LOG = "The log-scale model"
WORST_ERROR_SHOWN = 1.5


def r2_by_day() -> alt.Chart:
    """Rows: series, days, r2."""
    return (
        rows()
        .mark_line(strokeWidth=2.5, clip=True)
        .encode(
            days_before("days"),
            alt.Y("r2:Q", title="R²", scale=alt.Scale(domain=[0, 1])),
            series_color([PAPER, PAPER_LEFT_OUT, LOG_LEFT_OUT], [ACCENT, GREY, BLUE]),
            tooltip=[
                alt.Tooltip("days:Q", title="Days before"),
                alt.Tooltip("r2:Q", title="R²", format=".3f"),
            ],
        )
        .properties(height=280)
    )


def relative_errors() -> alt.Chart:
    """Rows: place, film, series, error."""
    scale = alt.Scale(domain=[0, WORST_ERROR_SHOWN], clamp=True)
    return (
        rows()
        .mark_circle(size=45, opacity=0.85)
        .encode(
            alt.X("place:Q", title="Rank by opening", scale=alt.Scale(zero=True), axis=alt.Axis(grid=False)),
            alt.Y("error:Q", title="Error", scale=scale, axis=alt.Axis(format="%", tickCount=6)),
            series_color([PAPER, LOG], [ACCENT, BLUE]),
            tooltip=[
                alt.Tooltip("film:N", title="Film"),
                alt.Tooltip("error:Q", title="Error", format=".0%"),
            ],
        )
        .properties(height=280)
    )


def competition_tree() -> Layers:
    """A row a node: depth, row, parent_row, label, said, overestimated."""
    x = alt.X("depth:Q", axis=None, scale=alt.Scale(nice=False, range=[10, alt.ExprRef("width - 230")]))
    base = rows().encode(x, alt.Y("row:Q", axis=None, scale=alt.Scale(reverse=True, nice=False, padding=26)))
    children = base.transform_filter("datum.depth > 0").transform_calculate(parent_depth="datum.depth - 1")
    branches = children.mark_rule(color=GREY)
    shade = alt.Scale(domain=[0, 0.5, 1], range=[BLUE, "#e6e2e0", ACCENT], interpolate="rgb")
    return alt.layer(
        branches.encode(x2="parent_depth:Q"),
        branches.encode(alt.X("parent_depth:Q", axis=None), y2="parent_row:Q"),
        base.mark_circle(size=260, opacity=1, stroke=GREY).encode(
            alt.Color("overestimated:Q", scale=shade, legend=None)
        ),
        base.mark_text(align="left", dx=14, dy=-7, fontWeight="bold").encode(text="label:N"),
        base.mark_text(align="left", dx=14, dy=8).encode(text="said:N"),
    )


def confusion_matrix() -> Layers:
    """Rows: actual, predicted, films, and the cell's `share` of the fullest."""
    base = rows().encode(
        alt.X("predicted:O", title="Predicted class", axis=alt.Axis(labelAngle=0)),
        alt.Y("actual:O", title="Actual class"),
    )
    shade = alt.Scale(domain=[0, 1], range=["#f3f6fa", BLUE], interpolate="rgb")
    return alt.layer(
        base.mark_rect(stroke="white").encode(alt.Fill("share:Q", scale=shade, legend=None)),
        base.transform_filter("datum.actual == datum.predicted").mark_rect(filled=False, stroke="black"),
        base.transform_filter("datum.films > 0")
        .mark_text()
        .encode(
            text="films:Q",
            color=alt.when("datum.share > 0.7").then(alt.value("white")).otherwise(alt.value("black")),
        ),
    ).properties(height=250)


def contributions() -> alt.Chart:
    """Rows: series (the learner), factor, contribution."""
    return (
        rows()
        .mark_bar()
        .encode(
            alt.X(
                "contribution:Q", title="Share of the model's weight", axis=alt.Axis(format="%", tickCount=5)
            ),
            alt.Y("factor:N", title=None, sort="-x"),
            alt.YOffset("series:N"),
            alt.Color("series:N", scale=alt.Scale(range=[ACCENT, BLUE, GREY])),
            tooltip=alt.Tooltip("contribution:Q", format=".1%"),
        )
        .properties(height=230)
    )


def fruit_fly_convergence() -> alt.Chart:
    """Rows: series (the optimizer), generation, rmse."""
    return (
        rows()
        .mark_line(strokeWidth=2.5, interpolate="step-after")
        .encode(
            alt.X("generation:Q", title="Generation", axis=alt.Axis(grid=False, tickCount=5)),
            alt.Y(
                "rmse:Q",
                title="Error on unseen films (RMSE)",
                scale=alt.Scale(zero=False),
                axis=alt.Axis(tickCount=5),
            ),
            series_color(["IFOA", "FOA"]),
        )
        .properties(height=240)
    )
