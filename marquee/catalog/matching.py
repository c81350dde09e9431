"""Releases matched to Wikipedia articles and film records: overrides, then ids, then titles."""

import csv
import io

import pandas as pd

from marquee.catalog.evidence import CREDITS, share_distributor
from marquee.catalog.titles import in_years, match_titles
from marquee.frames import look_up, rule_of
from marquee.sources.files.markets import with_language
from marquee.sources.files.overrides import NO_MATCH
from marquee.sources.titles import title_keys
from marquee.tables.catalog import UNMATCHED

_SHORTEST_FEATURE, _SHORTEST_RELEASE = 35, 70
_OWN_YEAR_SLACK, _LISTED_YEAR_SLACK = 0.55, 1.6
"""An article's own "(2010 film)" is the year of its first showing. A list's year may be off by one."""
_TRUST = {"override": 0, "exact": 1, "fuzzy": 2, "id": 3}


def match_articles(to_match: pd.DataFrame, articles: pd.DataFrame, one_each: bool = False) -> pd.DataFrame:
    """`article, match, candidates` for rows of `title, year, language` and perhaps `imdb_id, release_date, market`."""
    to_match = _asked(to_match)
    own_years = articles["article"].str.extract(r"\((\d{4})[^)]*\)$", expand=False).astype(float)
    times = own_years.fillna(articles["year"]) + 0.5
    slack = own_years.notna().map({True: _OWN_YEAR_SLACK, False: _LISTED_YEAR_SLACK})
    if "premiere" in articles:  # that of the record with its IMDb id
        is_dated = (in_years(articles["premiere"], times) - times).abs() <= 1.5
        is_dated &= articles["premiere"].notna() & own_years.isna()
        times, slack = times.mask(is_dated, in_years(articles["premiere"], times)), slack.mask(is_dated, 0)
    names = _names(articles.assign(id=articles["article"], time=times, slack=slack), "article", "known_as")
    found = [
        _by_id(
            rows,
            articles[articles["language"] == language],
            "article",
            match_titles(rows, names[names["language"] == language], one_each),
        )
        for language, rows in to_match.groupby("language")
    ]
    empty = pd.DataFrame(columns=["id", "match", "candidates"], dtype="str")
    return pd.concat([empty, *found]).reindex(to_match.index).rename(columns={"id": "article"})


def match_films(to_match: pd.DataFrame, films: pd.DataFrame, one_each: bool = False) -> pd.DataFrame:
    to_match = _asked(to_match)
    long = films[~(films["runtime"] < _SHORTEST_FEATURE)]  # shorts share many a feature's title
    long = long.assign(
        id=long["film_id"],
        time=in_years(long["premiere"], long["year"]),
        slack=long["premiere"].isna() * _LISTED_YEAR_SLACK,
        is_extra=long["genres"].str.contains("Documentary", case=False)
        | (long["runtime"] < _SHORTEST_RELEASE),
    )
    names = _names(long, "title", "original_title")
    by_title = match_titles(to_match, names.assign(is_original=names["is_other"]), one_each)
    return _by_id(to_match, films, "film_id", by_title).rename(columns={"id": "film_id"})


