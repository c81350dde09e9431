import bz2
import gzip
import random
import subprocess
import sys
from collections import Counter
from urllib.parse import quote, unquote_to_bytes

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marquee.errors import InputError
from marquee.sources.dumps import scan
from marquee.sources.dumps.lines import Tally
from marquee.sources.dumps.names import COMPLETE, HOURLY, PAGECOUNTS
from marquee.sources.dumps.scan import scan_file
from tests.processes import environment


def tally(kind, text, *titles):
    counted = Tally(kind, sorted(titles))
    counted.add(text if isinstance(text, bytes) else text.encode())
    return counted


def test_complete_rows_add_up_with_or_without_a_page_id():
    text = (
        "en.wikibooks Up 1 desktop 500 A500\n"
        "en.wikipedia Up 7 desktop 6 B4X2\n"
        "en.wikipedia Up null mobile-web 30 A30\n"
        "en.wikipedia Up mobile-app 100 A100\n"
        "en.wikipedia Upper 7 desktop 9000 A9000\n"
        "de.wikipedia Up 7 desktop 2 A2\n"
    )
    counted = tally(COMPLETE, text, ("de", "Up"), ("en", "Up"))
    assert (counted.views.tolist(), counted.lines, counted.malformed) == ([2, 136], 6, 0)


@pytest.mark.parametrize(("kind", "expected"), [(HOURLY, 11), (PAGECOUNTS, 1)])
def test_only_wikipedia_counts_and_the_old_set_only_on_desktop(kind, expected):
    text = "en Up 1 0\nen.m Up 10 0\nen.b Up 100 0\nen.m.b Up 100 0\nen.mw Up 100 0\n"
    assert tally(kind, text, ("en", "Up")).views.tolist() == [expected]


@pytest.mark.parametrize(
    ("article", "spelt"),
    [
        ("Amélie", "Amélie"),
        ("Amélie", "Am%C3%A9lie"),
        ("Amélie", "Am%c3%a9lie"),
        ("Amélie", "Am%u00E9lie"),
        ("𠮷野家", "%uD842%uDFB7%u91CE%u5BB6"),
        ("Face/Off", "Face%2FOff"),
        ("Iron_Man", "Iron%20Man"),
        ("100%_Wolf", "100%_Wolf"),
        ("100%_Wolf", "100%25_Wolf"),
        ("99%", "99%"),
        ('"Crocodile"_Dundee', '"Crocodile"_Dundee'),
        ('"Crocodile"_Dundee', r'"\"Crocodile\"_Dundee"'),
    ],
)
def test_spellings_of_one_title(article, spelt):
    assert tally(HOURLY, f"en x% 1 0\nen {spelt} 5 0\n", ("en", article)).views.tolist() == [5]


def test_malformed_lines_are_counted_and_skipped():
    text = b"en Up 1 0\nen Up\nen Up x 0\nen Up -4 0\nen Up Two 2 0\n\nen \xff\xfe 3 0\nen Up 2 0\r\n"
    counted = tally(HOURLY, text + b"en Up " + b"9" * 30 + b" 0\n", ("en", "Up"))
    assert (counted.views.tolist(), counted.lines, counted.malformed) == ([3], 8, 5)


WORDS = st.sampled_from([b"en", b"en.m", b"de", b"A", b"%41", b"A%", b"%4", b"\xff", b"", b"7", b"12", b"x"])


@given(st.lists(st.lists(WORDS, min_size=4, max_size=4) | st.lists(WORDS, max_size=6), min_size=1))
def test_the_arrays_agree_with_a_plain_loop(lines):
    lines = [b" ".join(words) for words in lines]
    views, malformed = Counter(), 0
    for line in lines:
        fields = line.split(b" ")
        if len(fields) == 4 and fields[2].isdigit():
            views[fields[0].removesuffix(b".m"), unquote_to_bytes(fields[1])] += int(fields[2])
        else:
            malformed += len(line) > 1
    titles = [("de", "A"), ("en", "A"), ("en", "A%")]
    counted = tally(HOURLY, b"\n".join(lines) + b"\n", *titles)
    assert counted.views.tolist() == [views[code.encode(), title.encode()] for code, title in titles]
    assert counted.malformed == malformed


