"""A chart's design with its rows, and the look that all charts share."""

import base64
import gzip
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import altair as alt
import pandas as pd

Row = dict[Any, Any]
Layers = alt.LayerChart | alt.FacetChart
Design = Callable[[], alt.Chart | Layers]
"""Draws the data set named `rows`. One design serves every film or market."""

ACCENT, BLUE, TEAL, GREY, INK, MUTED = "#b3283d", "#2b6cb0", "#2c8c7c", "#98a1ad", "#1c2330", "#5a6473"
SERIES = [ACCENT, BLUE, TEAL, "#c98a1b", "#7b5ea7", GREY]
GRID, PAPER = "#e9ecf0", "#ffffff"
PALETTE = {"accent": ACCENT, "link": BLUE, "ink": INK, "muted": MUTED, "line": GRID, "card": PAPER}
"""The page's colour for each of the charts', so that they follow its dark style."""
_LABELS = {"labelColor": MUTED, "labelFontSize": 12}
_THEME = {
    "font": "Helvetica Neue, Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": _LABELS
    | {
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "labelPadding": 6,
        "gridColor": GRID,
        "domain": False,
        "ticks": False,
    },
    "legend": _LABELS | {"orient": "top", "title": None, "labelLimit": 220, "symbolOpacity": 1},
    "text": {"color": INK, "fontSize": 12},
}


@dataclass(frozen=True)
class Figure:
    design: Design
    rows: list[Row]
    height: int | None = None
    """In pixels, for a design that grows with its rows."""

    @classmethod
    def of(cls, design: Design, frame: pd.DataFrame, height: int | None = None) -> Figure:
        return cls(design, json_rows(frame), height)

    @property
    def name(self) -> str:
        return self.design.__name__

    @property
    def filling(self) -> dict[str, Any]:
        """What completes the design's specification."""
        return {"datasets": {"rows": self.rows}} | ({"height": self.height} if self.height else {})

    def standalone(self, title: str) -> dict[str, Any]:
        """The whole specification, for a picture."""
        return specification(self.design) | self.filling | {"width": 680, "title": title}


class PackedFigures:
    """The figures of a page. It holds each design once, and all rows compressed, as they are most of its size."""

    def __init__(self) -> None:
        self._designs: dict[str, dict[str, Any]] = {}
        self._fillings: list[dict[str, Any]] = []

    def add(self, figure: Figure) -> int:
        self._designs[figure.name] = specification(figure.design) | {"background": None}
        self._fillings.append(figure.filling)
        return len(self._fillings) - 1

    def packed(self) -> str:
        text = json.dumps({"designs": self._designs, "fillings": self._fillings}, separators=(",", ":"))
        return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


@cache
def specification(design: Design) -> dict[str, Any]:
    """Vega-Lite's JSON, as wide as its container."""
    chart = design().properties(width="container").to_dict(validate=False)
    return chart | {"config": _THEME, "autosize": {"type": "fit-x", "contains": "padding"}}


def json_rows(frame: pd.DataFrame) -> list[Row]:
    """The rows in JSON's own types, with null for what is unknown."""
    return list(json.loads(frame.to_json(orient="records", double_precision=4)))


def rows() -> alt.Chart:
    return alt.Chart(alt.NamedData("rows"))


def count_axis(prefix: str = "''", **options: Any) -> alt.Axis:
    """Round numbers as 50k, 2M and 1B."""
    label = f"{prefix} + replace(format(datum.value, '~s'), 'G', 'B')"
    return alt.Axis(labelExpr=label, labelOverlap=True, **options)


def amount_axis(**options: Any) -> alt.Axis:
    """The same after a currency's sign, which the rows carry in `symbol`."""
    return count_axis("data('rows')[0].symbol", **options)


def days_before(field: str, **axis: Any) -> alt.X:
    """Time runs to the right, and release day is at the end."""
    return alt.X(
        f"{field}:Q",
        title="Days before release",
        scale=alt.Scale(reverse=True, zero=True, nice=False),
        axis=alt.Axis(grid=False, format="d", tickMinStep=1, tickCount=6, **axis),
    )


def series_color(names: list[str], colors: list[str] = SERIES) -> alt.Color:
    legend = alt.Legend(columns=alt.ExprRef("width < 420 ? 1 : 3"))
    return alt.Color("series:N", scale=alt.Scale(domain=names, range=colors), legend=legend)
