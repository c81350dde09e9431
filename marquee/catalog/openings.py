"""Overlapping dumps merged into one row a release and one a weekend.

Where figures differ, the first of these decides:

1. the market's usual unit over any other;
2. an actual over an estimate, and then a later correction over an earlier figure;
3. the figure that more files give;
4. a figure that the weekend's actual days do not show to include a holiday or previews;
5. a weekend chart, then a list of openings, a yearly chart, and a sum of days;
6. the file whose name sorts last.
"""

from typing import NamedTuple

import pandas as pd

from marquee.catalog.coverage import partial_weekends
from marquee.catalog.grosses import DAY_COLUMNS, dated_grosses, usually_known_on
from marquee.catalog.labels import years_made
from marquee.catalog.linking import TELLING_THEATERS, link_segments
from marquee.catalog.plausibility import implausible_figures
from marquee.catalog.run_segments import (
    DISAGREEMENT,
    FACTS,
    describe_segments,
    weekend_figures,
    weekend_of,
    with_segments,
    without_superseded,
)
from marquee.frames import DAY, has_rows, look_up
from marquee.memory import release_memory
from marquee.sources.files.markets import FIRST_DAY
from marquee.sources.titles import title_keys
from marquee.tables.catalog import CHART_YIELDS, GROSSES, OPENINGS, OTHER_RUNS, PROBLEMS, RUNS

_FIGURE_ORDER = {"weekend": 0, "opening": 1, "yearly": 2, "daily": 3}
_DATE_ORDER = {"daily": 0, "opening": 1, "yearly": 2, "weekend": 3}
_LONGEST_PLATFORM = 180 * DAY
_SAME_WEEKENDS_RATIO = (0.75, 1.33)
"""Between two charts' takings for one weekend, of which one may include a holiday."""
_MOST_OVER_ITS_DAYS = 1.03
_BROAD_RUN_THEATERS, _BROAD_RUN_LENGTH = 100, 28 * DAY
_ONLY_HOLDOVERS = "It yields nothing but holdovers: no file shows the opening of any of its films."
_RERELEASE = "a re-release"
_OF_A_RUN = ["market", "year", "release_id", "title"]


class MergedCharts(NamedTuple):
    openings: pd.DataFrame
    runs: pd.DataFrame
    """Each weekend's figure as it was settled."""
    grosses: pd.DataFrame
    problems: pd.DataFrame
    """What was left out, or disagreed."""
    yields: pd.DataFrame
    other_runs: pd.DataFrame


def merge_charts(chart_rows: pd.DataFrame, markets: pd.DataFrame) -> MergedCharts:
    if chart_rows.empty:
        tables = OPENINGS, RUNS, GROSSES, PROBLEMS, CHART_YIELDS, OTHER_RUNS
        return MergedCharts(*(table.empty() for table in tables))
    rows = with_segments(chart_rows, markets)
    days = rows.loc[rows["kind"] == "daily", ["segment", *DAY_COLUMNS]]  # superseded ones too
    rows, superseded = without_superseded(rows)
    segments = describe_segments(rows, chart_rows, markets)
    figures = weekend_figures(rows, segments, markets)
    told = rows.groupby(["source", "segment"], as_index=False)["when"].min()
    del rows  # the largest frame by far
    release_memory()
    segments["release"] = link_segments(segments, figures)
    figures["release"] = look_up(figures["segment"], segments["release"])
    reasons, doubts = implausible_figures(figures, markets)
    refused = figures.loc[reasons.index].assign(kind="rejected", reason=reasons)
    refused["title"] = look_up(refused["segment"], segments["title"])
    figures = figures.drop(reasons.index)
    # Nor does a list that gave no true opening date one.
    segments = segments[~(segments.index.isin(refused["segment"]) & ~segments.index.isin(figures["segment"]))]
    figures = _ranked(figures, markets)
    weekends = figures.drop_duplicates(["release", "weekend"])

    releases = _releases(segments, weekends, markets)
    left_out = releases[releases["reason"].notna()].assign(kind="not an opening")
    days = days.assign(release=look_up(days.pop("segment"), segments["release"]))
    openings = _with_figures(releases[releases["reason"].isna()], figures, weekends, days, markets)
    others = _other_runs(left_out, segments, markets)
    every_run = pd.concat([openings[_OF_A_RUN], others[_OF_A_RUN]])
    runs = weekends.drop(columns="market").join(
        openings[["market", "year", "release_id", "title"]], on="release", how="inner"
    )
    problems = pd.concat(
        map(PROBLEMS.conform, [refused, left_out, superseded, _disagreements(openings, figures)])
    )
    return MergedCharts(
        OPENINGS.conform(openings.sort_values(["market", "year", "release_date", "release_id"])),
        RUNS.conform(runs.sort_values(["release_id", "weekend"])),
        dated_grosses(figures, days, every_run, markets, partial_weekends(figures)),
        problems.sort_values(["market", "source", "line"]),
        _yields(
            told.assign(release=look_up(told["segment"], segments["release"])),
            openings,
            figures.loc[figures["release"].isin(others.index), "source"],
            doubts,
            chart_rows,
        ),
        OTHER_RUNS.conform(others.sort_values("release_id")),
    )


