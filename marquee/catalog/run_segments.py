"""Chart rows grouped into segments: what one kind of chart says about one theatrical run."""

import numpy as np
import pandas as pd

from marquee.catalog.labels import are_revivals, without_labels
from marquee.catalog.uncounted_days import first_days
from marquee.frames import DAY, look_up, rule_of
from marquee.sources.titles import title_keys
from marquee.tables.columns import LISTED_FACTS

FACTS = ["distributor", "total_gross", *(column.name for column in LISTED_FACTS)]

DISAGREEMENT = 0.01
_MOST_TRUSTED_FIRST = ["estimated", "earlier_word", "earlier_file"]
_LONGEST_PAUSE = 180 * DAY
_SHORTEST_PAUSE_BEFORE_A_NAMESAKE = 14 * DAY
_LONGEST_ADVANCE_DAYS = 30
_NO_ID, _OWN_ID, _MOJO_ID = _KINDS_OF_ID = range(3)
# How many times its first row's takings a new film's total may be. A Wednesday start doubles it, a holiday week more.
_NEW_IN_HOLIDAYS, _NEW_ON_A_WEEKEND, _NEW_ON_A_DAY, _NEW_ON_A_FIRST_CHART = 4.5, 2.3, 1.5, 1.02
_HOLIDAY_WEEKS = [*range(1225, 1232), 101, *range(704, 709)]
"""Christmas to New Year, and Independence Day, as month * 100 + day."""
_LARGEST_CORRECTION = 0.05
_SOONEST_REMAKE, _SOONEST_UNNAMED_REMAKE = 2 * 365 * DAY, 5 * 365 * DAY


def weekend_of(dates: pd.Series, codes: pd.Series, markets: pd.DataFrame) -> pd.Series:
    """The first day of the weekend that each date falls in, or else of the next one."""
    start, length = (
        rule_of(codes, markets, name).to_numpy(float) for name in ("weekend_start", "weekend_days")
    )
    since = (dates.dt.day_of_week.to_numpy(float) - start) % 7
    return dates - np.where(since < length, since, since - 7).astype("timedelta64[D]")


