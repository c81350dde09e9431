"""The fictional world written as an input folder, each market in another of the real formats."""

import gzip
import json
import zipfile
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from marquee.demo.archives import write_archives
from marquee.demo.dumps import write_dumps
from marquee.demo.runs import days_of, weekends_of
from marquee.demo.studies import write_study_inputs
from marquee.demo.world import GENRES, World, make_world
from marquee.frames import DAY
from marquee.storage.home import GENERATED_MARKER, GENERATED_NOTE

_DAYS_CHARTED, _FILMS_WITH_SIGNALS = 800, 110


def write_demo(data: Path, today: date, seed: int = 7) -> None:
    data.mkdir(parents=True, exist_ok=True)
    (data / GENERATED_MARKER).write_text(GENERATED_NOTE + "\n", encoding="utf-8")
    world = make_world(today, seed)
    write_market_inputs(data, world)
    write_archives(data, _weekends(world, "US"), world.films)
    _write_flaws(data, world)
    _write_pack(data / "pageviews" / "wikipredict_data_pack.zip", world)
    _write_professionals(data / "benchmarks" / "professional_forecasts.csv", world, seed)
    _write_signals(data / "signals" / "signals.csv", world, seed)
    _write_days(data / "boxoffice" / "US" / "mojo_daily.csv.gz", world)
    write_dumps(data, world.views[world.views["date"] >= world.today - 2 * DAY])
    write_study_inputs(data, seed)


def write_market_inputs(data: Path, world: World) -> None:
    """What the forecaster needs: charts, articles, films, pageviews, Oscars and a calendar."""
    _write_charts(data / "boxoffice", world)
    articles = world.releases.drop_duplicates(["language", "article"])
    _write(
        data / "articles" / "films.csv",
        articles[["language", "article"]].assign(
            year=articles["friday"].dt.year, imdb_id="tt" + articles["id"].astype("str")
        ),
    )
    _write(data / "pageviews" / "daily.csv.gz", world.views)
    _write_tmdb(data / "tmdb" / "details.jsonl.gz", world.films)
    winners = world.films.loc[world.films.groupby(world.films["friday"].dt.year)["appeal"].idxmax()].iloc[:-1]
    oscars = {
        "Year": winners["friday"].dt.year,
        "Class": "Acting",
        "Nominees": winners["cast"].str[0],
        "Winner": True,
    }
    _write(data / "awards" / "oscars.csv", pd.DataFrame(oscars), sep="\t")
    coming = world.releases[world.releases["release_date"] > world.today - 21 * DAY]
    booked = coming["theaters"].where(coming["release_date"] <= world.today + 6 * DAY).astype("Int64")
    _write(
        data / "calendar.csv",
        coming[["title", "release_date", "market", "distributor"]].assign(theaters=booked),
    )


def _write_flaws(data: Path, world: World) -> None:
    """A row to reject, a figure to disagree with and an override, as any real folder has."""
    first, second = world.releases[world.releases["market"] == "US"].head(2).itertuples()
    figures = {
        "title": [first.title, second.title],
        "release_date": [first.release_date, second.release_date],
    }
    estimates = pd.DataFrame(figures | {"opening": [first.gross * 11 // 10, "awaited"], "estimated": True})
    _write(data / "boxoffice" / "US" / "estimates.csv", estimates)
    _write(
        data / "overrides.csv",
        pd.DataFrame([{"market": "US", "title": first.title, "article": first.article}]),
    )


def _write_charts(folder: Path, world: World) -> None:
    opened = world.releases[world.releases["release_date"] + 4 * DAY <= world.today]
    us, de, jp, cn = (opened[opened["market"] == code] for code in ("US", "DE", "JP", "CN"))
    rows = _weekends(world, "US")
    revival = rows.head(1).assign(title=rows["title"].iloc[0] + " (Re-release)", gross=90_000, total=90_000)
    rows = pd.concat([rows, revival.assign(date=revival["date"] + 700 * DAY)])
    numbers = {
        "Date": rows["date"],
        "Rank": rows["rank"],
        "Release": rows["title"],
        "Gross": rows["gross"],
        "Theaters": rows["theaters"],
        "Total Gross": rows["total"],
        "Weeks": rows["week"],
    }
    _write(folder / "US" / "numbers_weekends.csv.gz", pd.DataFrame(numbers))
    yearly = {
        "year": us["release_date"].dt.year,
        "Release": us["title"],
        "Distributor": us["distributor"],
        "Gross": (us["gross"] * 3).map("${:,}".format),
        "Opening": us["gross"].map("${:,}".format),
        "Open Th": us["theaters"],
        "Open": us["release_date"].dt.strftime("%b %d"),
        "link": "/release/rl" + us["id"].astype("str") + "/",
    }
    _write(folder / "US" / "mojo_yearly.csv", pd.DataFrame(yearly))
    for code in ("GB", "AU"):
        rows = _weekends(world, code)
        names = {
            "title": "film",
            "gross": "weekend_gross",
            "week": "weeks_on_release",
            "theaters": "number_of_cinemas",
            "total": "total_gross_to_date",
        }
        chart = rows[["rank", *names, "distributor"]].rename(columns=names)
        _write(
            folder / code / "weekends.csv",
            chart.assign(weekend_sunday=rows["date"] + (2 + (code == "AU")) * DAY),
        )
    names = {
        "release_date": "premiere_date",
        "title": "title",
        "distributor": "studio",
        "theaters": "copies",
        "gross": "visitors_premiere_weekend",
    }
    experts = (np.exp(16.3 + de["size"]) * 0.008).round().astype(int)
    _write(
        folder / "DE" / "openings.csv",
        de[list(names)].rename(columns=names).assign(experts_forecast=experts),
        sep=";",
        date_format="%d.%m.%y",
    )
    names = {
        "title": "作品名",
        "release_date": "公開日",
        "distributor": "配給",
        "theaters": "館数",
        "gross": "初週末興行収入",
    }
    _write(folder / "JP" / "openings.csv", jp[list(names)].rename(columns=names), date_format="%Y年%m月%d日")
    names = {"title": "片名", "release_date": "上映日期", "theaters": "影院数", "gross": "首周末票房"}
    _write(folder / "CN" / "openings.csv", cn[list(names)].rename(columns=names))
    early = world.early_chinese_films
    totals = {
        "title": early["zh"] + "传",
        "year": early["friday"].dt.year,
        "release_date": early["friday"],
        "total_gross": np.exp(16 + 2 * early["appeal"]).round(-4).clip(lower=10_000).astype(int),
        "director": early["director"],
        "cast": early["cast"].str.join("|"),
        "genres": ["|".join(GENRES[genre] for genre in genres) for genres in early["genres"]],
        "domestic": "yes",
    }
    _write(folder / "CN" / "films.csv", pd.DataFrame(totals))


def _weekends(world: World, market: str) -> pd.DataFrame:
    rows = weekends_of(world.releases[world.releases["market"] == market])
    return rows[rows["date"] + (3 + (market == "AU")) * DAY <= world.today]


def _write_days(path: Path, world: World) -> None:
    days = days_of(weekends_of(world.releases.query("market == 'US'")))
    days = days[days["date"].between(world.today - _DAYS_CHARTED * DAY, world.today - DAY)]
    names = {
        "date": "date",
        "title": "Release",
        "gross": "Daily",
        "theaters": "Theaters",
        "total": "To Date",
        "day": "Days",
    }
    _write(path, days[list(names)].rename(columns=names))


def _write_tmdb(path: Path, films: pd.DataFrame) -> None:
    replies = [
        {
            "id": film.id,
            "imdb_id": f"tt{film.id}",
            "title": film.en,
            "release_date": f"{film.friday:%Y-%m-%d}",
            "runtime": film.runtime,
            "budget": film.budget,
            "original_language": "en",
            "genres": [{"name": genre} for genre in film.genres],
            "belongs_to_collection": film.series and {"name": film.series},
            "credits": {
                "cast": [{"name": name, "order": order} for order, name in enumerate(film.cast)],
                "crew": [{"name": film.director, "job": "Director"}],
            },
            "release_dates": {
                "results": [{"iso_3166_1": "US", "release_dates": [{"certification": film.rating}]}]
            },
        }
        for film in films.itertuples()
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, replies)).encode(), mtime=0))