_numbers = random.Random(0)
TEXT = "".join(f"en {_numbers.random()} 1 0\nen {quote('Amélie')} 2 0\n" for _ in range(4000)).encode()
PACKED = {
    "plain": TEXT,
    "gzip": gzip.compress(TEXT),
    "bzip2": bz2.compress(TEXT, 1),
    "joined bzip2": bz2.compress(TEXT[:1001]) + bz2.compress(TEXT[1001:]) + bz2.compress(b""),
}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("packing", PACKED)
def test_lines_that_span_blocks_are_read_whole(tmp_path, monkeypatch, packing, threads):
    monkeypatch.setattr(scan, "BLOCK_BYTES", 5003)
    (tmp_path / "dump").write_bytes(PACKED[packing])
    counts = scan_file(tmp_path / "dump", HOURLY, [("en", "Amélie")], threads)
    assert (counts.views.tolist(), counts.lines, counts.malformed) == ([8000], 8000, 0)


BROKEN = {
    "empty": b"",
    "empty inside": gzip.compress(b""),
    "error page": b"<html>\n<h1>503 Service Unavailable</h1>\n</html>\n",
    "plain, cut": TEXT[:-3],
    "gzip, cut": PACKED["gzip"][:9000],
    "gzip, no checksum": PACKED["gzip"][:-4],
    "bzip2, cut": PACKED["bzip2"][:9000],
    "bzip2, no end marker": PACKED["bzip2"][:-10],
    "bzip2, a wrong byte": PACKED["bzip2"][:9000] + b"??" + PACKED["bzip2"][9002:],
    "bzip2, cut between two streams": bz2.compress(TEXT[:-3]),
    "bzip2, cut in the second stream's header": PACKED["bzip2"] + b"BZh91",
    "bzip2, the second stream never written": PACKED["bzip2"] + bytes(5000),
    "no line ends": gzip.compress(b"x" * 3 * scan.BLOCK_BYTES),
}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_file_is_a_failure_that_names_it(tmp_path, fault, threads):
    (tmp_path / "the-dump").write_bytes(BROKEN[fault])
    with pytest.raises(InputError, match="the-dump"):
        scan_file(tmp_path / "the-dump", HOURLY, [("en", "Amélie")], threads)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_dump_larger_than_the_memory_limit_is_streamed(tmp_path):
    piece = gzip.compress((b"en " + b"Long_" * 200 + b" 1 0\n") * 10_000, 1)
    (tmp_path / "dump").write_bytes(piece * 60)  # 600 MB
    code = (
        "import pathlib; from marquee.sources.dumps import names, scan;"
        "print(scan.scan_file(pathlib.Path('dump'), names.HOURLY, [('en', 'Long_' * 200)]).views[0]);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    views, peak_kb = subprocess.check_output([sys.executable, "-c", code], env=environment()).split()
    assert int(views) == 600_000
    assert int(peak_kb) < 500_000


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "kind", "title", "views", "lines"),
    [
        ("pagecounts_raw.txt", PAGECOUNTS, ("en", "Barack_Obama"), 702, 10),
        ("pageviews_hourly.txt", HOURLY, ("aa", "Main_Page"), 9, 10),
        ("pageview_complete.txt", COMPLETE, ("ace", "Ôn_Keue"), 19, 1000),
    ],
)
def test_real_samples(shared, name, kind, title, views, lines):
    counts = scan_file(shared / "samples" / name, kind, [title])
    assert (counts.views.tolist(), counts.lines, counts.malformed) == ([views], lines, 0)
