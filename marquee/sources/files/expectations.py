"""A calendar's previews and tracking: amounts in the market's own unit, which people often give as a range."""

import pandas as pd

from marquee.frames import look_up
from marquee.sources.formats.sheet import Sheet

_RANGE = r"(?i)^(?P<low>\D*\d[\d.,]*[^\d-]*?)\s*(?:[-–—]|to|bis)\s*(?P<high>\D*\d[\d.,]*)(?P<scale>\D*)$"
LEAST_AMOUNT = 1000


def read_amounts(sheet: Sheet, column: str, codes: pd.Series, markets: pd.DataFrame) -> pd.Series:
    """A range such as 45-55m gives its middle. What cannot be the market's takings is a fault."""
    if column not in sheet:
        return pd.Series(index=sheet.cells.index, dtype=float)
    rules, written, header = markets.set_index("market"), sheet.cells[column], sheet.headers[column]
    ends = written.str.extract(_RANGE)
    low = ends["low"].mask(ends["low"].str.contains(r"\d\s*$"), ends["low"] + ends["scale"])
    sides = []
    for side in (low, ends["high"] + ends["scale"]):
        sheet.cells[column] = side.fillna(written)
        sides.append(sheet.amounts(column))
    sheet.cells[column] = written
    amounts = ((sides[0] + sides[1]) / 2).replace(0, float("nan"))
    for local, rows in codes.groupby(look_up(codes, rules["currency"])):
        stated = sheet.currencies(column, str(local))[rows.index]
        sheet.fault(
            stated.notna() & (stated != local) & amounts[rows.index].notna(), f"{header} must be in {local}"
        )
    sheet.fault(amounts < LEAST_AMOUNT, f"{header} is too small. If it is in millions, write it like 10.5m")
    sheet.fault(
        amounts > look_up(codes, rules["weekend_ceiling"]), f"{header} is beyond any weekend's takings"
    )
    return amounts
