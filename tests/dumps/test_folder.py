import gzip
import shutil
from datetime import date

import pandas as pd
import pytest

from marquee.demo.dumps import write_day, write_dumps
from marquee.errors import MarqueeError
from marquee.sources.dumps import folder as module
from marquee.sources.dumps.folder import read_dumps
from marquee.sources.dumps.names import COMPLETE, HOURLY, PAGECOUNTS
from marquee.sources.dumps.workers import Workers
from marquee.tables.dumps import DUMP_FILES, DUMP_PAGEVIEWS
from tests.dumps.frames import rows, views, wanted
from tests.helpers import read_whole

DAY = date(2016, 1, 31)


@pytest.fixture
def read(settings):
    def read(titles):
        found, files = read_whole(read_dumps, settings.data, settings.cache, titles, Workers())
        assert DUMP_PAGEVIEWS.violations(found) == DUMP_FILES.violations(files) == []
        return rows(found), files

    return read


@pytest.fixture
def opened(monkeypatch):
    """The names of the files that have been read."""
    names, scan_file = [], module.scan_file

    def noting(path, *arguments, **options):
        names.append(path.name)
        return scan_file(path, *arguments, **options)

    monkeypatch.setattr(module, "scan_file", noting)
    return names


def test_no_dumps_give_empty_tables(read):
    found, files = read(wanted("Up"))
    assert found == [] and files.empty


def test_no_articles_give_no_views(read, folder):
    write_day(folder, COMPLETE, DAY, views(Up=5))
    found, files = read(wanted())
    assert found == [] and files["status"].tolist() == ["counted"]


def test_each_set_keeps_its_own_count_of_a_day(read, folder):
    for kind, count in [(PAGECOUNTS, 100), (HOURLY, 200), (COMPLETE, 300)]:
        write_day(folder, kind, DAY, views(Up=count, Not_a_film=9))
    write_day(folder, COMPLETE, date(2015, 4, 30), views(Up=400))
    assert read(wanted("Up"))[0] == [
        ("Up", "2016-01-31", "complete", 300),
        ("Up", "2015-04-30", "complete-legacy", 400),
        ("Up", "2016-01-31", "hourly", 200),
        ("Up", "2016-01-31", "pagecounts-raw", 100),
    ]


def test_an_hourly_file_is_named_for_the_end_of_its_hour(read, folder):
    names = [f"20160131-{hour:02}0001" for hour in range(24)] + ["20160201-000000"]
    for number, name in enumerate(names):
        (folder / f"pagecounts-{name}.gz").write_bytes(gzip.compress(f"en Up {number or 5000} 0\n".encode()))
    found, files = read(wanted("Up"))
    assert found == [("Up", "2016-01-31", "pagecounts-raw", sum(range(25)))]
    assert files.iloc[0][["date", "hour", "status"]].tolist() == [
        pd.Timestamp("2016-01-30"),
        23,
        "partial day",
    ]


def test_a_copy_neither_counts_twice_nor_fills_a_missing_hour(read, folder):
    write_day(folder, HOURLY, DAY, views(Up=48))
    first, second, *_ = sorted(folder.rglob("*.gz"))
    shutil.copy(first, folder / f"{first.stem} (1).gz")
    found, files = read(wanted("Up"))
    assert found == [("Up", "2016-01-31", "hourly", 48)]
    assert files["status"].value_counts().to_dict() == {"counted": 24, "duplicate": 1}
    second.unlink()
    found, files = read(wanted("Up"))
    assert found == []
    assert files["status"].value_counts().to_dict() == {"partial day": 23, "duplicate": 1}


def test_former_titles_are_added_unless_another_film_has_a_claim(read, folder):
    write_day(folder, COMPLETE, DAY, views(A=1, B=2, Old_A=10, Shared=100))
    former = [("A", "Old_A"), ("A", "Old_A"), ("A", "B"), ("A", "Shared"), ("B", "Shared")]
    assert [(row[0], row[3]) for row in read(wanted("A", "B", former=former))[0]] == [("A", 11), ("B", 2)]


