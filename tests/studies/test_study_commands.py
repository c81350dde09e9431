import json
from functools import partial
from pathlib import Path

import dagster as dg
import pandas as pd
import pytest

import assets.studies
from marquee.storage.home import Settings
from marquee.storage.store import Store
from marquee.studies.competition.tables import COMPETITION_TREE
from marquee.studies.grnn.tables import GRNN_CONVERGENCE, GRNN_MODELS
from marquee.studies.stacking.tables import STACKING_CONFUSION, STACKING_CONTRIBUTIONS
from marquee.tables.catalog import RELEASES
from pipelines.definitions import build_definitions
from pipelines.driver import QUIET
from tests.helpers import rows_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def home(study_data, chinese_films, tmp_path_factory):
    """The studies' assets alone, over a ready releases table; the demo's tests run the whole graph."""
    settings = Settings(study_data, tmp_path_factory.mktemp("study-home"))
    releases = chinese_films.assign(market="CN", unit="CNY", release_id=chinese_films["title"])
    for year, rows in releases.groupby("year"):
        Store(settings.home).write(RELEASES, rows_of(RELEASES, rows), ("CN", str(year)))
    definitions = build_definitions(settings)
    keys = {key for each in dg.load_assets_from_modules([assets.studies]) for key in each.keys}
    for stage in ("ingest", "models"):
        job = definitions.resolve_job_def(stage)
        selection = (keys | {dg.AssetKey("markets")}) & job.asset_layer.executable_asset_keys
        job.execute_in_process(QUIET, asset_selection=sorted(selection))
    return settings.home


@pytest.fixture
def judge(marquee, home, tmp_path):
    def run(command, text, *options, **expecting):
        (tmp_path / "films.csv").write_text(text, encoding="utf-8")
        return marquee(command, "films.csv", "--home", home, "--format", "json", *options, **expecting)

    return run


def rows(result):
    return pd.DataFrame(json.loads(result.stdout)).set_index("title")


def test_each_study_learns_what_was_planted(marquee, home):
    def ours(study):
        printed = json.loads(marquee("reproduce", study, "--home", home, "--format", "json").stdout)
        return {(row["model"], row["metric"]): row["ours"] for row in printed}

    competition, stacking, grnn = map(ours, ("competition", "stacking", "grnn"))
    assert competition["marquee", "mae_usd"] < competition["train_median", "mae_usd"] / 2
    assert min(stacking["marquee", "one_away"], stacking["stacking", "one_away"]) > 0.8
    assert min(grnn["marquee", "accuracy"], grnn["ifoa_grnn", "accuracy"]) > 0.7


def test_the_reports_tables_add_up(home):
    read = Store(home).read
    tree = read(COMPETITION_TREE).set_index("node")
    children = tree.groupby("parent")["films"].sum()
    assert len(children) and children.tolist() == tree["films"][tree["feature"].notna()].tolist()
    assert read(STACKING_CONFUSION).groupby("model")["films"].sum().nunique() == 1
    shares = read(STACKING_CONTRIBUTIONS).groupby("model")["contribution"].sum()
    assert shares.tolist() == pytest.approx([1, 1, 1])
    assert read(GRNN_CONVERGENCE).groupby(["optimizer", "seed"]).size().tolist() == [100] * 10


@pytest.mark.parametrize("model", ["marquee", "stacking"])
def test_greenlight_compares_casts(judge, model):
    text = "title,cast,genres,release_date\nBig,Star 13|Nobody,Comedy,2031-01-23\nSmall,star 0,喜剧,\n"
    films = rows(judge("greenlight", text, "--model", model))
    assert films.filter(regex="^p_").sum(axis=1).tolist() == pytest.approx([1, 1])
    assert films["likeliest"]["Small"] <= "B" < "F" <= films["likeliest"]["Big"]
    assert films["without_record"].dropna().to_dict() == {"Big": "Nobody"}


def test_the_manuals_example_runs(judge):
    manual = (Path(__file__).parents[2] / "docs/studies.md").read_text(encoding="utf-8")
    films = rows(judge("greenlight", manual.split("```csv\n")[1].split("```")[0]))
    assert films["scenario"].tolist() == ["stars at New Year", "stars in March", "newcomers"]


def test_greenlight_names_a_market_without_a_model(judge):
    failed = partial(judge, "greenlight", fails=True)
    assert "no model for JP, only for CN" in failed("title,cast,market\nA,B,Japan\n").stderr
    assert "There is no market 'Mars'" in failed("title,cast\nA,B\n", "--market", "Mars").stderr


def test_competition_needs_only_a_date_and_screens(judge):
    films = rows(
        judge("competition", "title,release_date,theaters\nWide,2027-06-04,3800\nTiny,2027-06-04,4\n")
    )
    assert (
        films.loc["Wide", ["adjusted", "marquee"]] > 50 * films.loc["Tiny", ["adjusted", "marquee"]]
    ).all()


def test_grnn_uses_popularity_only_where_it_is_given(judge):
    text = "title,budget,runtime,popularity,genres\nBig,$150m,120,90,Action\nSmall,$3m,95,,Opera\n"
    result = judge("grnn", text)
    films = rows(result)
    assert films["with_popularity"].tolist() == [True, False]
    assert (films[["ifoa_grnn", "marquee"]] > 0.5).to_numpy().tolist() == [[True, True], [False, False]]
    assert "knows nothing of the genre 'opera'" in result.stderr


def test_an_untrained_model_says_what_it_needs(marquee, tmp_path):
    Store(tmp_path / "home").write(GRNN_MODELS, GRNN_MODELS.empty())
    (tmp_path / "films.csv").write_text("title,budget,runtime\nA,5,90\n")
    assert "tmdb_5000_movies.csv" in marquee("grnn", "films.csv", "--home", "home", fails=True).stderr
