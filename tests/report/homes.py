"""Copies of the demo's home to change, and the page read back."""

import base64
import gzip
import json
import shutil
from datetime import date, timedelta

import pandas as pd
from lxml import html

from marquee.features.history import History
from marquee.features.targets import opening_outcomes
from marquee.forecasting.engine import Engine
from marquee.forecasting.ledger import days_charts, days_entries, score_ledger
from marquee.forecasting.run_scores import score_runs
from marquee.forecasting.shortfalls import find_shortfalls
from marquee.report.page import write_report
from marquee.storage.home import Settings
from marquee.storage.store import Store, split
from marquee.tables.catalog import CALENDAR
from marquee.tables.forecasts import FORECASTS, RUN_SCORECARD, SCORECARD, WEEKEND_FORECASTS
from marquee.tables.live import SERVICE_STATUS
from tests.conftest import DEMO_DAY

DAY = date.fromisoformat(DEMO_DAY)
SERVICE_DOWN = "The Pageviews API did not answer."


def copy_of(demo_home, target):
    shutil.copytree(
        demo_home, target, ignore=shutil.ignore_patterns("dagster", "data", "derived", "report.html")
    )
    return target


def rewrite(home, table, change):
    store = Store(home)
    rows = table.conform(change(store.read(table)))
    for partition, part in split(table, rows, list(store.stamps(table))).items():
        store.write(table, part, partition)


def parsed(path):
    return html.fromstring(path.read_bytes(), parser=html.HTMLParser(huge_tree=True))


def exported(page):
    header, *rows = json.loads(page.get_element_by_id("exported").text)
    return [dict(zip(header, row, strict=True)) for row in rows]


def chart_rows(part, design):
    (filling,) = part.xpath(f".//*[@data-design='{design}']/@data-filling")
    (packed,) = part.xpath("//*[@id='figures']/text()")
    return json.loads(gzip.decompress(base64.b64decode(packed)))["fillings"][int(filling)]["datasets"]["rows"]


def cells(part, label):
    """The text of a table's rows."""
    rows = part.xpath(".//*[@aria-label=$label]//tbody/tr", label=label)
    return [[" ".join(cell.text_content().split()) for cell in row] for row in rows]


def written(home, day=DAY):
    write_report(Settings.load(home=home), day, home / "report.html")
    return parsed(home / "report.html")


def with_live_history(home):
    """As if last week's page had been written on its day, and a service had failed today."""
    store = Store(home)
    engine, day = Engine(store), DAY - timedelta(days=7)
    for table, page in [(FORECASTS, days_entries), (WEEKEND_FORECASTS, days_charts)]:
        store.write(table, page(engine, day, find_shortfalls(store, day)).assign(replay=False), (str(day),))
    history, ledger = History.read(store), store.read(FORECASTS)
    outcomes = opening_outcomes(history.releases, history.grosses, history.markets)
    store.write(SCORECARD, score_ledger(ledger, outcomes, store.read(CALENDAR), history.markets))
    store.write(RUN_SCORECARD, score_runs(store.read(WEEKEND_FORECASTS), ledger, history))
    failed = {"service": ["pageviews"], "asked_on": pd.Timestamp(DAY), "ok": False, "problem": SERVICE_DOWN}
    store.write(SERVICE_STATUS, SERVICE_STATUS.pad(pd.DataFrame(failed)))
    return home