def test_absence_is_zero_only_once_the_article_is_known_to_exist(read, folder):
    for day, counts in [(1, views(A=1)), (2, views(A=1, B=5)), (3, views(A=1)), (4, views(Other=1))]:
        write_day(folder, COMPLETE, date(2016, 1, day), counts)
    found = [(day, count) for article, day, _, count in read(wanted("A", "B"))[0] if article == "B"]
    assert found == [("2016-01-02", 5), ("2016-01-03", 0)]


def test_a_file_is_read_again_only_if_it_changed_or_more_is_wanted(read, folder, opened):
    write_day(folder, COMPLETE, DAY, views(A=1, B=2, C=3))
    both = read(wanted("A", "B"))[0]
    assert read(wanted("A", "B"))[0] == both
    assert read(wanted("B"))[0] == both[1:]
    assert len(opened) == 1
    assert len(read(wanted("A", "B", "C"))[0]) == 3
    write_day(folder, COMPLETE, DAY, views(A=70))
    assert read(wanted("A"))[0] == [("A", "2016-01-31", "complete", 70)]
    assert len(opened) == 3


@pytest.mark.parametrize("part", ["scans", "titles"])
def test_a_damaged_cache_is_made_again(read, folder, settings, part):
    write_day(folder, COMPLETE, DAY, views(Up=5))
    before = read(wanted("Up"))[0]
    next((settings.cache / "dumps" / part).iterdir()).write_bytes(b"damaged")
    assert read(wanted("Up"))[0] == before != []


def test_a_truncated_file_is_refused_and_the_others_are_kept(read, folder, opened):
    write_day(folder, HOURLY, DAY, views(Up=48))
    path = sorted(folder.rglob("*.gz"))[0]
    whole = path.read_bytes()
    path.write_bytes(whole[:-9])
    with pytest.raises(MarqueeError, match=f"{path.name}: it is damaged or cut short"):
        read(wanted("Up"))
    path.write_bytes(whole)
    assert read(wanted("Up"))[0] == [("Up", "2016-01-31", "hourly", 48)]
    assert opened[24:] == [path.name]


def test_malformed_lines_and_stray_files_are_reported(read, folder, monkeypatch):
    warnings = []
    monkeypatch.setattr(module.log, "warning", lambda text, *values: warnings.append(text % values))
    (folder / "pageviews-20160131-user").write_text("en.wikipedia Up 1 desktop 3 A3\nbroken line\n")
    for name in ["pageviews-20160131-spider.bz2", "pageviews-201601-user.bz2", "pageviews-20161345-user.bz2"]:
        (folder / name).write_text("en.wikipedia Up 1 desktop 900 A900\n")
    found, files = read(wanted("Up"))
    assert found == [("Up", "2016-01-31", "complete", 3)]
    assert files["status"].tolist() == ["counted", *["not a dump"] * 3]
    assert files.iloc[0][["lines", "malformed_lines"]].tolist() == [2, 1]
    assert "malformed lines skipped: 1" in warnings[0]


@pytest.mark.parametrize("first", ["2013-05-01", "2026-05-01"])
def test_the_demo_dumps_read_back_as_written(read, settings, first):
    days = pd.date_range(first, periods=3)
    write_dumps(settings.data, pd.DataFrame({"language": "en", "article": "É?", "date": days, "views": 1001}))
    found = sorted((day, count) for _, day, _, count in read(wanted("É?"))[0])
    assert found == [(str(day.date()), 1001) for day in days]


def test_a_large_table_keeps_only_films_near_their_release(read, folder, monkeypatch):
    write_day(folder, COMPLETE, DAY, views(A=1, B=2, C=3))
    titles = pd.concat([wanted("A", year=1990), wanted("B", year=2018), wanted("C", year=None)])
    assert [row[0] for row in read(titles)[0]] == ["A", "B", "C"]
    monkeypatch.setattr("marquee.sources.dumps.days.MAX_ROWS", 2)
    assert [row[0] for row in read(titles)[0]] == ["B", "C"]
