"""The report: one HTML file that holds its data, styles and scripts, and so opens offline."""

from collections.abc import Sequence
from datetime import date
from importlib import metadata
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import pandas as pd

from marquee.forecasting.engine import Engine
from marquee.forecasting.shortfalls import find_shortfalls
from marquee.report import words
from marquee.report.charts import renderer
from marquee.report.charts.figure import PALETTE, PackedFigures
from marquee.report.sections import calendar, data, film, scorecard, studies, track_record, weekend
from marquee.report.sections.known import old_charts, releases_by
from marquee.report.sections.outlook import FILM, coming_weekends, outlook
from marquee.storage.atomic import replacing
from marquee.storage.home import GENERATED_NOTE, Settings
from marquee.storage.store import Store
from marquee.tables import all_tables


def write_report(settings: Settings, day: date, path: Path, outdated_tables: Sequence[str] = ()) -> int:
    """Write the page as it would have stood on the day, and return the number of films on its calendar."""
    contents = _contents(Store(settings.home), day, settings.home_is_generated, outdated_tables)
    page = _render(contents | {"chart_library": _chart_library(settings.cache)})
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")
    return sum(len(each.films) for each in contents["calendars"].values())


def _contents(store: Store, day: date, generated: bool, outdated_tables: Sequence[str]) -> dict[str, Any]:
    engine = Engine(store)
    markets, history = engine.markets, engine.history
    known, tens = releases_by(history.releases, day, markets), weekend.top_tens(engine, day)
    made = outlook(engine, day, pd.concat([tens.coming[FILM], tens.last[FILM]]))
    listed = calendar.calendar_rows(made.films) if made else None
    weekends = weekend.market_weekends(tens, made.films if made else None)
    return {
        "today": day,
        "generated": generated and GENERATED_NOTE,
        "stale": find_shortfalls(store, day, outdated_tables)["reason"].unique().tolist(),
        "old_charts": old_charts(history, day, [*weekends, *(made.films["market"] if made else [])]),
        "markets": dict(zip(markets["market"], markets["name"].fillna(markets["market"]), strict=True)),
        "wide_from": dict(zip(markets["market"], markets["wide_theaters"], strict=True)),
        "weekends": weekends,
        "calendars": {}
        if listed is None
        else calendar.market_calendars(listed, coming_weekends(engine, day)),
        "exported": [] if listed is None else calendar.exported_cells(listed, generated),
        "pages": film.film_pages(made, history, day) if made else [],
        "last_release": known["release_date"].max(),
        "track_records": track_record.market_track_records(store, history, day),
        "scorecard": scorecard.scorecard(store, markets, day),
        "studies": studies.all_studies(store, known),
        "data": data.data_notes(store, known, markets, day),
    }


def _render(contents: dict[str, Any]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.filters |= words.FILTERS
    templates.tests["known"] = pd.notna
    templates.globals |= {"figures": PackedFigures(), "tables": all_tables(), "palette": PALETTE}
    return templates.get_template("page.html").render(contents)


def _chart_library(cache: Path) -> str:
    """Vega, Vega-Lite and their loader as one script. Bundling takes seconds, so the home keeps it."""
    version = ".".join(alt.VEGALITE_VERSION.split(".")[:2])
    cached = cache / f"vega-lite-{version}-{metadata.version('vl-convert-python')}.js"
    if not cached.exists():
        bundle = renderer.chart_library(version)
        with replacing(cached) as draft:
            draft.write_text(bundle, encoding="utf-8")
    return cached.read_text(encoding="utf-8")
