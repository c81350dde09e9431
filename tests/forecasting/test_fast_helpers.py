"""Each fast helper against the slow way."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from marquee.features.track_records import first_names
from marquee.frames import DAY, has_rows, latest_by, look_up
from marquee.models.learners import ridge
from marquee.sources.titles import names_in
from tests.small_history import small_history, upcoming

START = pd.Timestamp("2020-01-01")


def random_rows(seed, count):
    random = np.random.default_rng(seed)
    markets = pd.Series(random.choice(["US", "GB", "DE", None], count), dtype="str")
    return pd.DataFrame(
        {"market": markets, "day": START + random.integers(40, size=count) * DAY, "at": range(count)}
    )


def test_has_rows_and_look_up():
    ours, theirs = (random_rows(seed, 60)[["market", "day"]] for seed in (1, 2))
    expected = ours.merge(theirs.drop_duplicates(), how="left", indicator=True)["_merge"] == "both"
    assert has_rows(ours, theirs).tolist() == expected.tolist()
    values = pd.Series({"US": 1, "GB": 2})
    pd.testing.assert_series_equal(
        look_up(ours["market"], values), ours["market"].map(values), check_names=False
    )


def test_latest_by():
    asked, table = random_rows(3, 80).dropna(), random_rows(4, 30).dropna().sort_values("day", kind="stable")
    found = latest_by(asked["market"], asked["day"], table, "day")["at"].fillna(-1)
    for row in asked.itertuples():
        earlier = table.loc[(table["market"] == row.market) & (table["day"] <= row.day), "at"]
        assert found[row.Index] == [-1, *earlier][-1]


def test_ridge():
    random = np.random.default_rng(0)
    inputs, target, weights = random.normal(2, 1, (50, 4)), random.normal(size=50), random.random(50)
    effects, intercept = ridge(inputs, target, weights, 3)
    theirs = Ridge(3).fit(inputs, target, weights)
    assert [*effects, intercept] == pytest.approx([*theirs.coef_, theirs.intercept_])


def test_a_track_record_is_the_decayed_mean_of_the_names_known_openings():
    day = pd.Timestamp("2023-06-01")
    known, films = small_history().as_of(day), upcoming(day)
    found = known.track_record(
        films, by=first_names("cast", 1), measures=["size"], half_life_years=2, else_in_us=False
    )
    past = known.openings_as("all", lambda rows: rows).query("not closed").dropna(subset="size")
    assert found["size"].count() > 5
    for label, lead in names_in(films["cast"], 1).items():
        own = past[(names_in(past["cast"], 1) == lead) & (past["market"] == films.loc[label, "market"])]
        weights = 0.5 ** ((day - own["known_on"]).dt.days / 365.25 / 2)
        expected = np.average(own["size"], weights=weights) if len(own) else np.nan
        assert found.loc[label, "size"] == pytest.approx(expected, nan_ok=True)
