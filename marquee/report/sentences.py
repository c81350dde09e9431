"""One film's forecast in sentences."""

from collections.abc import Iterator

import pandas as pd

from marquee.amounts import say_amount
from marquee.models.trained import WIDE_FROM
from marquee.tables.forecasts import DAY_NAMES


def forecast_in_words(film: pd.Series, share: float = 0.8, above: str | None = None) -> Iterator[str]:
    """`film` is a row as `Marquee.forecast` gives it."""

    def amount(name: str) -> str:
        return say_amount(film[name], film["unit"])

    def with_range(centre: str, low: str, high: str) -> str:
        return (
            f"{amount(centre)}, with {_article(share)} {share:.0%} range of {amount(low)} to {amount(high)}"
        )

    if film["week"] == 1 or pd.isna(film["stage"]):
        verb = "opened" if film["release_date"] <= film["as_of"] else "opens"
        yield f"{film['title']} {verb} in {film['market']} on {film['release_date']:%F}."
    else:
        number = f" It is weekend {film['week']:.0f} of its run." if pd.notna(film["week"]) else ""
        yield f"{film['title']} is out in {film['market']}, and this is its weekend of {film['weekend']:%F}.{number}"
    yield _matched(film)
    if pd.isna(film["forecast"]):
        return
    yield f"Forecast as of {film['as_of']:%F}: {with_range('forecast', 'low', 'high')}."
    if above:
        yield f"The chance of more than {above} is {film['chance_above']:.0%}."
    if pd.notna(film["used"]):
        yield f"It rests on: {film['used']}."
    if 0 < film["chance_wide"] < 1:
        yield f"The theater count is not known; the chance of a wide opening is {film['chance_wide']:.0%}."
        yield f"If it opens wide: {with_range('if_wide', 'if_wide_low', 'if_wide_high')}."
    from_two_days_before = [DAY_NAMES[(film["weekend"].day_of_week + day) % 7] for day in range(-2, 5)]
    if days := [f"{name.title()} {amount(name)}" for name in from_two_days_before if pd.notna(film[name])]:
        yield f"By day: {', '.join(days)}."
    if pd.notna(film["long_weekend"]):
        yield f"Over the {film['long_weekend_days']:.0f} days of the holiday weekend: {amount('long_weekend')}."
    if pd.notna(film["total"]):
        yield f"Final total: {with_range('total', 'total_low', 'total_high')}."


def base_in_words(film: pd.Series) -> str:
    if film["stage"] not in ("pre_release", "previews"):
        start = "what usually follows such takings"
    else:
        scale = "wide" if film["chance_wide"] >= WIDE_FROM else "limited"
        start = f"a {scale} release in {film['market']} before the facts below"
    return f"Drivers, from {say_amount(film['base'], film['unit'])}: {start}"


def _article(share: float) -> str:
    return "an" if f"{share:.0%}".startswith(("8", "11%", "18%")) else "a"


def _matched(film: pd.Series) -> str:
    if not isinstance(film["matched"], str):
        return "No record or article matches it, so only what you gave is used."
    names = [film[name] for name in ("film_id", "article") if isinstance(film[name], str)]
    return f"It is matched to {film['matched']}: {', '.join(names)}."
