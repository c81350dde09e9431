"""A weekend's chart for a terminal."""

import pandas as pd

from marquee.amounts import say_amount
from marquee.report.rows import amounts_in_words, format_rows

_AMOUNTS = ["forecast", "low", "high", "actual", "long_weekend", "to_date", "total"]
_COLUMNS = ["rank", "title", "week", "theaters", *_AMOUNTS[:3], "change", *_AMOUNTS[3:], "stage"]


def chart_as_text(chart: pd.DataFrame, top: int) -> str:
    """One market's rows of `Marquee.weekend`."""
    first, shown = chart.iloc[0], chart.head(top)
    is_forecast = ~shown["theaters_known"] & shown["theaters"].notna()
    rows = amounts_in_words(shown, _AMOUNTS).assign(
        theaters=is_forecast.map({True: "~", False: ""}) + _worded(shown["theaters"], "{:,.0f}"),
        change=_worded(shown["change"], "{:+.0%}"),
    )
    lines = [
        f"{first['market']}, weekend of {first['weekend']:%F}, as of {first['as_of']:%F}",
        format_rows(
            rows[_COLUMNS].dropna(axis=1, how="all"), "table", right=[*_AMOUNTS, "theaters", "change"]
        ),
    ]

    def amount(name: str) -> str:
        return say_amount(first[name], first["unit"])

    if pd.notna(first["market_total"]):
        came = f" It took {amount('market_actual')}." if pd.notna(first["market_actual"]) else ""
        films = f"All {len(chart)} films: {amount('market_total')}"
        lines.append(f"{films} ({amount('market_low')} to {amount('market_high')}).{came}")
    legend = ["~ is a forecast of the count."] * bool(is_forecast.any())
    if shown["long_weekend"].notna().any():
        legend.append(f"long_weekend is the holiday's {shown['long_weekend_days'].max():.0f} days.")
    return "\n".join([*lines, " ".join([*legend, "to_date is the running total, and total the final one."])])


def _worded(values: pd.Series, pattern: str) -> pd.Series:
    return values.map(pattern.format, na_action="ignore").astype("str")
