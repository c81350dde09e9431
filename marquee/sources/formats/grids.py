"""A file's content as numbered rows of text, whether it is CSV, a workbook or a web page."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import python_calamine

from marquee.errors import InputError
from marquee.sources.formats.files import check_unpacked_size, decode
from marquee.sources.formats.pages import page_tables

Rows = Iterator[tuple[int, list[str]]]

MAX_WORKBOOK_CELLS = 20_000_000
_END = "\uffff"


@dataclass(frozen=True)
class Grid:
    name: str
    """The sheet's name, or the page's heading."""
    rows: Callable[[], Rows]


def read_grids(content: bytes, source: str, fit: Callable[[Grid], int]) -> list[Grid]:
    """Each table of the file. CSV is read with the separator that `fit` scores highest."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook_grids(content, source)
    text = decode(content, source)
    if re.match(r"\s*<(!doctype|html|table|head|meta|!--)", text, re.IGNORECASE):
        heading, tables = page_tables(text, source)
        return [_numbered(heading, table) for table in tables]
    utf8 = text.encode()
    return [max((_csv_grid(utf8, separator, source) for separator in ",;\t|"), key=fit)]


def _csv_grid(utf8: bytes, separator: str, source: str) -> Grid:
    def rows() -> Rows:
        lines = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline="")
        # An open quote swallows the end mark.
        reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=separator != "\t")
        line = 1
        with suppress(csv.Error):  # a cell past csv's limit of size, which is an open quote too
            for row in reader:
                if row == [_END]:
                    return
                if row and row[-1].endswith(_END):
                    break
                yield line, row
                line = reader.line_num + 1
        raise InputError(source, "a quote is opened and never closed. Close it.", line)

    return Grid("", rows)


def _workbook_grids(content: bytes, source: str) -> list[Grid]:
    try:
        if content.startswith(b"PK"):
            _check_extent(zipfile.ZipFile(io.BytesIO(content)), source)
        book = python_calamine.load_workbook(io.BytesIO(content))
        sheets = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names
        }
    except (python_calamine.CalamineError, zipfile.BadZipFile) as error:
        raise InputError(source, f"the workbook cannot be opened ({error}). Save it again.") from error
    return [
        _numbered(name, [[_cell_text(cell) for cell in row] for row in rows]) for name, rows in sheets.items()
    ]


def _check_extent(book: zipfile.ZipFile, source: str) -> None:
    """One value in a far corner would be read as billions of empty cells."""
    check_unpacked_size(book, source)
    for name in book.namelist():
        if name.startswith("xl/worksheets/"):
            columns, last_row = {b"A"}, 0
            for cell in re.finditer(rb'<c [^>]*?r="([A-Z]+)(\d+)"[^>/]*>', book.read(name)):
                columns.add(cell[1])
                last_row = max(last_row, int(cell[2]))
            width = max(
                sum((letter - 64) * 26**at for at, letter in enumerate(each[::-1])) for each in columns
            )
            if width * last_row > MAX_WORKBOOK_CELLS:
                problem = (
                    f"a sheet spans more than {MAX_WORKBOOK_CELLS:,} cells, the limit. Clear its far cells."
                )
                raise InputError(source, problem)


def _cell_text(cell: object) -> str:
    # Four decimals cannot be mistaken for a group of thousands.
    return f"{cell:.4f}".removesuffix(".0000") if isinstance(cell, float) else str(cell)


def _numbered(name: str, table: list[list[str]]) -> Grid:
    return Grid(name, lambda: enumerate(table, start=1))
