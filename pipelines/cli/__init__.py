"""The `marquee` command. Modules here import the heavy libraries inside commands, so that help is instant."""

import importlib
import io
import logging
import pkgutil
import sqlite3
import sys
from typing import Any

import click

from marquee.errors import MarqueeError
from pipelines.cli.common import folder_options


class _Marquee(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MarqueeError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except Exception as error:
            cause = _storage_fault(error)
            if cause is None:
                raise
            raise click.ClickException(
                f"{cause}. The stored tables are whole; fix that and run again."
            ) from error


def _storage_fault(error: BaseException | None) -> BaseException | None:
    """A full disk or a lacking permission, however deeply Dagster has wrapped it."""
    seen: list[BaseException] = []
    while error is not None and error not in seen:  # Dagster's chains run in a circle
        if isinstance(error, OSError | sqlite3.OperationalError):
            return error
        seen.append(error)
        error = error.__cause__ or error.__context__
    return None


@click.group(cls=_Marquee)
@click.version_option(package_name="marquee-boxoffice")
@folder_options
def main() -> None:
    """Forecast the box office from public data: openings, weekend charts and final totals."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # on Windows a pipe has a code page, which few titles fit
    log = logging.getLogger("marquee")
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.INFO)
    log.propagate = False


for _found in pkgutil.iter_modules(__path__):
    for _value in vars(importlib.import_module(f"{__name__}.{_found.name}")).values():
        if isinstance(_value, click.Command):
            main.add_command(folder_options(_value))
