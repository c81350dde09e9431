"""A file as people save it gives the clean file's result, or an error with the file, the line and the fix."""

import csv
import gzip
import io
from datetime import date

import openpyxl
import pandas as pd
import pytest

from marquee.errors import InputError
from marquee.sources.files.calendar import read_calendar, read_listed_calendar
from marquee.sources.files.markets import built_in_markets
from marquee.sources.files.overrides import read_overrides
from marquee.sources.files.pageviews import read_pageview_files
from tests.helpers import merged, read_whole, write

MARKETS = built_in_markets()
TITLES = ["1917", "300", "NA", "None", "Face/Off", "9/11", "Total", "Amélie, Again", "Die Brücke"]
READERS = {
    "boxoffice/US/list": (
        ["title", "release_date", "opening_gross", "theaters"],
        lambda title, n: [title, date(2020, 1, 17), 1000 + n, 5],
        lambda folder, _: merged(folder)[0].filter(["title", "release_date", "opening_gross"]),
    ),
    "calendar": (
        ["title", "release_date", "budget"],
        lambda title, n: [title, date(2020, 1, 17), 1000 + n],
        lambda _, path: read_calendar(path, MARKETS),
    ),
    "overrides": (
        ["title", "year", "article"],
        lambda title, n: [title, 2020, title],
        lambda folder, _: read_whole(read_overrides, folder, MARKETS),
    ),
    "pageviews/daily": (
        ["article", "language", "date", "views"],
        lambda title, n: [title, "en", date(2020, 1, 17), n],
        lambda folder, _: read_whole(read_pageview_files, folder)[0],
    ),
}


def text(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def workbook(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in [["My films"], [], *rows]:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


SAVINGS = {
    "semicolons.csv": lambda rows: text(rows, delimiter=";").encode(),
    "tabs.tsv": lambda rows: text(rows, delimiter="\t").encode(),
    "bom.CSV": lambda rows: text(rows, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "unicode.txt": lambda rows: text(rows, delimiter="\t").encode("utf-16"),
    "windows.csv": lambda rows: text(rows).encode("cp1252"),
    "mac.csv": lambda rows: text(rows, lineterminator="\r").encode(),
    "packed.csv.gz": lambda rows: gzip.compress(text(rows).encode()),
    "furnished.csv": lambda rows: text(
        [["Films, 2020"], [], *rows[:3], [""] * 3, rows[0], *rows[3:], [], ["Source: us"]]
    ).encode(),
    "headers.csv": lambda rows: text(
        [[f" {name.upper().replace('_', ' ')} " for name in rows[0]], *rows[1:]]
    ).encode(),
    "excel.xlsx": workbook,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", READERS)
def test_any_saving_gives_the_clean_result(tmp_path, name, saving):
    header, row, read = READERS[name]
    rows = [header, *(row(title, n) for n, title in enumerate(TITLES))]
    results = []
    for folder, suffix, content in [
        ("a", "csv", text(rows).encode()),
        ("b", saving.partition(".")[2], SAVINGS[saving](rows)),
    ]:
        path = write(tmp_path / folder, f"{name}.{suffix}", content)
        results.append(read(tmp_path / folder, path).drop(columns="source", errors="ignore"))
    assert sorted(results[0].get("title", results[0].get("article")).str.replace("_", " ")) == sorted(TITLES)
    pd.testing.assert_frame_equal(*results)


@pytest.mark.parametrize(
    ("market", "encoding", "title"),
    [
        ("CN", "gb18030", "流浪的灯笼"),
        ("JP", "cp932", "真夜中の灯台"),
        ("KR", "cp949", "밤의 등대"),
        ("DE", "cp1252", "Freunde fürs Leben"),
        ("GB", "cp1252", "Été à Noël"),
        ("DE", "cp1252", "Süße Träume – It’s"),
    ],
)
def test_a_markets_code_page_applies_in_its_folder_and_to_the_calendar(tmp_path, market, encoding, title):
    if market == "KR":
        write(tmp_path, "markets.csv", "market,language,currency\nKR,ko,KRW\n")
    text = f"title,release_date,opening_gross\n{title},2020-01-17,5000\n"
    for name in ("calendar.csv", f"boxoffice/{market}/list.csv"):
        write(tmp_path, name, text, encoding)
    assert read_whole(read_listed_calendar, tmp_path, MARKETS)["title"].tolist() == [title]
    for other in ("CN", "JP", "US"):
        write(tmp_path, f"boxoffice/{other}/utf8.csv", text)
    assert set(merged(tmp_path)[0]["title"]) == {title}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "title,release_date\nA,2020-01-17\nB,someday\nC,\n",
            r"line 3: release_date 'someday' is not a whole date.*\n  line 4: release_date is empty",
        ),
        ("title,release_date,theaters\nA,2020-01-17,-4\n", "line 2: theaters '-4' is not a number"),
        ("title,release_date,budget\nA,2020-01-17,$1,000\n", "line 2: it has 4 cells"),
        ("title,release_date,market\nA,2020-01-17,XX\n", "line 2: its market is unknown"),
        ("title,release_date\nA,03/04/2020\n", "line 2: 03/04/2020 is ambiguous"),
        ('title,release_date\n"A,2020-01-17\nB,2020-01-17\n', "line 2: .*quote"),
        ("title,when\nA,2020-01-17\n", "line 1: it has no release_date column"),
        ("", "It is empty"),
    ],
)
def test_a_bad_calendar_names_line_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"(?s)calendar\.csv.*{message}"):
        read_calendar(write(tmp_path, "calendar.csv", content), MARKETS)


def test_a_missing_count_is_not_a_zero_and_windows_keep_their_length(tmp_path):
    write(
        tmp_path,
        "pageviews/a.csv",
        "language,article,date,views\nen,A%27s film,2020-01-01,0\nen,A's_film,2020-01-02,\n",
    )
    write(
        tmp_path,
        "pageviews/b.csv",
        "language,article,first_day,last_day,views\nde,B,2020-01-01,2020-01-28,280\n",
    )
    counts = read_whole(read_pageview_files, tmp_path)[0]
    assert counts[["article", "days", "views"]].to_numpy().tolist() == [["A's_film", 1, 0], ["B", 28, 280]]


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("pageviews", 'Date,"A (film)",B\n2023-07-18,1,3\n2023-07-19,2,\n', "en"),
        ("de.wikipedia", 'Title,7/18/2023,7/19/2023\n"A (film)",1,2\nB,3,\n', "de"),
        ("langviews", "Language,Title,Badges,2023-07-18,2023-07-19\nja,A (film),,1,2\nja,B,,3,\n", "ja"),
    ],
)
def test_the_exports_of_wikimedias_tools(tmp_path, name, text, language):
    write(tmp_path, f"pageviews/{name}.csv", text)
    counts = read_whole(read_pageview_files, tmp_path)[0]
    found = list(zip(counts["article"], counts["date"].dt.day, counts["views"], strict=True))
    assert found == [("A_(film)", 18, 1), ("A_(film)", 19, 2), ("B", 18, 3)]
    assert set(counts["language"]) == {language}
