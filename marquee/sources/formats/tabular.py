"""Any table that a person might save (CSV, workbook, web page) as cells of text under known column names.

The header is found by its names, which also settles the separator and skips titles above it.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from operator import itemgetter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from marquee.errors import InputError
from marquee.sources.formats import values
from marquee.sources.formats.files import archive_members, read_bytes
from marquee.sources.formats.grids import Grid, Rows, read_grids

Aliases = Mapping[str, Sequence[str]]
"""For each column, the other headers that mean it, the most telling first."""

SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods", ".html", ".htm")
_HEADER_WITHIN = 50
_CHUNK_ROWS = 2_000
_TOTAL = r"(?i)(grand |sub)?totals?:?|sum|summe|gesamt|合计|总计|合計"
_NOTE = r"(?i)(#|\*|©|(sources?|notes?|quelle|来源)\s*[:：]|(generated|exported|downloaded|printed)\b|\(?\d+ rows)"


@dataclass
class Sheet:
    """One table of a file. Its parsers note unreadable cells in `faults`, by line."""

    source: str
    cells: pd.DataFrame
    """Text or null under the known columns that the file has, indexed by line."""
    headers: dict[str, str]
    """Each of those columns' header, as written."""
    all_headers: list[str]
    heading: str
    """The text above the header."""
    faults: dict[int, str] = field(default_factory=dict)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def verbatim(self, column: str) -> pd.Series:
        """The cells as written, for titles, where `NA` and `None` may be meant."""
        return self.cells[column] if column in self else pd.Series(index=self.cells.index, dtype="str")

    def text(self, column: str) -> pd.Series:
        cells = self.verbatim(column)
        return cells.mask(values.is_unknown(cells))

    def lists(self, column: str) -> pd.Series:
        return values.parse_lists(self.verbatim(column))

    def flags(self, column: str) -> pd.Series:
        return values.parse_flags(self.verbatim(column))

    def numbers(self, column: str, strict: bool = True) -> pd.Series:
        """With `strict` off, an unreadable cell is unknown and not a fault: for figures that a row can lack."""
        if column not in self:
            return pd.Series(index=self.cells.index, dtype=float)
        numbers = values.parse_numbers(self.cells[column], self.headers[column]).where(
            lambda parsed: parsed >= 0
        )
        return self._noting_faults(column, numbers, "is not a number of 0 or more") if strict else numbers

    def measurements(self, column: str) -> pd.Series:
        """Numbers of any sign and size; 84% is 0.84. Unlike a count, 1.234 could have thousandths, so it is a fault."""
        cells = self.verbatim(column).str.rstrip("% ")
        in_per_cent = self.verbatim(column).str.endswith("%")
        if not cells.str.contains(r"\d\.\d{3}\.\d{3}").any():  # or points are known to group thousands
            ambiguous = cells.str.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}")
            self.fault(ambiguous, f"{self.headers[column]} is ambiguous. Write it like 1234, or like 1.2340")
        numbers = values.parse_numbers(cells, self.headers[column])
        return self._noting_faults(column, numbers.mask(in_per_cent, numbers / 100), "is not a number")

    def dates(self, column: str) -> pd.Series:
        dates = values.parse_dates(self.verbatim(column), self.source)
        return self._noting_faults(column, dates, "is not a whole date. Write it as YYYY-MM-DD")

    def fault(self, where: pd.Series, reason: str) -> None:
        for line in where.index[where]:
            self.faults.setdefault(line, reason)

    def require(self, frame: pd.DataFrame, *columns: str) -> None:
        for column in columns:
            self.fault(frame[column].isna(), f"{self.headers.get(column, column)} is empty. Fill it in")

    def raise_faults(self) -> None:
        """Stop, naming each faulty line (up to 20) and its cause."""
        if self.faults:
            (line, reason), *others = sorted(self.faults.items())
            more = "".join(f"\n  line {other}: {why}." for other, why in others[:19])
            rest = f"\n  and {len(others) - 19} more." if len(others) > 19 else ""
            raise InputError(self.source, f"{reason}.{more}{rest}", line)

    def _noting_faults(self, column: str, parsed: pd.Series, problem: str) -> pd.Series:
        for line, cell in self.text(column)[parsed.isna()].dropna().items():
            self.faults.setdefault(line, f"{self.headers[column]} {cell!r} {problem}")
        return parsed


def patterns(stem: str) -> tuple[str, ...]:
    """Globs for a table named `stem` in any readable format."""
    return tuple(f"{stem}{suffix}{packed}" for suffix in SUFFIXES for packed in ("", ".gz"))


def header_key(header: str) -> str:
    """A header without its case, spacing, punctuation and bracketed unit."""
    plain = re.sub(r"(?<=\S)\s*[(\[].*[)\]]\s*$", "", unicodedata.normalize("NFKC", header).casefold())
    return re.sub(r"[^\w%]|_", "", plain)


