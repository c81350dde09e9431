"""Nothing dated after the as-of date may change a feature or a forecast."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marquee.catalog.grosses import usually_known_on
from marquee.features.build import build_features, past_features
from marquee.features.decayed_means import decayed_mean_as_of
from marquee.features.groups import GROUPS
from marquee.forecasting.comparables import comparable_films
from marquee.forecasting.training import train_forecaster
from marquee.forecasting.vintages import choose_vintages
from marquee.frames import DAY
from marquee.models.trained import Trained
from marquee.tables.catalog import PAGEVIEWS
from marquee.tables.forecasts import FORECASTER
from tests.conftest import THOROUGH
from tests.helpers import rows_of
from tests.small_history import small_history, upcoming

COLUMNS = ["level", *(name for group in GROUPS.values() for name in group.columns)]


def with_another_future(history, day):
    """Every figure that became known after the day is changed, and new awards are given."""
    random = np.random.default_rng(0)

    def changed(table, dates, columns):
        return table.assign(
            **{name: table[name].mask(dates > day, random.integers(1, 9**8, len(table))) for name in columns}
        )

    releases, grosses, markets = history.releases, history.grosses, history.markets
    releases = changed(
        releases,
        usually_known_on(releases["weekend"], releases["market"], markets),
        ["opening_gross", "opening_theaters"],
    )
    releases = changed(
        releases,
        usually_known_on(releases["wide_weekend"], releases["market"], markets),
        ["wide_gross", "wide_theaters"],
    )
    winners = pd.DataFrame(
        {"person": [f"Actor {n:02}" for n in range(90)], "known_on": day + DAY, "won": True}
    )
    return replace(
        history,
        releases=releases.assign(total_gross=1.0, expert_forecast=1.0),
        grosses=changed(grosses, grosses["known_on"], ["gross", "theaters", "to_date"]),
        pageviews=changed(history.pageviews, history.pageviews["date"], ["views"]),
        oscars=pd.concat([history.oscars, winners], ignore_index=True),
    )


@settings(max_examples=6 if THOROUGH else 2)
@given(st.integers(0, 450))
def test_features_and_comparables_ignore_the_future(days):
    day = pd.Timestamp("2022-06-01") + days * DAY
    worlds = [small_history(), with_another_future(small_history(), day)]
    ours, theirs = (
        build_features(upcoming(day), world).assign(chance_wide=1.0, forecast=2e7, if_wide=2e7)
        for world in worlds
    )
    pd.testing.assert_frame_equal(ours[COLUMNS], theirs[COLUMNS], check_exact=True)
    pd.testing.assert_frame_equal(*(comparable_films(ours, world) for world in worlds))
    # The same change does show two weeks later.
    later = [build_features(upcoming(day + 14 * DAY), world) for world in worlds]
    for name in ("distributor_size", "views_level", "cast_oscars", "holdovers"):
        assert not later[0][name].equals(later[1][name])


@pytest.mark.slow
def test_forecasts_ignore_the_future_even_after_retraining():
    day, forecasts = pd.Timestamp("2023-03-15"), []
    for world in (small_history(), with_another_future(small_history(), day)):
        past = past_features(world.releases.query("market == 'GB'"), world)
        vintages = train_forecaster(past, FORECASTER.empty()).set_index("model_version", drop=False)
        features = build_features(upcoming(day).query("market == 'GB'"), world)
        (version,) = set(choose_vintages(features, vintages))
        forecasts.append(
            (
                Trained.from_json(vintages.loc[version, "model"]).predict_range(features),
                vintages["model"].iloc[-1],
            )
        )
    pd.testing.assert_frame_equal(forecasts[0][0], forecasts[1][0], check_exact=True)
    assert forecasts[0][1] != forecasts[1][1]


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 3000), st.floats(-5, 5))), st.integers(0, 3000)
)
def test_a_decayed_mean_equals_the_slow_way(seen, today):
    start = pd.Timestamp("2010-01-01")
    events = pd.DataFrame(seen, columns=["key", "day", "value"])
    events["known_on"] = start + pd.to_timedelta(events.pop("day").astype(int), unit="D")
    found = decayed_mean_as_of(
        events,
        pd.DataFrame({"key": ["a"], "as_of": [start + today * DAY]}),
        half_life_years=2,
        prior_events=1,
    ).iloc[0]
    known = [
        (0.5 ** ((today - day) / 730.5), value) for key, day, value in seen if key == "a" and day <= today
    ]
    if known:
        assert found["value"] == pytest.approx(
            sum(w * v for w, v in known) / (1 + sum(w for w, _ in known)), abs=1e-9
        )
        assert found["value_max"] == max(value for _, value in known)
    else:
        assert found.isna().all()


def attention(counts):
    pageviews = rows_of(PAGEVIEWS, pd.concat(counts).assign(language="en", article="A", source="test"))
    film = pd.DataFrame(
        [
            {
                "language": "en",
                "article": "A",
                "views_due": pd.Timestamp("2020-03-08"),
                "as_of": pd.Timestamp("2020-03-01"),
            }
        ]
    )
    known = replace(small_history(), pageviews=pageviews).as_of(film["as_of"])
    return GROUPS["pageviews"].build(film, known).iloc[0]


def daily(first, last, views, method="api"):
    return pd.DataFrame({"date": pd.date_range(first, last), "days": 1, "views": views, "method": method})


def test_days_and_window_totals_give_the_same_level_despite_missing_days():
    window = pd.DataFrame({"date": [pd.Timestamp("2020-03-01")], "days": 28, "views": 2800, "method": "file"})
    assert (
        attention([window])["views_level"]
        == attention([daily("2020-02-10", "2020-03-01", 100)])["views_level"]
        == np.log1p(100)
    )


def test_two_ways_of_counting_are_never_spliced_into_a_trend():
    found = attention(
        [daily("2020-01-01", "2020-02-02", 300, "pagecounts-raw"), daily("2020-02-03", "2020-03-01", 100)],
    )
    assert found["views_level"] == np.log1p(100)
    assert np.isnan(found["views_trend"])


def test_a_count_emptied_by_a_rename_is_not_a_collapse_of_interest():
    found = attention([daily("2020-01-01", "2020-02-02", 5000), daily("2020-02-03", "2020-03-01", 3)])
    assert found["views_level"] == np.log1p(5000)
