"""Daily refreshes through a month of mishaps end where one clean build does."""

import gzip
import json
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

import pandas as pd

from marquee.storage.store import Store
from marquee.tables import all_tables
from marquee.tables.forecasts import FORECASTS, SCORECARD
from tests.live.internet import Answer
from tests.live.test_fetch import DAILY
from tests.live.world import daily_dump, weekly_films

DAYS = [date(2024, 3, 4) + timedelta(days=step) for step in range(30)]
RENAME, MOVE, THROTTLE, LATE, OUTAGE, NEW_GROSSES = 3, 7, 10, 13, (17, 18), 22
# Each mishap, the day after the outage, and the month's ends; the other days only repeat them.
STEPS = [0, RENAME, MOVE, THROTTLE, LATE, *OUTAGE, OUTAGE[-1] + 1, NEW_GROSSES, 29]
# What a home said or saw on earlier days, which a clean build cannot know.
HISTORY = {"forecasts", "weekend_forecasts", "scorecard", "run_scorecard", "report"}


def test_a_month_of_refreshes_ends_with_the_tables_of_one_clean_build(
    internet, settings, marquee, only, instances, time_machine, tmp_path
):
    # Nothing opens from 19 January to 22 February: the first days would follow it, and a clean build not.
    internet.films = weekly_films(date(2023, 1, 6), 54) + weekly_films(date(2024, 2, 23), 20, 2000)
    renamed, moved = (
        next(film for film in internet.films if film.opens == day)
        for day in (date(2024, 3, 22), date(2024, 4, 12))
    )
    internet.files[DAILY] = gzip.compress(daily_dump(internet.films, DAYS[0] - timedelta(days=1)))
    marquee("fetch", "mojo-daily")

    said = {}
    for step in STEPS:
        day = DAYS[step]
        internet.published = day - timedelta(days=2 if step == LATE else 1)
        internet.take_down(*(["wikidata", "wikipedia", "pageviews", "mirror"] if step in OUTAGE else []))
        if step == RENAME:
            renamed.rename(f"{renamed.article}_(2024_film)", day)
        if step == MOVE:
            moved.opens += timedelta(days=14)
        if step == THROTTLE:
            internet.answer_next("pageviews", None, Answer(429, headers={"Retry-After": "1"}))
        if step == NEW_GROSSES:
            internet.files[DAILY] = gzip.compress(daily_dump(internet.films, day - timedelta(days=1)))
        time_machine.move_to(datetime.combine(day, time(9), UTC))
        only(*(() if step == len(DAYS) - 1 else ("downloads", "forecasts")))
        said[day] = pd.DataFrame(json.loads(marquee("refresh", "--format", "json").stdout)).set_index("title")

    assert [step for step in STEPS if said[DAYS[step]]["stale"].any()] == list(OUTAGE)
    assert all(len(rows) >= 11 for rows in said.values())
    assert [said[DAYS[step]]["release_date"][moved.title] for step in (RENAME, MOVE)] == [
        "2024-04-12",
        "2024-04-26",
    ]
    assert said[DAYS[RENAME]]["article"][renamed.title] == renamed.article
    assert said[DAYS[LATE]]["views_date"].max() == str(DAYS[LATE - 2])
    versions = {step: said[DAYS[step]]["model_version"].iloc[0] for step in STEPS}
    assert [step for before, step in pairwise(STEPS) if versions[step] != versions[before]] == [NEW_GROSSES]

    played = Store(settings.home)
    ledger = played.read(FORECASTS).set_index(["as_of", "title"])["forecast"]
    for day, rows in said.items():
        pd.testing.assert_series_equal(
            ledger[pd.Timestamp(day)], rows["forecast"], check_dtype=False, check_like=True
        )
    scored = played.read(SCORECARD).query("status == 'scored'").groupby("title")["actual"].first()
    assert abs(scored[renamed.title] - renamed.gross) <= 2

    clean_home = tmp_path / "clean"
    marquee("refresh", "--date", DAYS[-1], "--home", clean_home)
    for name, table in all_tables().items():
        if name not in HISTORY:
            pd.testing.assert_frame_equal(played.read(table), Store(clean_home).read(table), obj=name)