def match_releases(
    releases: pd.DataFrame,
    markets: pd.DataFrame,
    articles: pd.DataFrame,
    films: pd.DataFrame,
    overrides: pd.DataFrame,
) -> pd.DataFrame:
    """The releases with `article, film_id`, how each was found, and `candidates`. Given ids are kept.

    Releases that have opened are different films. A calendar may list one film twice.
    """
    to_match, one_each = with_language(releases, markets), "opening_theaters" in releases
    widest = to_match.filter(["theaters", "opening_theaters", "wide_theaters"]).max(axis=1)
    to_match["is_wide"] = widest >= rule_of(to_match["market"], markets, "wide_theaters")
    if "year" not in to_match:
        to_match["year"] = to_match["release_date"].dt.year
    given = to_match.reindex(columns=["article", "film_id"]).astype("str")
    given["film_id"] = given["film_id"].where(given["film_id"].isin(films["film_id"]))
    ruled = _overridden(to_match, overrides)
    named = given.fillna(ruled)
    article_ids = articles.dropna(subset="imdb_id").drop_duplicates("article").set_index("article")["imdb_id"]
    film_ids = films.set_index("film_id")["imdb_id"]
    to_match["imdb_id"] = (
        to_match["imdb_id"]
        .fillna(look_up(named["film_id"], film_ids))
        .fillna(look_up(named["article"], article_ids))
    )

    records = films.dropna(subset="imdb_id").drop_duplicates("imdb_id").set_index("imdb_id")
    facts = ("premiere", "companies", "director", "cast", "genres")
    described = articles.assign(**{name: look_up(articles["imdb_id"], records[name]) for name in facts})
    article, film = match_articles(to_match, described, one_each), match_films(to_match, films, one_each)
    # A record that matches only in part, or by its original title, gives way to an article of the very title.
    own_title = title_keys(look_up(film["film_id"], films.set_index("film_id")["title"])) == title_keys(
        to_match["title"]
    )
    their_id = look_up(article["article"], article_ids)
    gives_way = (
        (article["match"] == "exact") & ~own_title & film["match"].isin(["exact", "fuzzy"]) & their_id.notna()
    )
    gives_way &= look_up(film["film_id"], film_ids).fillna(their_id) != their_id
    film.loc[gives_way, ["film_id", "match"]] = [None, "none"]
    # Either match may carry the IMDb id that finds the other. A film's premiere dates it better than a list's year.
    open_to_film = (
        article["article"].isna()
        | (film["match"] != "fuzzy") & look_up(article["article"], article_ids).notna()
    )
    from_film = to_match.assign(imdb_id=look_up(film["film_id"], film_ids).where(open_to_film))
    for language, rows in from_film.groupby("language"):
        article.loc[rows.index] = _by_id(
            rows,
            articles[articles["language"] == language],
            "article",
            article.loc[rows.index].rename(columns={"article": "id"}),
        ).to_numpy()
    from_article = to_match.assign(
        imdb_id=look_up(article["article"], article_ids).where(film["match"] != "exact")
    )
    film = _by_id(from_article, films, "film_id", film.rename(columns={"film_id": "id"})).rename(
        columns={"id": "film_id"}
    )

    matched = releases.assign(
        by_title=to_match["imdb_id"].isna() & named.isna().all(axis=1),
        candidates=article["candidates"].where(named["article"].isna()),
    )
    for name, found, how in [("article", article, "article_match"), ("film_id", film, "film_match")]:
        matched[name] = named[name].fillna(found[name]).replace(NO_MATCH, None)
        matched[how] = found["match"].mask(ruled[name].notna(), "override").mask(given[name].notna(), "id")
        if one_each:
            lost = _taken_by_another(matched.assign(is_wide=to_match["is_wide"]), name, how)
            matched[name], matched[how] = matched[name].mask(lost), matched[how].mask(lost, "none")
    return matched


def _taken_by_another(matched: pd.DataFrame, name: str, how: str) -> pd.Series:
    """Releases in one market share an article or a record only if they are one film."""
    shared = matched[matched[name].notna() & matched.duplicated(["market", name], keep=False)]
    ranked = shared.assign(
        trust=shared[how].map(_TRUST).mask(shared["imdb_id"].notna(), 0), is_narrow=~shared["is_wide"]
    )
    ranked = ranked.sort_values(["trust", "is_narrow"], kind="stable")
    holder = ranked.groupby(["market", name])[["title", "distributor"]].transform("first", skipna=False)
    is_one_film = (share_distributor(ranked["distributor"], holder["distributor"]) > 0) & (
        title_keys(ranked["title"]) == title_keys(holder["title"])
    )
    lost = ranked.duplicated(["market", name]) & (ranked["trust"] > 0) & ~is_one_film
    return lost.reindex(matched.index, fill_value=False)


