"""What a box-office file covers is decided from evidence, and only a first weekend becomes an opening."""

import pytest

from marquee.errors import InputError
from tests.helpers import files_of, merged, page, write

DAYS = "Rank,Movie,Gross,Thtrs.,Total Gross,Days,date\n"
MOJO = ["Rank", "Release", "Gross", "Theaters", "Total Gross", "Weeks"]
NUMBERS = ["Rank", "Title", "Gross", "Weekly<br>Change", "Theaters", "Total Gross", "Days in Release"]
NEW = ["1", "Tide", "$9,000", "30", "$9,000", "1"]
TIDE = [["Tide", "2024-05-03", 9000]]


def numbers_page(heading, gross, total, days):
    return page(
        heading, NUMBERS, ["1", "Tide", gross, "", "30", total, days], ["", "Reporting movies: 1", gross]
    )


def release_page(column, *rows):
    linked = [[f'<td><a href="{link}">{days}</a></td>', *rest] for link, days, *rest in rows]
    return page("Tide - Box Office Mojo", ["Date", column, "Theaters", "To Date"], *linked)


CASES = {
    "days in a weekend chart": (
        {"a.csv": DAYS + "1,Tide,9000,30,9000,3,2024-05-03\n2,Old,50,9,900,17,2024-05-03\n"},
        TIDE,
    ),
    "days date a mid-week start": (
        {"a.csv": DAYS + "1,Tide,9000,30,13000,5,2024-05-03\n"},
        [["Tide", "2024-05-01", 9000]],
    ),
    "a weekend dated by its Sunday": ({"a.csv": DAYS + "1,Tide,9000,30,9000,3,2024-05-05\n"}, TIDE),
    "days in a weekly chart": ({"a.csv": DAYS + "1,Tide,12000,30,12000,7,2024-05-03\n"}, []),
    "one Friday, whose weekend is under way": (
        {"a.csv": DAYS + "1,Tide,4000,30,4000,1,2024-05-03\n"},
        [["Tide", "2024-05-03", -1]],
    ),
    "a weekend page among daily ones": (
        {
            f"{day}.html": numbers_page(
                f"Chart for May {day}, 2024", "3000", f"{3000 * (day - 2)}", f"{day - 2}"
            )
            for day in (3, 4, 5)
        }
        | {"w.html": numbers_page("Chart for May 3, 2024", "9000", "9000", "3")},
        TIDE,
    ),
    "three days in the heading": ({"a.html": page("May 3-5, 2024", MOJO, NEW)}, TIDE),
    "four days in the heading": ({"a.html": page("Weekend of May 3-6, 2024", MOJO, NEW)}, []),
    "seven days in the heading": ({"a.html": page("May 3-9, 2024", MOJO, NEW)}, []),
    "a holiday beside its weekend": (
        {
            "a.csv": 'title,weekend,gross,total\nTide,"May 3-6, 2024",9900,9900\nTide,"May 3-5, 2024",9000,9000\n'
        },
        TIDE,
    ),
    "start and end dates": (
        {"a.csv": "title,Start Date,End Date,gross,total\nTide,2024-05-03,2024-05-05,9000,9000\n"},
        TIDE,
    ),
    "week ending": ({"a.csv": "title,week ending,gross,total,weeks\nTide,2024-05-09,9000,9000,1\n"}, []),
    "totals that leave no weekdays": (
        {
            "a.csv": "title,date,gross,total\nA,2024-05-03,900,900\nA,2024-05-10,500,1400\nA,2024-05-17,200,1600\n"
        },
        [],
    ),
    "several days under their own headings": (
        {
            "a.csv": "".join(
                f"2024년 05월 0{day}일\n순위,영화명,개봉일,매출액,누적매출액\n"
                f"1,Tide,2024-05-03,3000,{3000 * (day - 2)}\n합계,,,3000,\n"
                for day in (3, 4, 5)
            )
        },
        TIDE,
    ),
    "a release's days": (
        {
            "a.html": release_page(
                "Daily",
                *(
                    [f"/date/2024-05-0{day}/", f"May {day}", "$3,000", "30", f"${3000 * (day - 2)}"]
                    for day in (3, 4, 5)
                ),
            )
        },
        TIDE,
    ),
    "a release's weekends": (
        {
            "a.html": release_page(
                "Weekend",
                ["/weekend/2024W18/", "May 3-5", "$9,000", "30", "$9,000"],
                ["/weekend/2024W18/occasion/", "May 3-6A Holiday", "$9,900", "30", "$9,900"],
            )
        },
        TIDE,
    ),
    "a list's plain gross": (
        {"a.csv": "name,released,gross\nTide,2024-05-03,9000\n"},
        [["Tide", "2024-05-03", -1]],
    ),
    "a list that is called openings": ({"openings.csv": "name,released,gross\nTide,2024-05-03,9000\n"}, TIDE),
    "Marquee's own list": ({"a.csv": "title,release_date,gross,theaters\nTide,2024-05-03,9000,30\n"}, TIDE),
    "a worldwide list": ({"a.csv": "Worldwide openings\nname,released,opening\nTide,2024-05-03,9000\n"}, []),
    "a scale in the heading": (
        {"a.csv": "Figures in $ thousands\nname,released,opening,theaters\nTide,2024-05-03,9,30\n"},
        TIDE,
    ),
    "a scale above theaters": (
        {"a.csv": "Slate,,$k,\nname,released,opening,theaters\nTide,2024-05-03,9,30\n"},
        TIDE,
    ),
    "a scale in a footnote": (
        {"a.csv": "name,released,opening\nTide,2024-05-03,9\nAll figures in thousands\n"},
        TIDE,
    ),
    "a scale in the unit": ({"a.csv": "name,released,opening,unit\nTide,2024-05-03,9,USD thousands\n"}, TIDE),
    "the better of two columns": (
        {
            "a.csv": "name,released,Opening (Friday),Expected Opening,UK Opening,Opening (US)\n"
            "Tide,2024-05-03,1,2,3,9000\n"
        },
        TIDE,
    ),
    "a header over two columns": (
        {
            "2024.html": page(
                "Films",
                ["Title", '<td colspan="2">Opening / Theaters</td>', "Open"],
                ["Tide", "$9,000", "30", "May 3"],
            )
        },
        TIDE,
    ),
    "opening days": ({"a.csv": "Top opening days\nname,released,opening\nTide,2024-05-03,9000\n"}, []),
    "a list of long openings": (
        {"a.csv": "name,released,opening,days\nTide,2024-05-03,9000,3\nEbb,2024-05-24,9900,4\n"},
        TIDE,
    ),
    "another market's chart": ({"a.html": page("British 2024 Weekend 18, May 3-5, 2024", MOJO, NEW)}, []),
    "countries that are markets": (
        {"a.csv": "name,country,released,opening\nTide,US,2024-05-03,9000\nTide,UK,2024-04-26,70\n"},
        TIDE,
    ),
    "another market's row": (
        {"a.csv": "name,released,opening,territory\nTide,2024-05-03,9000,US\nEbb,2024-05-03,70,UK\n"},
        TIDE,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_openings_found(tmp_path, case):
    files, expected = CASES[case]
    for name, text in files.items():
        write(tmp_path, f"boxoffice/US/{name}", text)
    openings = merged(tmp_path)[0]
    found = openings[["title", "release_date", "opening_gross"]].astype({"release_date": "str"})
    assert found.fillna(-1).to_numpy().tolist() == expected
    assert not (openings["opening_theaters"] > 30).any()
    if not expected:
        assert "It yields nothing" in files_of(tmp_path)["warnings"].item()


def test_domestic_is_the_total_and_the_ignored_takings_are_named(tmp_path):
    text = (
        "Title,Release Date,Revenue,Opening Weekend BO ($m),Domestic BO,Legs\nTide,2024-05-03,90m,9,30m,3\n"
    )
    write(tmp_path, "boxoffice/US/a.csv", text)
    assert merged(tmp_path)[0].loc[0, ["opening_gross", "total_gross"]].tolist() == [9e6, 3e7]
    file = files_of(tmp_path).iloc[0]
    assert file[["kind", "status", "rows", "openings", "unit", "columns_ignored"]].tolist() == [
        "list of openings",
        "warning",
        1,
        1,
        "USD",
        "Revenue, Legs",
    ]
    assert file["warnings"] == "The column Revenue looks like takings, and is ignored."


def test_notes_are_not_rejected_rows(tmp_path):
    text = "Rank,Film,Weekend Gross,Total\n1,Tide,9000,9000\n,Openers next week,,\n,Ebb, - ,\n2,Flow,,\n"
    write(tmp_path, "boxoffice/GB/2024-05-03.csv", text)
    assert merged(tmp_path)[2]["title"].tolist() == ["Flow"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Filme;;;\nObra;Salas;Bilhetes;Valor\nA;1;2;3\n", "Its header is: Obra, Salas, Bilhetes, Valor"),
        ("title,released,worldwide\nA,2024-05-03,9\n", "no column of the market's takings.*total_gross"),
        ("title,released,gross,total,weeks\nA,2024-05-03,90,900,3\n", "nothing says which day"),
        ("title,released,weekend gross,total\nA,2024-05-03,90,900\n", "nothing says which day"),
        ("title,released,opening,theaters\nA,2024-05-03,162,4000\n", "seems to be in thousands or millions"),
        ("title,date,gross\nA,2024-05-03,9000\n", "nothing says if its takings are for a day"),
        ("title,released,opening\nA,2024-05-03,27.7\n", r"like opening \(millions\)"),
    ],
)
def test_a_refusal_quotes_the_header_and_says_what_to_do(tmp_path, text, message):
    write(tmp_path, "boxoffice/US/a.csv", text)
    with pytest.raises(InputError, match=message):
        merged(tmp_path)
    assert files_of(tmp_path)["status"].tolist() == ["set aside"]
