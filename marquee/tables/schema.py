"""What a table's schema is, and how a frame is brought to it and checked against it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import pandas as pd
import pyarrow as pa

from marquee.errors import SchemaError

Kind = Literal["text", "number", "integer", "date", "moment", "flag", "bytes"]

_TYPES: dict[Kind, tuple[str, pa.DataType]] = {
    "text": ("str", pa.string()),
    "number": ("float64", pa.float64()),
    "integer": ("int64", pa.int64()),
    "date": ("datetime64[us]", pa.date32()),
    "moment": ("datetime64[us, UTC]", pa.timestamp("us", "UTC")),
    "flag": ("bool", pa.bool_()),
    "bytes": ("object", pa.large_binary()),
}
_NUMBERS = {"floating", "integer", "mixed-integer-float", "boolean"}
# What pandas may infer of a column's values for it to be of each kind.
_FITTING: dict[Kind, set[str]] = {
    "text": {"string"},
    "number": _NUMBERS,
    "integer": _NUMBERS,
    "date": {"datetime64", "datetime", "date"},
    "moment": {"datetime64", "datetime"},
    "flag": {"boolean"},
    "bytes": {"bytes"},
}


@dataclass(frozen=True)
class Column:
    """Integers and flags are never null; a count that may be unknown is a number."""

    name: str
    kind: Kind
    description: str
    required: bool = False
    minimum: float | None = None
    default: bool | None = None
    """A flag's value in files that were written before it existed."""

    @property
    def nullable(self) -> bool:
        return not (self.required or self.kind in ("integer", "flag"))

    def optional(self) -> Column:
        return replace(self, required=False)


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    """Says what one row is."""
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    """Columns that are unique together."""
    partition_by: tuple[str, ...] = ()
    dated_by: str | None = None
    """The date or year column that says which release years a change can touch."""
    when_empty: str | None = None
    """What would fill the table."""
    rebuildable: bool = True
    """Whether the input folder is enough to build it again."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def arrow(self) -> pa.Schema:
        return pa.schema([(column.name, _TYPES[column.kind][1]) for column in self.columns])

    def only(self, names: Sequence[str]) -> Table:
        if list(names) == self.names:
            return self
        by_name = {column.name: column for column in self.columns}
        return replace(self, columns=tuple(by_name[name] for name in names))

    def empty(self) -> pd.DataFrame:
        return self._no_rows.copy()

    def conform(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The schema's columns, in its order and types. Others are dropped, but none may be missing."""
        if frame.columns.empty:
            return self.empty()
        defaults = {column.name: column.default for column in self.columns if column.default is not None}
        rows = (frame.fillna(defaults) if defaults else frame).reset_index(drop=True)
        if list(rows.dtypes.items()) == list(self._dtypes.items()):
            return rows
        self._refuse(self._missing(rows) + self._mistyped(rows))
        # Built anew, so that pandas keeps the columns of one type together.
        return pd.DataFrame({name: rows[name].astype(dtype) for name, dtype in self._dtypes.items()})

    def pad(self, frame: pd.DataFrame) -> pd.DataFrame:
        """For a source that knows only some of the columns: the rest are null, and none may be extra.

        So a misspelt name is caught either way, here as extra and by `conform` as missing.
        """
        self._refuse(self._extra(frame))
        unknown = {
            column.name: pa.nulls(len(frame), _TYPES[column.kind][1]).to_pandas(date_as_object=False)
            for column in self.columns
            if column.name not in frame and (column.nullable or frame.empty)
        }
        rows = pd.concat([frame.reset_index(drop=True), pd.DataFrame(unknown)], axis=1) if unknown else frame
        return self.conform(rows)

    def concat(self, frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """The frames, each padded."""
        return pd.concat([self.empty(), *map(self.pad, frames)], ignore_index=True)

    def violations(self, frame: pd.DataFrame) -> list[str]:
        """Missing, extra and mistyped columns; or else the first few values that break the schema."""
        if faults := self._missing(frame) + self._extra(frame) + self._mistyped(frame):
            return faults
        import pandera.pandas as pandera  # slow to import, and only writers need it

        columns = {
            column.name: pandera.Column(
                nullable=not column.required,
                checks=[] if column.minimum is None else [pandera.Check.ge(column.minimum)],
            )
            for column in self.columns
            if column.required or column.minimum is not None
        }
        checked = [name for name in self.names if name in columns or name in self.key]
        try:
            pandera.DataFrameSchema(columns, unique=list(self.key) or None).validate(
                self.only(checked).conform(frame[checked]), lazy=True, inplace=True
            )
        except pandera.errors.SchemaErrors as errors:
            cases = errors.failure_cases.head(5).itertuples()
            return [f"{case.column}: {case.check} fails on {case.failure_case!r}" for case in cases]
        return []

    @cached_property
    def _no_rows(self) -> pd.DataFrame:
        return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in self._dtypes.items()})

    @cached_property
    def _dtypes(self) -> dict[str, str]:
        return {column.name: _TYPES[column.kind][0] for column in self.columns}

    def _missing(self, frame: pd.DataFrame) -> list[str]:
        return [f"{name} is missing" for name in self.names if name not in frame]

    def _extra(self, frame: pd.DataFrame) -> list[str]:
        return [f"{name} is not one of its columns" for name in frame.columns.difference(self.names)]

    def _mistyped(self, frame: pd.DataFrame) -> list[str]:
        return [
            f"{column.name} {fault}"
            for column in self.columns
            if column.name in frame and (fault := _type_fault(column.kind, frame[column.name]))
        ]

    def _refuse(self, faults: list[str]) -> None:
        if faults:
            raise SchemaError(self.name, faults)


def _type_fault(kind: Kind, values: pd.Series) -> str | None:
    if kind != "bytes" and values.dtype == _TYPES[kind][0]:
        return None
    known = values.dropna()
    if len(known) and (found := pd.api.types.infer_dtype(known)) not in _FITTING[kind]:
        return f"holds {found} values, and should be {kind}"
    if kind in ("integer", "flag") and len(known) < len(values):
        return f"has nulls, which no {kind} column may"
    return "has fractions, and should be integer" if kind == "integer" and (known % 1 != 0).any() else None
