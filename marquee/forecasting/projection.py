"""Films followed through their runs: from what is known of each, its weekends to come and its final total."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from marquee.amounts import say_amount
from marquee.features.known_runs import MOST_WEEKS_AHEAD
from marquee.features.runs.build import build_run_features, day_column
from marquee.features.runs.examples import expected_openings
from marquee.features.runs.film import TRAITS
from marquee.features.runs.openers import GENRE_FLAGS
from marquee.forecasting.days import split_by_day
from marquee.forecasting.engine import Engine, OpeningForecasts
from marquee.forecasting.vintages import choose_vintages
from marquee.frames import DAY, WEEK, as_records, look_up
from marquee.models.quantiles import RANGE, Question
from marquee.models.run_forecaster import ESTIMATE, RunForecaster
from marquee.models.run_steps import moved_on
from marquee.models.signals import PREVIEWS

PRE_RELEASE = "pre_release"
TOTALS = ["total", "total_low", "total_high"]
_STAGES = {"monday_counted": "thursday", "thursday_counted": "thursday", "midweek": "thursday"}
_RUN = ["market", "release_id", "as_of"]


@dataclass(frozen=True)
class Projection:
    """Every frame is indexed by the films' labels."""

    openings: OpeningForecasts
    coming: pd.DataFrame
    """Each film before its next weekend, with the run's features, the `step` that forecast it and its `stage`."""
    weekends: pd.DataFrame
    """From that weekend to the last that was asked for."""
    unused: list[str]


def project(engine: Engine, films: pd.DataFrame, announced: pd.DataFrame, question: Question) -> Projection:
    """`films` are identified, labelled from 0, and have `as_of` and the last weekend that is wanted, `through`.

    Their `release_date` is that of their opening. `announced` are a user's rows: new films beyond the catalog's,
    and the theater counts of films that are out. A film's own `later_theaters` are `counted_for` a later weekend.
    """
    history, schedule = engine.history, engine.schedule
    in_play = history.in_play(films.loc[films["opened_on"] <= films["as_of"] + WEEK, ["market", "as_of"]])
    runs = films[[*_RUN, "title", "release_date", "through"]].merge(
        in_play[[*_RUN, "weekend", "first_weekend"]], how="left", validate="many_to_one"
    )
    is_new = runs["weekend"].isna()
    runs.loc[is_new, ["weekend", "first_weekend"]] = schedule.weekends(runs[is_new])
    is_opening = runs["weekend"] == runs["first_weekend"]

    rivals = _new_films(engine, announced, runs.loc[~is_opening, ["market", "weekend", "as_of"]])
    asked = pd.concat([films, rivals], ignore_index=True)
    found = engine.openings(asked, asked["as_of"], announced, question)
    openings = _of_first(found, len(films))
    rivals = found.rows.iloc[len(films) :]
    rivals = rivals[["market", "title", "weekend", *GENRE_FLAGS]].assign(
        as_of=rivals["signals_as_of"],
        expected=expected_openings(found.before_signals.iloc[len(films) :]),
    )

    signals = openings.signals
    counts = _later_counts(engine, films, announced)
    runs = runs.join(openings.rows[[*TRAITS, "genres", "rating"]]).assign(
        theaters=films["theaters"].where(is_opening, _count_for(runs, counts)),
        previews=signals.loc[signals["signal"] == PREVIEWS, "value"].astype(float),
    )
    runs = build_run_features(runs, history, rivals.dropna(subset="expected"))
    answered = [name for name in (*RANGE, "chance_above") if name in openings.rows]
    runs = runs.join(openings.rows[answered].where(is_opening, axis=0))
    versions = choose_vintages(runs, engine.run_vintages)

    parts = [
        _follow(
            engine.run_model(version) if version else RunForecaster(),
            rows.assign(run_version=version or None),
            question,
        )
        for version, rows in runs.groupby(versions.fillna(""))
    ]
    coming, weekends = (pd.concat(each).sort_index(kind="stable") for each in zip(*parts, strict=True))
    has_previews = coming["previews"].notna() & coming["step"].isna()
    stages = coming["step"].replace(_STAGES).fillna(has_previews.map({True: PREVIEWS, False: PRE_RELEASE}))
    coming = coming.assign(
        stage=stages,
        used=_used(coming, signals),
        model_version=openings.rows["model_version"].where(
            coming["step"].isna(), coming["run_version"].astype("str")
        ),
    )
    return Projection(openings, coming, weekends, openings.unused + _unused(coming, counts, films))


def _follow(
    model: RunForecaster, runs: pd.DataFrame, question: Question
) -> tuple[pd.DataFrame, pd.DataFrame]:
    coming = model.coming(runs, question)
    totals = model.totals(coming, Question(question.share)).set_axis(TOTALS, axis=1)
    answer = [name for name in (*RANGE, "chance_above") if name in coming]
    weeks = ((coming["through"] - coming["weekend"]) / WEEK).clip(0, MOST_WEEKS_AHEAD).astype(int)
    later = coming.loc[coming.index.repeat(weeks.where(coming["forecast"].notna(), 0))]
    later = later.assign(film=later.index, weeks_ahead=later.groupby(level=0).cumcount() + 1).reset_index(
        drop=True
    )
    rows = coming.assign(film=coming.index)
    if len(later):
        found = model.later(later, question)
        most = look_up(later["film"], totals["total_high"] - coming["in_hand"] - coming["low"])
        found["high"] = found["high"].clip(upper=np.fmax(most, found["forecast"]).where(most.notna()))
        last = found["forecast"].groupby(later["film"]).shift().fillna(later["forecast"])
        later = moved_on(
            later.assign(later_weekend=found["later_weekend"]), found["forecast"].clip(lower=1), last
        )
        rows = pd.concat([rows, later.assign(**found[[*answer, "theaters"]], theaters_known=False)])
    rows = rows.reset_index(drop=True)
    days = split_by_day(rows, model)
    took = days.pop("weekdays") + rows["forecast"]
    weekends = rows[["film", "weekend", "week", "theaters", "theaters_known", *answer]].assign(
        change=(rows["forecast"] / rows["last_gross"] - 1).round(4),
        to_date=(rows["last_to_date"] + took.groupby(rows["film"]).cumsum(skipna=False)).round(),
    )
    weekends = weekends.join(days).set_index("film").rename_axis(None)
    totals = totals.loc[weekends.index]
    reached = np.ceil(weekends["to_date"].to_numpy())
    return coming, weekends.assign(
        total=np.where(totals["total"] < reached, reached, totals["total"]),
        total_low=totals["total_low"].to_numpy(),
        total_high=np.where(totals["total_high"] < reached, reached, totals["total_high"]),
    )