def _write_pack(path: Path, world: World) -> None:
    films = world.releases[world.releases["market"] == "US"].head(120).reset_index(drop=True)
    names = {
        "title": "Title",
        "article": "WP_page_title",
        "gross": "First_weekend_revenue_USD",
        "theaters": "Number_of theaters",
        "release_date": "Date_of_release",
    }
    views = world.views[world.views["language"] == "en"].groupby("article")
    folder = "wikipredict_data_pack/sample_of_312"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as pack:
        pack.writestr(
            f"{folder}/sample_of_312",
            films[list(names)]
            .rename(columns=names)
            .to_csv(sep="\t", index_label="ID", date_format="%m/%d/%Y"),
        )
        for film in films.itertuples():
            days = views.get_group(film.article)
            series = pd.DataFrame(
                {
                    "Day_(movie_time)": (days["date"] - film.release_date).dt.days,
                    "Views": days["views"].cumsum(),
                }
            )
            pack.writestr(f"{folder}/wikipedia_predictors/{film.Index}", series.to_csv(sep="\t", index=False))


def _write_professionals(path: Path, world: World, seed: int) -> None:
    films = world.releases.query("market == 'US' and theaters >= 600 and release_date < @world.today").tail(
        60
    )
    guesses = (films["gross"] * np.random.default_rng(seed).lognormal(0, 0.3, len(films))).round(-5)
    _write(
        path,
        pd.DataFrame(
            {
                "forecaster": "Demo Pundit",
                "title": films["title"],
                "weekend_friday": films["release_date"],
                "forecast_usd": guesses,
            }
        ),
    )


def _write_signals(path: Path, world: World, seed: int) -> None:
    """Previews, tracking, and a signal that Marquee has to learn."""
    films = world.releases.query("market == 'US' and theaters >= 600")
    films = films[films["release_date"] < world.today + 14 * DAY]
    films, random = films.tail(_FILMS_WITH_SIGNALS), np.random.default_rng(seed)
    signals = [
        pd.DataFrame(
            {
                "title": films["title"],
                "date": films["release_date"] - days_before * DAY,
                "signal": signal,
                "value": (share * films["gross"] * random.lognormal(0, noise, len(films)))
                .round(-2)
                .clip(lower=1000),
            }
        ).tail(count)
        for signal, days_before, share, noise, count in [
            ("previews", 0, 1 / 9, 0.15, len(films)),
            ("tracking", 6, 1, 0.25, 6),
            ("trailer_views", 20, 0.5, 0.4, len(films)),
        ]
    ]
    _write(path, pd.concat(signals).query("date <= @world.today"))


def _write(path: Path, rows: pd.DataFrame, sep: str = ",", date_format: str | None = None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    packed = {"method": "gzip", "compresslevel": 1, "mtime": 0} if path.suffix == ".gz" else None
    rows.to_csv(path, index=False, sep=sep, date_format=date_format, compression=packed)