def list_unmatched(matches: pd.DataFrame) -> pd.DataFrame:
    rows = matches[matches["article_match"].isin(["doubtful", "none"])]
    guesses = rows["candidates"].str.replace(r"\|.*", "", regex=True).fillna("ARTICLE")
    lines = [
        _csv_line(*cells) for cells in zip(rows["market"], rows["title"], rows["year"], guesses, strict=True)
    ]
    return UNMATCHED.conform(rows.assign(reason=rows["article_match"], override=lines)).sort_values(
        ["market", "opening_gross"], ascending=False, kind="stable"
    )


def _asked(to_match: pd.DataFrame) -> pd.DataFrame:
    optional = to_match.reindex(columns=["release_date", "imdb_id", "market"]).astype(
        {"release_date": "datetime64[us]", "imdb_id": "str"}
    )
    time = in_years(optional["release_date"], to_match["year"])
    return (
        to_match.reindex(columns=["title", "language", *CREDITS, "genres"])
        .astype("str")
        .assign(
            is_wide=to_match.get("is_wide", False),
            time=time,
            imdb_id=optional["imdb_id"],
            market=optional["market"].astype("str").fillna(""),
        )
    )


def _names(candidates: pd.DataFrame, name: str, others: str) -> pd.DataFrame:
    identities = candidates.filter(
        ["id", "time", "slack", "language", "is_extra", "companies", "director", "cast", "genres"]
    )
    also = (
        candidates.loc[candidates[others].notna() & (candidates[others] != candidates[name]), others]
        .str.split("|")
        .explode()
    )
    names = [
        candidates[name].to_frame("name").assign(is_other=False),
        also.astype("str").to_frame("name").assign(is_other=True),
    ]
    return identities.join(pd.concat(names), how="inner").reset_index(drop=True)


def _by_id(
    to_match: pd.DataFrame, candidates: pd.DataFrame, column: str, by_title: pd.DataFrame
) -> pd.DataFrame:
    """An IMDb id overrules the title, unless the title's match has that id too."""
    known = candidates.dropna(subset="imdb_id")
    ids = look_up(to_match["imdb_id"], known.drop_duplicates("imdb_id").set_index("imdb_id")[column]).astype(
        "str"
    )
    theirs = look_up(by_title["id"], known.drop_duplicates(column).set_index(column)["imdb_id"]).astype("str")
    overruled = (theirs != to_match["imdb_id"]) & (ids.notna() | theirs.notna() & to_match["imdb_id"].notna())
    return pd.DataFrame(
        {
            "id": by_title["id"].mask(overruled, ids),
            "match": by_title["match"].mask(overruled, "none").mask(overruled & ids.notna(), "id"),
            "candidates": by_title["candidates"].mask(overruled),
        }
    )


def _overridden(to_match: pd.DataFrame, overrides: pd.DataFrame) -> pd.DataFrame:
    """Each release's override. A line that names the market or year beats one that does not; then the later line."""
    if overrides.empty:
        return pd.DataFrame(index=to_match.index, columns=["article", "film_id"], dtype="str")
    asked = (
        to_match[["market", "year"]]
        .assign(key=title_keys(to_match["title"]))
        .rename_axis("row")
        .reset_index()
    )
    lines = overrides.assign(
        key=title_keys(overrides["title"]),
        detail=overrides[["market", "year"]].count(axis=1),
        line=range(len(overrides)),
    )
    pairs = asked.merge(lines, on="key", suffixes=("", "_ruled"), validate="many_to_many")
    for name in ("market", "year"):
        pairs = pairs[pairs[f"{name}_ruled"].isna() | (pairs[f"{name}_ruled"] == pairs[name])]
    return (
        pairs.sort_values(["detail", "line"])
        .groupby("row")[["article", "film_id"]]
        .last()
        .reindex(to_match.index)
    )


def _csv_line(*cells: object) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(cells)
    return line.getvalue()