def read_sheets(
    path: Path, aliases: Aliases, required: Sequence[str], source: str | None = None
) -> list[Sheet]:
    """Every table in the file that has the required columns. A web page with no table gives none."""
    source = source or str(path)
    if path.suffix.lower() == ".zip":
        members = archive_members(path)
        return [
            sheet
            for name, content in members
            for sheet in parse_sheets(content, aliases, required, f"{source}/{name}")
        ]
    return parse_sheets(read_bytes(path), aliases, required, source)


def parse_sheets(content: bytes, aliases: Aliases, required: Sequence[str], source: str) -> list[Sheet]:
    grids = read_grids(content, source, lambda grid: _fit(grid, aliases))
    sheets = [sheet for grid in grids if (sheet := _sheet(grid.rows(), aliases, required, source, grid.name))]
    if grids and not sheets:
        best = max(
            (_header(grid.rows(), aliases) for grid in grids), key=lambda header: len(header.positions)
        )
        lacking = " and no ".join(name for name in required if name not in best.positions)
        found = (
            f" Its header seems to be: {', '.join(best.cells)[:200]}." if any(best.cells) else " It is empty."
        )
        raise InputError(source, f"it has no {lacking} column.{found} Add or rename the column.", best.line)
    return sheets


@dataclass
class _Header:
    line: int
    cells: list[str]
    positions: dict[str, int]


def _header(rows: Rows, aliases: Aliases) -> _Header:
    """The row near the top that names the most known columns."""
    keys = {column: [header_key(name) for name in (column, *names)] for column, names in aliases.items()}
    best = _Header(1, [], {})
    for line, row in islice(rows, _HEADER_WITHIN):
        found = {
            header_key(cell): position for position, cell in reversed(list(enumerate(row))) if len(cell) < 80
        }
        positions = {
            column: found[key]
            for column, names in keys.items()
            if (key := next((k for k in names if k in found), None))
        }
        if len(positions) > len(best.positions) or not any(best.cells):
            best = _Header(line, [cell.strip() for cell in row], positions)
    return best


def _fit(grid: Grid, aliases: Aliases) -> int:
    top: list[tuple[int, list[str]]] = []
    with suppress(InputError):  # quotes that are wrong under this separator may be right under another
        top.extend(islice(grid.rows(), _HEADER_WITHIN))
    return len(_header(iter(top), aliases).positions)


def _sheet(rows: Rows, aliases: Aliases, required: Sequence[str], source: str, heading: str) -> Sheet | None:
    top = list(islice(rows, _HEADER_WITHIN))
    header = _header(iter(top), aliases)
    if not set(required) <= set(header.positions):
        return None
    above = " ".join(
        cell for line, row in top if line < header.line for cell in row if not re.match(_NOTE, cell)
    )
    width, faults = len(header.cells), {}
    chunks: list[pa.Table] = []
    names, pick = ["_first", *header.positions], itemgetter(0, *header.positions.values())
    lines: list[int] = []
    batch = [(line, row) for line, row in top if line > header.line] + list(islice(rows, _CHUNK_ROWS))
    while batch or not chunks:
        for line, row in batch:
            if len(row) != width:
                if "".join(row[width:]).strip():
                    faults[line] = (
                        f"it has {len(row)} cells, and the header {width}. Quote cells that hold the separator"
                    )
                row.extend([""] * (width - len(row)))
        numbers, *columns = (
            zip(*((line, *pick(row)) for line, row in batch), strict=True)
            if batch
            else [()] * (len(names) + 1)
        )
        lines.extend(numbers)
        chunks.append(pa.table([pa.array(column, pa.string()) for column in columns], names))
        batch = list(islice(rows, _CHUNK_ROWS))
    headers = {name: header.cells[at] for name, at in header.positions.items()}
    cells = pa.concat_tables(chunks).combine_chunks().to_pandas().set_axis(pd.Index(lines, dtype=int))
    cells = _without_furniture(cells, headers)
    faults = {line: fault for line, fault in faults.items() if line in cells.index}
    return Sheet(source, cells, headers, header.cells, f"{heading} {above}".strip(), faults)


def _without_furniture(cells: pd.DataFrame, headers: dict[str, str]) -> pd.DataFrame:
    """Drop empty rows, repeated headers, totals and footnotes."""
    cells = pd.DataFrame({name: column.str.strip().replace("", None) for name, column in cells.items()})
    first = cells.pop("_first")
    filled = cells.notna().sum(axis=1)
    repeated = pd.concat([cells[name] == header for name, header in headers.items()], axis=1).all(axis=1)
    total = first.str.fullmatch(_TOTAL) | cells.get("title", first).str.fullmatch(_TOTAL)
    for line in cells.index[total][:100]:
        total[line] = _is_total(cells.loc[line], cells)
    note = first.str.match(_NOTE) & (filled <= 1)
    return cells[(filled > 0) & ~(repeated | total | note)]


def _is_total(row: pd.Series, cells: pd.DataFrame) -> bool:
    """A row's own title may be Total, but then it has a date of its own, or a whole row that is not the others' sum."""
    if len(dated := row.filter(like="date")):
        return not dated.astype("str").str.contains(r"\d").any()
    sums = (values.parse_numbers(column) for _, column in cells.items())
    return row.isna().any() or any(np.isclose(2 * each[row.name], each.sum()) for each in sums)
