"""What an update should run next. Pure: it reads nothing but its arguments."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from assets.freshness import Snapshot, data_version
from assets.materializations import Materialization, Materializations, provenance
from assets.partitions import BY_DAY_BEFORE, BY_YEAR, Scheme
from assets.recipe import Recipe
from assets.request import Request
from marquee.storage.store import Partition

MOST_RUNS_OF_AN_ASSET = 4
"""An input that never stops changing must not keep an update going for ever."""

Stages = Mapping[str, Sequence[Recipe]]
"""Each stage's recipes. Parents come before their children, among stages and within each."""


@dataclass(frozen=True)
class State:
    """The home, and what Dagster has on file about it."""

    snapshot: Snapshot
    filled: Mapping[Scheme, Sequence[Partition]]
    """The partitions that should hold rows."""
    registered: Mapping[Scheme, Sequence[Partition]]
    """The partitions that Dagster knows, in its order."""
    latest: Materializations
    unmaterialized: Mapping[str, set[Partition]] = field(default_factory=dict)
    """By table, the partitions that Dagster showed as missing or failed when the update began."""


@dataclass
class Progress:
    """What this update has done so far."""

    runs: Counter[str] = field(default_factory=Counter)
    left_out: set[str] = field(default_factory=set)
    """Assets that failed, or that are not this update's to run. Their children use what is stored."""


@dataclass(frozen=True)
class StageRun:
    stage: str
    recipes: tuple[Recipe, ...]
    first: Partition
    last: Partition


def plan(stages: Stages, state: State, request: Request, progress: Progress) -> StageRun | None:
    """The first stage with work to do, or None once the home and Dagster's view of it are up to date.

    Call it again after each run: what a run changes is known only afterwards. A run may cover more than is stale,
    since each asset looks again when its turn comes, and keeps what is fresh.
    """
    for stage, recipes in stages.items():
        selected: list[Recipe] = []
        partitions: set[Partition] = set()
        for recipe in recipes:
            if recipe.name in progress.left_out or progress.runs[recipe.name] >= MOST_RUNS_OF_AN_ASSET:
                continue
            due = due_partitions(recipe, state, request, first_run=not progress.runs[recipe.name])
            follows = any(table.name in recipe.upstream for parent in selected for table in parent.tables)
            if due or (follows and not recipe.is_live):
                selected.append(recipe)
                partitions |= due
        if selected:
            scheme = selected[0].scheme
            # A range of two dimensions is a rectangle, and only the whole is sure to be one.
            ordered = [at for at in state.registered[scheme] if at in partitions or scheme == BY_DAY_BEFORE]
            return StageRun(stage, tuple(selected), ordered[0], ordered[-1])
    return None


def due_partitions(recipe: Recipe, state: State, request: Request, first_run: bool) -> set[Partition]:
    """Those to build, and those that Dagster must be told are fresh."""
    if recipe.is_live:
        return {()} if request.online and first_run else set()
    filled = state.filled.get(recipe.scheme, [])
    unmaterialized = {at for table in recipe.tables for at in state.unmaterialized.get(table.name, ())}
    due = unmaterialized & set(filled) if first_run else set()
    if recipe.is_ledger:  # a page says what was known on its day, so it is never stale
        if not getattr(
            state.latest.get(recipe.keys[0]), "provenance", None
        ):  # this version has not shown it yet
            due |= set(filled)
        return due | ({(request.day.isoformat(),)} if request.forecast and first_run else set())
    if not _shown_as_fresh(recipe, state):
        return set(filled)
    if recipe.scheme == BY_YEAR and first_run:
        due |= set(filter(request.forces, filled))
    return due | set(state.snapshot.stale(recipe, filled))


def ancestors(stages: Stages, tables: Sequence[str]) -> set[str]:
    """The assets that build the tables, and all that those rest on."""
    needed, found = set(tables), set()
    for recipe in reversed([recipe for recipes in stages.values() for recipe in recipes]):
        if any(table.name in needed for table in recipe.tables):
            needed |= set(recipe.upstream)
            found.add(recipe.name)
    return found


def _shown_as_fresh(recipe: Recipe, state: State) -> bool:
    expected = provenance(recipe, state.latest)
    return all(
        state.latest.get(key) == Materialization(data_version(state.snapshot.stamps[table.name]), expected)
        for key, table in zip(recipe.keys, recipe.tables, strict=True)
    )
