"""Copies of the demo's home to change, and the page read back."""

import json
import shutil
from datetime import date

from lxml import html

from marquee.storage.store import Store, split
from tests.conftest import DEMO_DAY

DAY = date.fromisoformat(DEMO_DAY)


def copy_of(demo_home, target):
    shutil.copytree(demo_home, target, ignore=shutil.ignore_patterns("dagster", "data", "report.html"))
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
    (script,) = part.xpath(f".//*[@data-design='{design}']/script")
    return json.loads(script.text)["datasets"]["rows"]
