"""Whether a day's forecasts rest on fresh answers."""

from datetime import date

import pandas as pd

_BACKFILL_ONLY = "dbpedia"


def staleness(status: pd.DataFrame, day: date) -> list[str]:
    """Why the live tables are behind on that day: nothing if they are not, or were never filled."""
    daily = status[~status["service"].str.startswith(_BACKFILL_ONLY)]
    last_asked = daily["asked_on"].max()
    if last_asked < pd.Timestamp(day):
        return [f"The live services were last asked on {last_asked:%Y-%m-%d}."]
    return daily.loc[(daily["asked_on"] == last_asked) & ~daily["ok"], "problem"].tolist()