def _new_films(engine: Engine, announced: pd.DataFrame, weekends: pd.DataFrame) -> pd.DataFrame:
    if weekends.empty:
        return announced.iloc[:0]
    return (
        engine.schedule.with_own(announced, weekends["weekend"])
        .merge(weekends.drop_duplicates())
        .drop(columns="weekend")
    )


def _of_first(found: OpeningForecasts, count: int) -> OpeningForecasts:
    signals = found.signals[found.signals.index < count]
    return OpeningForecasts(found.rows.iloc[:count], signals, found.before_signals.iloc[:count], found.unused)


def _later_counts(engine: Engine, films: pd.DataFrame, announced: pd.DataFrame) -> pd.DataFrame:
    """Under the films' labels: the `theaters` that a calendar gives for a `weekend` after the opening."""
    rows = pd.concat([engine.schedule.calendar, announced], ignore_index=True).dropna(
        subset=["release_id", "theaters"]
    )
    rows = rows[engine.schedule.is_after_opening(rows)]
    rows = rows[["release_id", "theaters"]].assign(weekend=engine.schedule.weekends(rows))
    listed = films[["release_id"]].reset_index(names="film").merge(rows)
    own = (
        films.reindex(columns=["counted_for", "later_theaters"])
        .set_axis(["weekend", "theaters"], axis=1)
        .dropna()
    )
    found = pd.concat([listed, own.reset_index(names="film")]).drop_duplicates(
        ["film", "weekend"], keep="last"
    )
    return found.set_index("film")


def _count_for(runs: pd.DataFrame, counts: pd.DataFrame) -> pd.Series:
    is_coming = counts["weekend"].to_numpy() == runs["weekend"].loc[counts.index].to_numpy()
    return counts.loc[is_coming, "theaters"].reindex(runs.index)


def _used(coming: pd.DataFrame, signals: pd.DataFrame) -> pd.Series:
    said = signals["driver"].groupby(level=0).agg(list)

    def in_words(label: int, run: dict) -> str | None:
        step, unit = run["step"], run["unit"]
        if not isinstance(step, str):
            return "; ".join(said.get(label, [])) or None
        if step == ESTIMATE:
            return f"The weekend's estimate of {say_amount(run['estimate'], unit)}"
        if step.startswith(("monday", "thursday")):
            parts = [f"Last weekend's {say_amount(run['last_gross'], unit)}"]
            parts += [f"Weekdays to {run['weekend'] - 2 * DAY:%A}"] * step.startswith("thursday")
            return "; ".join(parts + [f"{run['theaters']:,.0f} theaters"] * step.endswith("counted"))
        days = range(-6, 0) if step == "midweek" else range(int(run["weekend_days"] - run["days_left"]))
        parts = [f"Previews of {say_amount(run['previews'], unit)}"] * pd.notna(run["previews_share"])
        return "; ".join(
            parts
            + [
                f"{run['weekend'] + day * DAY:%A}'s {say_amount(run[day_column(day)], unit)}"
                for day in days
                if pd.notna(run[day_column(day)])
            ]
        )

    return pd.Series(
        [in_words(*each) for each in zip(coming.index, as_records(coming), strict=True)], coming.index, "str"
    )


def _unused(coming: pd.DataFrame, counts: pd.DataFrame, films: pd.DataFrame) -> list[str]:
    is_typed = films[["previews", "tracking"]].notna().any(axis=1) & films["is_asked_about"].eq(True)
    notes = [
        f"The previews and tracking of {title} are not used: they bear only on an opening."
        for title in coming.loc[is_typed & (coming["week"] > 1), "title"].unique()
    ]
    may_expand = (
        (films["scale"] == "wide")
        & (coming["last_theaters"] < coming["wide_theaters"])
        & ~coming["theaters_known"]
    )
    notes += [
        f"{title} is not yet wide, and no expansion is assumed. If it expands, give that weekend's theaters."
        for title in coming.loc[may_expand & films["is_asked_about"].eq(True), "title"].unique()
    ]
    has_days = coming["so_far"].notna() | coming["latest_day"].notna() & (coming["week"] == 1)
    lost = coming[has_days & ~coming["step"].isin(["friday", "saturday", "midweek", ESTIMATE])]
    for market, titles in lost.groupby("market")["title"]:
        notes.append(
            f"The days so far of {', '.join(titles.unique()[:5])} are not used: {market} has too few earlier daily "
            "charts to learn from."
        )
    runs = coming.loc[counts.index]
    far = runs[(counts["weekend"] > runs["weekend"]) & (counts["weekend"] <= runs["through"])]
    if len(far):
        notes.append(
            f"The theater counts of {', '.join(far['title'].unique()[:5])} are not used: a holdover's count is used "
            "only once the weekend before is in."
        )
    return notes
