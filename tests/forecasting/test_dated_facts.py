"""Grosses and signals keep the day on which they became known, and an as-of view shows what was known then."""

import pandas as pd
import pytest

from marquee.catalog.openings import merge_charts
from marquee.catalog.signals import match_signals
from marquee.errors import InputError, MarqueeError
from marquee.features.build import build_features
from marquee.features.history import facts_as_of
from marquee.frames import DAY
from marquee.sources.files.boxoffice import read_boxoffice
from marquee.sources.files.markets import built_in_markets
from marquee.sources.files.signals import read_signals
from marquee.tables.catalog import FILMS, GROSSES, RELEASES, SIGNALS
from tests.helpers import read_whole, rows_of, write
from tests.small_history import history_of, small_history, upcoming, weekend_charts

MARKETS = built_in_markets()


def grosses_of(folder, **files):
    for name, text in files.items():
        write(folder, f"boxoffice/US/{name}.csv", text)
    return merge_charts(read_whole(read_boxoffice, folder, MARKETS)[0], MARKETS).grosses


def shown(grosses, day, period="weekend"):
    rows = facts_as_of(GROSSES, grosses, pd.Timestamp(day).date())
    return rows.loc[rows["period"] == period, "gross"].tolist()


def test_an_estimate_stands_until_its_actual_and_that_until_its_correction(tmp_path):
    grosses = grosses_of(
        tmp_path,
        sunday="weekend,title,gross,theaters,total,estimated\n2024-05-03,Tide,1100,900,1100,yes",
        monday="weekend,title,gross,theaters,total\n2024-05-03,Tide,1000,900,1000",
        later="weekend,title,gross,theaters,total,known_on\n2024-05-03,Tide,990,900,990,2024-05-20",
    )
    days = ["2024-05-04", "2024-05-05", "2024-05-06", "2024-05-19", "2024-05-20"]
    assert [shown(grosses, day) for day in days] == [[], [1100], [1000], [1000], [990]]


def test_a_day_is_known_the_next_morning_and_its_weekend_after_the_last(tmp_path):
    days = "2024-05-03,Tide,500,1\n2024-05-04,Tide,400,2\n2024-05-05,Tide,300,3"
    grosses = grosses_of(tmp_path, daily=f"date,title,daily,days\n{days}")
    assert [shown(grosses, f"2024-05-0{day}", "day") for day in (3, 4, 5)] == [[], [500], [500, 400]]
    assert [shown(grosses, f"2024-05-0{day}") for day in (5, 6)] == [[], [1200]]


def test_a_weekend_summed_from_days_has_a_revision_for_each_correction(tmp_path):
    header = "date,title,daily,days,known_on\n"
    grosses = grosses_of(
        tmp_path,
        daily=header + "2024-05-03,Tide,500,1,\n2024-05-04,Tide,400,2,\n2024-05-05,Tide,300,3,",
        later=header + "2024-05-04,Tide,410,2,2024-06-01\n2024-05-05,Tide,305,3,2024-07-01",
    )
    days = ["2024-05-05", "2024-05-06", "2024-06-01", "2024-07-01"]
    assert [shown(grosses, day) for day in days] == [[], [1200], [1210], [1215]]


def test_an_actual_cannot_be_known_before_its_weekend_ends(tmp_path):
    with pytest.raises(InputError, match="before its weekend ended"):
        grosses_of(tmp_path, early="weekend,title,gross,total,known_on\n2024-05-03,Tide,990,990,2024-05-04")


def test_only_dated_facts_have_an_as_of_view():
    with pytest.raises(MarqueeError, match="Only grosses, signals"):
        facts_as_of(FILMS, FILMS.empty(), pd.Timestamp("2024-01-01").date())


def test_features_rest_on_the_figure_that_stood_on_their_day():
    charts, corrected_on = weekend_charts(), pd.Timestamp("2023-03-20")
    corrections = charts[charts["date"].between("2023-01-01", "2023-02-28")]
    corrections = corrections.assign(
        gross=corrections["gross"] * 3, theaters=777.0, known_on=corrected_on, source="late.csv"
    )
    revised = history_of(pd.concat([charts, corrections], ignore_index=True))
    # The two days are asked for together, as training does.
    films = pd.concat([upcoming(corrected_on - DAY), upcoming(corrected_on)], ignore_index=True)
    ours, unrevised = (build_features(films, history) for history in (revised, small_history()))
    before = films["as_of"] < corrected_on
    pd.testing.assert_frame_equal(ours[before], unrevised[before], check_exact=True)
    assert (ours["market_lately"] > unrevised["market_lately"])[~before].all()


def test_signals_are_dated_and_tied_to_the_nearest_release(tmp_path):
    write(
        tmp_path,
        "signals/mine.csv",
        """
        Film;Date;Signal;Value
        Tide;2024-05-03;Previews;$1,200,000
        Tide;1999-04-01;Review score;-50%
        To Come;2024-05-10;tracking;3m
        """,
    )
    releases = rows_of(
        RELEASES,
        market="US",
        title="Tide",
        release_date=["1999-04-02", "2024-05-03"],
        release_id=["old", "new"],
    )
    signals = match_signals(read_whole(read_signals, tmp_path, MARKETS), releases, FILMS.empty())
    assert signals[["release_id", "signal", "value"]].fillna("none").to_numpy().tolist() == [
        ["old", "review_score", -0.5],
        ["new", "previews", 1_200_000],
        ["none", "tracking", 3_000_000],
    ]
    assert len(facts_as_of(SIGNALS, signals, pd.Timestamp("2024-05-09").date())) == 2


@pytest.mark.parametrize(
    ("row", "cause"), [("Tide,,previews,5", "date is empty"), ("Tide,2024-05-03,x,1.234", "ambiguous")]
)
def test_a_signal_without_a_day_or_a_clear_value_is_refused(tmp_path, row, cause):
    write(tmp_path, "signals/mine.csv", f"title,date,signal,value\nTide,2024-05-02,y,1\n{row}")
    with pytest.raises(InputError, match=cause):
        read_whole(read_signals, tmp_path, MARKETS)