def _other_runs(left_out: pd.DataFrame, segments: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """Re-releases, and films whose opening no file shows, still hold their places in a chart."""
    first = segments.sort_values("when", kind="stable").drop_duplicates("release").set_index("release")
    first = first.reindex(left_out.index)
    by_count = first["date"] - (first["age"].where(first["kind"] == "weekend") - 1) * 7 * DAY
    is_rerelease = left_out["reason"].str.startswith(
        _RERELEASE
    )  # some charts count its weeks from the first run
    began = first["first_day"].fillna(by_count).astype(first["date"].dtype).mask(is_rerelease, first["when"])
    return left_out.assign(
        release_id=_release_ids(left_out, first["when"].dt.strftime("seen %Y-%m-%d")),
        year=first["when"].dt.year,
        release_date=began.fillna(first["when"]),
        weekend=weekend_of(began, first["market"], markets),
        rerelease=is_rerelease,
    )


def _release_ids(releases: pd.DataFrame, dates: pd.Series) -> pd.Series:
    ids = releases["market"] + ":" + title_keys(releases["title"]) + ":" + dates
    namesakes = ids.groupby(ids).cumcount()
    return ids.mask(namesakes > 0, ids + ":" + (namesakes + 1).astype("str"))


def _yields(
    told: pd.DataFrame,
    openings: pd.DataFrame,
    holdovers: pd.Series,
    doubts: pd.Series,
    chart_rows: pd.DataFrame,
) -> pd.DataFrame:
    """`told` has the first day on which each file tells of each release, and `holdovers` the files of other runs."""
    of_holdovers = pd.Series(_ONLY_HOLDOVERS, holdovers.unique(), dtype="str")
    told = told.join(openings[["release_date", "weekend", "opening_gross"]], on="release", how="inner")
    last_day = told[["release_date", "weekend"]].max(axis=1)
    has_takings = told["source"].isin(chart_rows["source"][chart_rows["gross"].notna()].unique().tolist())
    at_opening = told[has_takings & told["opening_gross"].notna() & (told["when"] <= last_day)]
    counts = {
        name: rows.groupby("source")["release"].nunique()
        for name, rows in [("openings", at_opening), ("releases", told)]
    }
    yields = pd.DataFrame(counts).reindex(chart_rows["source"].unique()).fillna(0)
    doubt = "It yields nothing: " + doubts + ". Check what they cover, and their scale."
    doubt = doubt.combine_first(of_holdovers[~of_holdovers.index.isin(told["source"])])
    return CHART_YIELDS.conform(yields.assign(doubt=doubt).rename_axis("source").reset_index())


def _ranked(figures: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """The figures, best first within each release and weekend."""
    # A yearly chart may give a platform release's wide weekend under its first date.
    figures = figures.reset_index(drop=True)
    is_yearly = figures["kind"] == "yearly"
    charted = figures[~is_yearly].sort_values("weekend").drop_duplicates(["release", "theaters"])
    seen = figures[["release", "theaters"]].merge(
        charted[["release", "theaters", "weekend", "gross"]], how="left", validate="many_to_one"
    )
    alike = (seen["gross"] / figures["gross"]).between(*_SAME_WEEKENDS_RATIO)
    moved = is_yearly & alike & (figures["theaters"] >= TELLING_THEATERS)
    figures = figures.assign(weekend=figures["weekend"].mask(moved, seen["weekend"]))

    weekend = ["release", "weekend", "unit"]
    is_late = figures["known_on"] > usually_known_on(figures["weekend"], figures["market"], markets)
    order = pd.DataFrame(
        {
            "unit": -figures.groupby(["market", "unit"])["gross"].transform("size"),
            "estimate": figures["estimated"],
            "earlier_word": -figures["known_on"].where(is_late).rank(method="dense").fillna(0),
            "votes": -figures.groupby([*weekend, "gross"])["gross"].transform("size"),
            "longer": _have_more_days(figures),
            "kind": figures["kind"].map(_FIGURE_ORDER),
            "name": -figures["source"].rank(method="dense"),
        }
    )
    return figures.loc[order.sort_values(list(order.columns)).index]


def _have_more_days(figures: pd.DataFrame) -> pd.Series:
    """Whether a figure includes a holiday or previews, by the sum of its weekend's actual days.

    Days can be wrong too. So running totals must bear them out, or the excess must be a neighbouring day's.
    """
    sums = figures[["gross", "is_borne_out", "day_before", "day_after"]].astype(float)
    sums = sums.where((figures["kind"] == "daily") & ~figures["estimated"], axis=0)
    sums = sums.groupby([figures[name] for name in ("release", "weekend", "unit")]).transform("max")
    excess = figures["gross"] - sums["gross"]
    extra_days = [sums["day_before"], sums["day_after"], sums["day_before"] + sums["day_after"]]
    is_explained = pd.concat(
        [(excess - days).abs() <= DISAGREEMENT * figures["gross"] for days in extra_days], axis=1
    )
    is_over = figures["gross"] > _MOST_OVER_ITS_DAYS * sums["gross"]
    return is_over & ((sums["is_borne_out"] == 1) | is_explained.any(axis=1))


def _releases(segments: pd.DataFrame, weekends: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """One row a release with its first day and weekend, or the `reason` why it is not an opening."""
    segments = segments.assign(
        first_weekend=weekend_of(segments["first_day"], segments["market"], markets),
        order=segments["kind"].map(_DATE_ORDER),
    ).sort_values(["rerelease", "edition", "order", "start"], kind="stable")
    releases = segments.groupby("release")[
        ["market", "title", "year", "unit", "source", "line", "mojo_id", "doubt", *FACTS]
    ].first()

    # The weekend that the most trusted segment names, unless an earlier one has takings.
    dated = segments.dropna(subset="first_day")
    with_takings = has_rows(dated[["release", "first_weekend"]], weekends[["release", "weekend"]])
    trusted = dated.groupby("release")["first_weekend"].transform("first")
    dated = dated[
        (dated["first_weekend"] == trusted)
        | (dated["first_weekend"] < trusted) & with_takings & (dated["age"] != 0)
    ]
    first = dated.sort_values("first_weekend", kind="stable").drop_duplicates("release").set_index("release")
    releases[["release_date", "weekend", "date_source"]] = first[["first_day", "first_weekend", "source"]]
    releases["year"] = releases["release_date"].dt.year.fillna(releases["year"])

    # Mojo labels some first runs as re-releases. A weekend chart says otherwise if the film is new to it, and either
    # has a recent year in its id, as Arctic-(2019) has, or no year and a broad run of weeks, which no revival gets.
    made_in = years_made(segments["source_id"])
    broad_run = (
        made_in.isna()
        & (segments["theaters"] >= _BROAD_RUN_THEATERS)
        & (segments["last"] - segments["start"] >= _BROAD_RUN_LENGTH)
    )
    is_new = (
        (segments["kind"] == "weekend")
        & segments["first_day"].notna()
        & ~segments["returns"]
        & ~segments["rerelease"]
    )
    is_recent = (
        (is_new & (broad_run | (segments["start"].dt.year - made_in <= 1)))
        .groupby(segments["release"])
        .transform("any")
    )
    relabelled = (
        segments[segments["rerelease"] & ~is_recent].groupby("release")["start"].min().reindex(releases.index)
    )
    is_listed = (segments["kind"].isin(["opening", "yearly"])).groupby(segments["release"]).any()
    opened = pd.MultiIndex.from_arrays([releases.index, releases["weekend"]]).isin(
        pd.MultiIndex.from_frame(weekends[["release", "weekend"]])
    )
    last_days = segments[segments["kind"] == "daily"].groupby("market")["last"].max()
    ends = usually_known_on(releases["weekend"], releases["market"], markets) - DAY
    opened |= look_up(releases["market"], last_days) < ends  # its first weekend is under way
    has_total = is_listed & releases["total_gross"].notna()
    releases["reason"] = pd.Series(index=releases.index, dtype="str").case_when(
        [
            (relabelled.notna() & ~(relabelled > releases["weekend"] + 7 * DAY), _RERELEASE),
            (segments.groupby("release")["revival"].any(), f"{_RERELEASE}, by the year in its id or title"),
            (releases["weekend"].isna() & ~has_total & releases["doubt"].notna(), releases["doubt"]),
            (releases["weekend"].isna() & ~has_total, "already running when it first appears"),
            (~opened & ~has_total, "no file has the whole of its first weekend"),
        ]
    )
    return releases


def _with_figures(
    releases: pd.DataFrame,
    figures: pd.DataFrame,
    weekends: pd.DataFrame,
    days: pd.DataFrame,
    markets: pd.DataFrame,
) -> pd.DataFrame:
    opening_weekend = look_up(figures["release"], releases["weekend"])
    at_opening = figures[figures["weekend"] == opening_weekend]
    best = at_opening.drop_duplicates("release").set_index("release").reindex(releases.index)
    counted = at_opening.dropna(subset="theaters").drop_duplicates("release").set_index("release")
    openings = releases.assign(
        opening_gross=best["gross"],
        gross_source=best["source"],
        unit=best["unit"].fillna(releases["unit"]),
        estimated=best["estimated"].eq(True),
        opening_theaters=counted["theaters"].reindex(releases.index),
        theaters_source=counted["source"].reindex(releases.index),
    )
    openings = _with_first_days_theaters(openings, days, markets)

    wide_from = markets.set_index("market")["wide_theaters"]
    platform = openings[openings["opening_theaters"] < look_up(openings["market"], wide_from)]
    since = weekends["weekend"] - platform["weekend"].reindex(weekends["release"]).to_numpy()
    is_wide = (weekends["theaters"] >= look_up(weekends["market"], wide_from)) & since.between(
        DAY, _LONGEST_PLATFORM
    )
    is_wide &= weekends["unit"] == look_up(weekends["release"], platform["unit"])
    wide = weekends[is_wide].sort_values("weekend").drop_duplicates("release").set_index("release")
    openings = openings.join(wide[["weekend", "gross", "theaters", "source"]].add_prefix("wide_"))

    dates = (
        openings["release_date"].dt.strftime("%Y-%m-%d").fillna(openings["year"].astype(int).astype("str"))
    )
    return openings.assign(release_id=_release_ids(openings, dates))


def _with_first_days_theaters(
    openings: pd.DataFrame, days: pd.DataFrame, markets: pd.DataFrame
) -> pd.DataFrame:
    """Where cinemas move screens overnight, the weekend's count would give away how the film opened."""
    codes = markets.loc[markets["theaters_counted"] == FIRST_DAY, "market"]
    days = days[days["market"].isin(codes)]
    first = days[days["date"] == look_up(days["release"], openings["release_date"])]
    counts = first.groupby("release")["theaters"].max().reindex(openings.index)
    is_by_day = openings["market"].isin(codes) & openings.index.isin(days["release"])
    return openings.assign(opening_theaters=openings["opening_theaters"].mask(is_by_day, counts))


def _disagreements(openings: pd.DataFrame, figures: pd.DataFrame) -> pd.DataFrame:
    kept = openings[
        ["title", "weekend", "unit", "opening_gross", "opening_theaters", "gross_source", "theaters_source"]
    ]
    others = figures.merge(kept.reset_index(), on=["release", "weekend", "unit"], validate="many_to_one")
    found = []
    for name in ("gross", "theaters"):
        differing = others[(others[name] / others[f"opening_{name}"] - 1).abs() > DISAGREEMENT]
        if name == "theaters":  # a first day's count differs from its own weekend's
            differing = differing[differing["source"] != differing["theaters_source"]]
        reasons = [
            f"opening {name} {theirs:,.0f}; kept {ours:,.0f} from {source}"
            for theirs, ours, source in differing[[name, f"opening_{name}", f"{name}_source"]].to_numpy()
        ]
        found.append(differing.assign(kind="disagreement", reason=reasons))
    return pd.concat(found)