def with_segments(chart_rows: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """The rows in order of time, with `segment`, `family` (the kind of chart and of id), `key` and `weekend`.

    The `FACTS` are half of a row's bytes, so they stay behind, and `row` says where.
    """
    labels = without_labels(chart_rows["title"])
    is_mojo = chart_rows["source_id"].str.fullmatch(r"rl\d+")
    ids = np.select([is_mojo, chart_rows["source_id"].notna()], [_MOJO_ID, _OWN_ID], _NO_ID)
    rows = chart_rows.drop(columns=FACTS).assign(
        **labels,
        row=range(len(chart_rows)),
        key=title_keys(labels["title"]),
        mojo_id=chart_rows["source_id"].where(is_mojo),
        family=pd.factorize(chart_rows["kind"], sort=True)[0] * len(_KINDS_OF_ID) + ids,
        when=chart_rows["date"].fillna(
            pd.to_datetime({"year": chart_rows["year"], "month": 7, "day": 1}).dt.as_unit("us")
        ),
        weekend=weekend_of(chart_rows["date"], chart_rows["market"], markets),
    )
    name = rows["source_id"].fillna(rows["key"].mask(rows["rerelease"] | rows["edition"], rows["key"] + "*"))
    # Two entries of one title in one list, in one year, are two films.
    lists = rows[(rows["kind"] == "opening") & rows["source_id"].isna()].sort_values("when", kind="stable")
    lists["imdb_id"] = chart_rows["imdb_id"].array[lists["row"]]
    entry = (
        lists.drop_duplicates(["source", "key", "when", "imdb_id"])
        .groupby(["source", "key", "year"])
        .cumcount()
    )
    rows["film"] = rows.groupby(["market", "family", name, entry.reindex(rows.index, fill_value=0)]).ngroup()
    rows["earlier_file"] = -rows["source"].rank(method="dense")
    # Negated, like the file's rank, so that the latest correction sorts first.
    rows["earlier_word"] = -rows["known_on"].rank(method="dense").fillna(0)
    rows = rows.sort_values(["film", "when", *_MOST_TRUSTED_FIRST], kind="stable", ignore_index=True)

    before = rows[["film", "when", "to_date", "age"]].shift()
    pause = rows["when"] - before["when"]
    # Without ids, a namesake shows only as a count that starts again.
    restarts = (
        rows["source_id"].isna()
        & (rows["age"] == 1)
        & (rows["to_date"] < before["to_date"])
        & (pause > _SHORTEST_PAUSE_BEFORE_A_NAMESAKE)
    )
    first_of_film = rows["film"] != before["film"]
    starts = first_of_film | restarts | (pause > _LONGEST_PAUSE) & rows["mojo_id"].isna()
    rows["returns"] = starts & ~first_of_film & (before["age"] != 0)
    rows["rerelease"] |= rows["returns"] & rows["source_id"].notna()
    return rows.assign(segment=starts.cumsum() - 1)


def without_superseded(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Where two files of one kind give a day's takings or a list's date, one counts. Also the rows that differed."""
    compared = rows[["segment", "kind", "unit", "date", "gross", "weekend", "source", *_MOST_TRUSTED_FIRST]]
    may_differ = rows["source"] != rows.groupby("segment")["source"].transform("first")
    may_differ = may_differ.groupby(rows["segment"]).transform("any") & rows["kind"].isin(
        ["daily", "opening"]
    )
    ranked = compared[may_differ].sort_values(_MOST_TRUSTED_FIRST, kind="stable")
    is_daily = ranked["kind"] == "daily"
    same = ranked.groupby(["segment", "unit", ranked["date"].where(is_daily)], dropna=False)
    kept = same[["gross", "date", "weekend", "source"]].transform("first")
    differs = (ranked["source"] != kept["source"]) & np.where(
        is_daily,
        (ranked["gross"] / kept["gross"] - 1).abs() > DISAGREEMENT,
        ranked["date"].notna() & (ranked["weekend"] != kept["weekend"]),
    )
    reasons = [
        f"{theirs.gross:,.0f} on {theirs.date:%F}; kept {ours.gross:,.0f} on {ours.date:%F} from {ours.source}"
        for theirs, ours in zip(ranked[differs].itertuples(), kept[differs].itertuples(), strict=True)
    ]
    superseded = rows.loc[ranked.index[differs]].assign(kind="disagreement", reason=reasons)
    return rows.drop(superseded.index) if len(superseded) else rows, superseded


def describe_segments(rows: pd.DataFrame, chart_rows: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """One row a segment. `first_day` is null unless the segment shows when its release began."""
    segments = rows.drop_duplicates("segment").set_index("segment")
    grouped = rows.groupby("segment")
    for name in FACTS:
        given = rows.loc[chart_rows[name].notna().to_numpy()[rows["row"]], ["segment", "row"]]
        first = given.drop_duplicates("segment")
        segments[name] = chart_rows[name].iloc[first["row"]].set_axis(first["segment"])
    segments["last"] = grouped["when"].max()

    counted = (
        rows[(rows["kind"] == "daily") & (rows["age"] >= 1)].drop_duplicates("segment").set_index("segment")
    )
    # Mojo counts some runs from an advance screening; a total no larger than the day's shows the true start.
    age = counted["age"].mask(
        (counted["to_date"] <= counted["gross"]) & (counted["age"] <= _LONGEST_ADVANCE_DAYS), 1
    )
    by_count = (counted["date"] - (age - 1) * DAY).reindex(segments.index)
    charts = pd.MultiIndex.from_frame(rows[["market", "kind", "date"]].drop_duplicates())
    step = np.where(segments["kind"] == "daily", 1, 7) * DAY
    follows_a_chart = pd.MultiIndex.from_arrays(
        [segments["market"], segments["kind"], segments["date"] - step]
    ).isin(charts)
    # A film that a chart of the last days lacked, and that appears as a weekend begins, opens on that weekend.
    for days_before in (2, 3):
        before = pd.MultiIndex.from_arrays(
            [segments["market"], segments["kind"], segments["date"] - days_before * DAY]
        )
        follows_a_chart |= before.isin(charts) & (segments["date"] == segments["weekend"]).to_numpy()
    # Some dumps call every film on their first chart new.
    counts_ages = (rows.groupby(["source", "date"])["age"].transform("max") > 1)[
        ~rows["segment"].duplicated()
    ].to_numpy()

    holiday = (segments["date"].dt.month * 100 + segments["date"].dt.day).isin(_HOLIDAY_WEEKS)
    allowed = np.where(
        segments["kind"] == "weekend", np.where(holiday, _NEW_IN_HOLIDAYS, _NEW_ON_A_WEEKEND), _NEW_ON_A_DAY
    )
    allowed = np.where(counts_ages | follows_a_chart, allowed, _NEW_ON_A_FIRST_CHART)
    stated = segments["release_date"].where((segments["kind"] == "weekend") & (segments["age"] == 1))
    stated = stated.where(weekend_of(stated, segments["market"], markets) == segments["date"])
    allowed = np.where(stated < segments["date"], _NEW_IN_HOLIDAYS, allowed)
    is_new = np.where(
        segments["to_date"].notna(),
        segments["to_date"] <= allowed * segments["gross"],
        follows_a_chart | counts_ages & (segments["age"] == 1),
    ) & ~(segments["age"] > 1)
    listed = segments["kind"].isin(["opening", "yearly"])
    seen = stated.fillna(segments["date"]).where((listed | is_new) & (segments["age"] != 0))

    uncounted = (segments["kind"] == "daily") & (grouped["age"].count() + grouped["to_date"].count() == 0)
    days = rows.loc[
        look_up(rows["segment"], uncounted), ["segment", "market", "title", "date", "gross", "theaters"]
    ]
    inferred = first_days(days, markets).reindex(segments.index)
    is_seen = seen.notna() | (inferred["first_day"] > segments["date"])  # its previews show that it is new
    segments["doubt"] = inferred["doubt"].where(is_seen)
    seen = seen.mask(uncounted & is_seen, inferred["first_day"].where(inferred["doubt"].isna()))
    segments["first_day"] = by_count.fillna(seen)
    segments["start"] = segments["first_day"].fillna(segments["when"])
    segments["rerelease"] |= uncounted & _are_back(segments.assign(widest=grouped["theaters"].max()), markets)
    segments["revival"] = are_revivals(segments, markets)
    # Another cut of a film that has played is a re-release. But Mojo labels a first run with its later edition.
    by_film = [segments["market"], segments["key"]]
    played = segments["start"].mask(segments["edition"]).groupby(by_film).transform("min")
    segments["rerelease"] |= segments["edition"] & (
        played < segments["start"] - _SHORTEST_PAUSE_BEFORE_A_NAMESAKE
    )
    return segments


def _are_back(segments: pd.DataFrame, markets: pd.DataFrame) -> pd.Series:
    """Without ids: a title that the same distributor had wide, and that returns soon or small, is not a remake."""
    runs = segments[["film", "last", "widest"]].assign(by=segments["distributor"].fillna(""))
    earlier = runs.groupby("film").shift()
    wide_from = rule_of(segments["market"], markets, "wide_theaters")
    pause = segments["when"] - earlier["last"]
    was_wide = (earlier["widest"] >= wide_from) & ((pause < _SOONEST_REMAKE) | (runs["widest"] < wide_from))
    # With no distributors to tell them apart, a remake has to wait longer.
    is_unnamed = (runs["by"] == "") & (pause < _SOONEST_UNNAMED_REMAKE)
    return (earlier["by"] == runs["by"]) & (was_wide | is_unnamed)


def weekend_figures(rows: pd.DataFrame, segments: pd.DataFrame, markets: pd.DataFrame) -> pd.DataFrame:
    """Each segment's weekends. Days are added up only where none is missing.

    A sum has the takings of the `day_before` and `day_after`, and whether it `is_borne_out` by running totals.
    """
    columns = [
        "segment",
        "market",
        "family",
        "kind",
        "weekend",
        "gross",
        "theaters",
        "unit",
        "estimated",
        "to_date",
        "known_on",
        "source",
        "line",
    ]
    is_daily = rows["kind"] == "daily"
    days = rows.loc[is_daily, [*columns, "date"]].drop_duplicates(["segment", "unit", "date"])
    before, after = (
        days.groupby(["segment", "unit"])[["date", "gross", "to_date"]].shift(step) for step in (1, -1)
    )
    days = days.assign(
        growth=days["to_date"] - before["to_date"].mask(before["date"].isna(), 0),
        day_before=before["gross"].where(days["date"] - before["date"] == DAY),
        day_after=after["gross"].where(after["date"] - days["date"] == DAY),
    )[days["date"] >= days["weekend"]]
    del before, after
    grouped = days.groupby(["segment", "unit", "weekend"], sort=False)
    first, last = (
        days.drop_duplicates(["segment", "unit", "weekend"], keep=end) for end in ("first", "last")
    )
    last = last.set_index(["segment", "unit", "weekend"]).reindex(grouped.size().index).set_axis(first.index)
    total, count = grouped["gross"].sum().to_numpy(), grouped.size().to_numpy()

    begins = np.fmax(first["weekend"], look_up(first["segment"], segments["first_day"]))
    ends = first["weekend"] + (rule_of(first["market"], markets, "weekend_days") - 1) * DAY
    whole = count >= (ends - begins).dt.days + 1
    # A later running total has the actuals for days that were first published as estimates.
    by_totals = last["to_date"] - (first["to_date"] - first["gross"])
    corrected = (by_totals / total).between(1 - _LARGEST_CORRECTION, 1 + _LARGEST_CORRECTION) & grouped[
        "estimated"
    ].any().to_numpy()
    summed = first.assign(
        gross=by_totals.where(corrected, total),
        is_borne_out=np.isclose(grouped["growth"].sum().to_numpy(), total, rtol=_LARGEST_CORRECTION)
        | corrected,
        day_after=last["day_after"],
        theaters=grouped["theaters"].max().to_numpy(),
        to_date=last["to_date"],
        known_on=grouped["known_on"].max().to_numpy(),
        estimated=last["estimated"].where(corrected, grouped["estimated"].any().to_numpy()),
    )
    return pd.concat(
        [
            rows.loc[~is_daily & rows["gross"].notna(), columns],
            summed.loc[whole, [*columns, "is_borne_out", "day_before", "day_after"]],
        ],
        ignore_index=True,
    )
