"""Errors that a user can fix. The command line prints them without a traceback."""


class MarqueeError(Exception):
    """Something is wrong, and the message says what to do about it."""


class InputError(MarqueeError):
    """A file cannot be read as it is. The message names the file, the line and the fix."""

    def __init__(self, source: str, problem: str, line: int | None = None) -> None:
        super().__init__(source, problem, line)
        self.source, self.problem, self.line = source, problem, line

    def __str__(self) -> str:
        return f"{self.source}{f', line {self.line}' if self.line else ''}: {self.problem}"


class NotEnoughData(MarqueeError, ValueError):
    """There are too few films to fit a model."""


class SchemaError(MarqueeError):
    """Rows do not fit their table. It is a fault of the code that built them."""

    def __init__(self, table: str, faults: list[str]) -> None:
        super().__init__(table, faults)
        self.table, self.faults = table, faults

    def __str__(self) -> str:
        return f"The new {self.table} table breaks its schema: {'; '.join(self.faults)}."


class DamagedTable(MarqueeError):
    """A stored file is not as it was written."""


class Incomplete(MarqueeError):
    """An update did all that it could, but input was refused or an asset failed."""


class OutdatedModel(MarqueeError):
    """A stored model was trained by another version of Marquee."""
