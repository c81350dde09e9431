"""What a film follows, and what kind it is."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import IsotonicRegression

from marquee.features.build import build_features
from marquee.features.facts import with_film_facts
from marquee.features.kinds import film_kinds, given_sources
from marquee.features.market_level import _STEPS, _rising
from marquee.models.scale import SureSigns
from marquee.tables.catalog import CALENDAR, FILMS
from tests.helpers import rows_of
from tests.small_history import TODAY, small_history

EARLIER = [
    "Jurassic World: Dominion",
    "A Minecraft Movie",
    "Michael",
    "Avatar",
    "Dog",
    "Wicked",
    "Journey 2: The Island",
    "Killers",
    "How to Train a Dragon",
]


@pytest.fixture(scope="module")
def history():
    """The largest openings of 2021 have those titles, and all are Demo Major's."""
    history = small_history()
    releases = history.releases.copy()
    largest = releases.query("market == 'US' and year == 2021").nlargest(len(EARLIER), "opening_gross").index
    releases.loc[largest, "title"] = EARLIER
    releases.loc[largest, ["distributor", "film_id"]] = "Demo Major", None
    return replace(history, releases=releases)


def features(history, **columns):
    films = rows_of(CALENDAR, pd.DataFrame([columns]), market="US", release_date="2024-03-01")
    return build_features(
        with_film_facts(films, history.films).assign(as_of=pd.Timestamp(TODAY)), history
    ).iloc[0]


@pytest.mark.parametrize(
    ("film", "follows"),
    [
        ({"title": "Jurassic World Rebirth"}, "Jurassic World: Dominion"),
        ({"title": "A Minecraft Movie 2"}, "A Minecraft Movie"),
        ({"title": "How to Train a Dragon"}, "How to Train a Dragon"),
        ({"title": "Wicked: For Good", "distributor": "Demo Major"}, "Wicked"),
        ({"title": "Avatar 3"}, "Avatar"),
        ({"title": "Avatar XI"}, "Avatar"),
        ({"title": "Michael"}, None),
        ({"title": "Journey to Bethlehem"}, None),
        ({"title": "Journey Home", "distributor": "Demo Indie"}, None),
        ({"title": "The Killer's Game", "distributor": "Demo Major"}, None),
        ({"title": "Dog Days", "distributor": "Demo Major"}, None),
        ({"title": "Jurassic World Facts", "distributor": "Demo Indie"}, None),
        ({"title": "Dog Man"}, None),
        ({"title": "Avatar: The Last Airbender", "distributor": "Demo Grand"}, None),
        ({"title": "Fire and Ash", "sequel_to": "avatar (2021)"}, "Avatar"),
        ({"title": "Fire and Ash", "series": "Avatar"}, "Avatar"),
        ({"title": "Avatar 3", "sequel_to": "none"}, None),
    ],
    ids=str,
)
def test_the_earlier_part(history, film, follows):
    assert features(history, **film).fillna({"earlier_title": ""})["earlier_title"] == (follows or "")


def test_a_great_budget_makes_a_film_of_which_nothing_else_is_known_wide():
    budgets = np.linspace(13, 19, 300)
    signs = SureSigns.fit(
        pd.DataFrame(
            {"log_budget": budgets, "franchise_last": np.nan, "distributor_size": -3, "wide": budgets > 16}
        )
    )
    films = pd.DataFrame(
        {"log_budget": [19, 19, 14], "wide": np.nan, "distributor_size": [np.nan, -9, np.nan]}
    )
    assert signs.update(films, np.full(3, 0.1)) == pytest.approx([0.98, 0.1, 0.1], abs=0.01)


def test_punctuation_changes_no_feature(history):
    plain, with_colon = (features(history, title=f"Jurassic World{mark} Rebirth") for mark in ("", ":"))
    assert plain.drop(["title", "stem"]).equals(with_colon.drop(["title", "stem"]))


@pytest.mark.parametrize(
    ("film", "kind"),
    [
        ({"title": "A Singer: The Long Tour", "genres": "Music"}, "concert"),
        ({"title": "World Tour", "genres": "Animation|Music"}, "feature"),
        ({"title": "A", "genres": "Animation", "original_language": "ja"}, "anime"),
        ({"title": "A", "distributor": "Angel Studios"}, "faith"),
        ({"title": "A", "distributor": "Fathom Events"}, "event"),
        ({"title": "A", "distributor": "Fathom Events", "kind": "Faith-based"}, "faith"),
        ({"title": "A", "kind": "Reissue"}, "re-release"),
    ],
    ids=str,
)
def test_the_kind(film, kind):
    assert film_kinds(rows_of(FILMS, pd.DataFrame([film])).assign(kind=film.get("kind"))).item() == kind


def test_a_source_is_known_in_each_lists_words():
    written = pd.Series(
        [
            "Based on Comic/Graphic Novel",
            "video game",
            "Based on Movie",
            "literary work",
            "Original Screenplay",
        ]
    )
    assert given_sources(written).tolist() == ["comic", "brand", "remake", "book", "original"]


def test_the_usual_size_by_width_is_the_isotonic_fit():
    random = np.random.default_rng(0)
    means, weights = random.normal(np.arange(_STEPS) / 5, 1, (5, _STEPS)), random.random((5, _STEPS))
    slow = [
        IsotonicRegression().fit_transform(range(_STEPS), each, sample_weight=by)
        for each, by in zip(means, weights, strict=True)
    ]
    assert _rising(means, weights) == pytest.approx(np.array(slow))


def test_a_great_earlier_part_does_so_even_where_sequels_are_few():
    sizes = np.linspace(-6, 0, 100)
    past = pd.DataFrame(
        {"log_budget": np.nan, "franchise_last": sizes, "distributor_size": -3, "wide": sizes > -3}
    )
    bare = pd.DataFrame(
        {"log_budget": np.nan, "franchise_last": [0, -5], "distributor_size": np.nan, "wide": np.nan}
    )
    great, small = SureSigns.fit(past).update(bare, np.array([0.3, 0.3]))
    assert great > 0.9 and small == 0.3
