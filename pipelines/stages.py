"""The graph's stages as asset jobs. A Dagster run has one kind of partition, so each kind is a stage."""

from collections.abc import Iterable
from dataclasses import dataclass
from graphlib import TopologicalSorter

import dagster as dg

from assets.recipe import Recipe


@dataclass(frozen=True)
class Stage:
    name: str
    groups: tuple[str, ...]
    description: str


STAGES = (
    # A stage of its own, since it changes the input folder, which the next is planned from.
    Stage("download", ("downloads",), "Bring newer grosses into the input folder."),
    Stage(
        "ingest",
        ("raw", "live", "catalog"),
        "Read the input folder, ask the live services, and merge both into the catalog.",
    ),
    Stage("release_years", ("releases", "features"), "Releases and their features, by market and year."),
    Stage("regressions", ("regressions",), "The per-day regressions, by market and day before release."),
    Stage("models", ("models", "studies"), "The forecaster, its backtest, and the studies."),
    Stage("ledger", ("ledger",), "One day's forecasts, kept as they were made."),
    Stage("outputs", ("outputs",), "The scorecard and the report."),
)
STAGE_JOBS = [
    dg.define_asset_job(stage.name, dg.AssetSelection.groups(*stage.groups), description=stage.description)
    for stage in STAGES
]


def recipes_by_stage(assets: Iterable[dg.AssetsDefinition]) -> dict[str, list[Recipe]]:
    recipes = sorted(map(Recipe.of, assets), key=lambda recipe: recipe.name)
    builder_of = {table.name: recipe for recipe in recipes for table in recipe.tables}
    parents = {recipe: [builder_of[name] for name in recipe.upstream] for recipe in recipes}
    ordered = list(TopologicalSorter(parents).static_order())
    return {stage.name: [recipe for recipe in ordered if recipe.group in stage.groups] for stage in STAGES}
