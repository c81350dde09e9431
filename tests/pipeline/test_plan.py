"""The planner, on a made-up graph and with no disk or Dagster instance."""

from collections import Counter
from dataclasses import replace
from datetime import date

import dagster as dg
import pytest

from assets.freshness import Snapshot, data_version
from assets.materializations import Materialization, provenance, provenance_tags
from assets.partitions import BY_DAY, BY_YEAR
from assets.recipe import Recipe
from assets.request import Request
from marquee.storage.stamped_file import Stamp
from marquee.tables.schema import Table
from pipelines.plan import MOST_RUNS_OF_AN_ASSET, Progress, State, ancestors, plan

TODAY = date(2024, 3, 4)
YEARS = [("GB", "2020"), ("US", "2018"), ("US", "2020"), ("US", "2022")]
FILES = dg.AssetKey(["input", "files"])


def recipe(name, *upstream, group="any", scheme=(), **more):
    return Recipe(name, group, (Table(name, "", (), partition_by=scheme),), upstream, **more)


STAGES = {
    "ingest": [
        recipe("rows", inputs=(FILES,)),
        recipe("asked", "rows", group="live"),
        recipe("merged", "rows", "asked"),
    ],
    "years": [
        recipe("opened", "merged", scheme=BY_YEAR, same_year=True),
        recipe("known", "opened", scheme=BY_YEAR),
    ],
    "models": [recipe("model", "known")],
    "ledger": [recipe("page", "model", group="ledger", scheme=BY_DAY)],
    "outputs": [recipe("shown", "page", daily=True)],
}
RECIPES = {each.name: each for stage in STAGES.values() for each in stage}


def built(state, name, **changed_years):
    """The state after the asset has run over all of its partitions."""
    each, stamps = RECIPES[name], dict(state.snapshot.stamps)
    rows = {year: changed_years.get(f"y{year}", "same") for _, year in YEARS}
    stamps[name] = {
        at: Stamp(fingerprint, {at[1]: rows[at[1]]} if at else rows)
        for at, fingerprint in state.snapshot.fingerprints(each, state.filled[each.scheme]).items()
    }
    latest = {
        **state.latest,
        each.keys[0]: Materialization(data_version(stamps[name]), provenance(each, state.latest)),
    }
    return replace(state, snapshot=replace(state.snapshot, stamps=stamps), latest=latest)


@pytest.fixture
def fresh():
    filled = {(): [()], BY_YEAR: YEARS, BY_DAY: []}
    snapshot = Snapshot(TODAY, {name: {} for name in RECIPES}, {FILES: "first"})
    state = State(snapshot, filled, filled | {BY_DAY: [(str(TODAY),)]}, {FILES: Materialization("first")})
    for name in ("rows", "merged", "opened", "known", "model", "shown"):
        state = built(state, name)
    return state


def planned(state, progress=None, **asked):
    run = plan(STAGES, state, Request(TODAY, TODAY, **asked), progress or Progress())
    return run and ([each.name for each in run.recipes], run.first, run.last)


def with_new_files(state):
    return replace(state, snapshot=replace(state.snapshot, input_versions={FILES: "second"}))


def test_a_fresh_home_needs_no_run(fresh):
    assert planned(fresh) is None


def test_a_changed_file_selects_its_reader_and_what_follows_but_no_live_asset(fresh):
    assert planned(with_new_files(fresh))[0] == ["rows", "merged"]


def test_a_table_that_comes_out_the_same_stops_the_rebuild(fresh):
    assert planned(built(with_new_files(fresh), "rows")) is None


def test_a_year_is_stale_with_earlier_years_and_the_next_and_not_with_later_ones(fresh):
    state = built(fresh, "merged", y2020="other")
    assert state.snapshot.stale(RECIPES["opened"], YEARS) == [("GB", "2020"), ("US", "2020")]
    assert planned(state) == (["opened", "known"], YEARS[0], YEARS[-1])
    state = built(state, "opened", y2020="other")
    assert state.snapshot.stale(RECIPES["known"], YEARS) == [("GB", "2020"), ("US", "2020"), ("US", "2022")]
    assert planned(state, Progress(Counter(["opened", "known"])))[0] == ["known"]


def test_a_backfill_covers_only_its_years_and_only_once(fresh):
    asked = {"years": range(2019, 2023), "market": "US"}
    assert planned(fresh, **asked) == (["opened", "known"], ("US", "2020"), ("US", "2022"))
    assert planned(fresh, Progress(Counter(["opened", "known"])), **asked) is None
    assert planned(fresh, years=range(1990, 1995)) is None


def test_live_assets_and_the_ledger_run_when_asked_and_once(fresh):
    assert planned(fresh, online=True)[0] == ["asked", "merged"]
    assert planned(fresh, Progress(Counter(["asked"])), online=True, forecast=True) == (
        ["page"],
        (str(TODAY),),
        (str(TODAY),),
    )
    assert planned(fresh, Progress(Counter(["asked", "page"])), online=True, forecast=True) is None


def test_a_failed_asset_does_not_hold_back_the_ledger(fresh):
    assert planned(with_new_files(fresh), Progress(left_out={"rows"}), forecast=True)[0] == ["page"]


def test_input_that_never_rests_does_not_keep_an_update_going(fresh):
    assert planned(with_new_files(fresh), Progress(Counter({"rows": MOST_RUNS_OF_AN_ASSET}))) is None


def test_a_new_day_makes_only_the_daily_asset_stale(fresh):
    assert planned(replace(fresh, snapshot=replace(fresh.snapshot, today=date(2024, 3, 5))))[0] == ["shown"]


@pytest.mark.parametrize("mark", [{"superseded": True}, {"provenance": "other"}, {"data_version": "other"}])
def test_a_fresh_table_that_dagster_shows_as_failed_or_stale_is_run_to_say_so(fresh, mark):
    key = dg.AssetKey("model")
    assert planned(replace(fresh, latest={**fresh.latest, key: replace(fresh.latest[key], **mark)}))[0] == [
        "model"
    ]


def test_a_partition_that_dagster_shows_as_failed_is_run(fresh):
    assert planned(replace(fresh, unmaterialized={"known": {YEARS[1]}})) == (["known"], YEARS[1], YEARS[1])


def test_a_run_of_some_partitions_leaves_the_others_in_step_only_if_nothing_changed(fresh):
    each = RECIPES["known"]
    key, same = each.keys[0], fresh.latest[each.keys[0]].data_version
    assert "run" not in provenance_tags(each, key, same, fresh.latest, "run").values()
    assert "run" in provenance_tags(each, key, "other", fresh.latest, "run").values()


def test_ancestors():
    assert ancestors(STAGES, ["opened"]) == {"opened", "merged", "rows", "asked"}


def test_a_request_survives_as_tags_and_a_run_without_them_is_by_hand():
    request = Request(date(2024, 1, 2), TODAY, True, True, range(2010, 2013), "GB")
    assert Request.from_tags(request.tags("parent")) == request
    assert Request.from_tags({}).by_hand
    assert Request.from_tags(request.tags("parent") | {"dagster/parent_run_id": "re-executed"}).by_hand
