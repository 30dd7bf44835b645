"""`winnable report` and `winnable seeds`, which read saved studies."""

import itertools
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from winnable.cli.study import check_plot
from winnable.core.console import echo_json, flags, json_flag, output_file, takes_standard_output
from winnable.rules.errors import InputError
from winnable.studies.options import FILTERS, PANEL

DEFAULT_PAGE = Path("report.html")


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@output_file("--html", f"Write the page here.  [default: {DEFAULT_PAGE}, if nothing else is asked]")
@output_file("--markdown", "Write the tables as Markdown.")
@output_file("--csv", "Write the rates and differences as CSV.")
@output_file("--plot", "Draw one study, or several compared: .png, .svg or .pdf.")
@flags(PANEL)
@json_flag
def report(
    folders: Sequence[str],
    as_json: bool,
    plot: Path | None,
    panel: str | None,
    **files: Path | None,
) -> None:
    """Make tables and plots from saved studies. A FILE of - is standard output."""
    from winnable.api import studies

    check_plot(plot, panel, *folders)
    if not (as_json or plot or any(files.values())):
        files["html"] = DEFAULT_PAGE
    piped = takes_standard_output(as_json, *files.values())
    found = studies.report(*folders, **files)
    if as_json:
        echo_json({"reports": [findings.to_json() for findings in found]})
    elif not piped:
        click.echo("\n\n".join(map(str, found)))
    if plot is not None:
        if len(folders) > 1 and (
            len(found) != len(folders) + 1 or len(found[-1].studies) != len(folders)
        ):
            raise InputError("--plot takes one folder, or single studies of the same deals")
        found[-1].plot(plot, panel=panel)
    for file in (*files.values(), plot):
        if file is not None and str(file) != "-":
            click.echo(f"Wrote {file}", err=True)


@click.command()
@click.argument("folder", metavar="DIR")
@flags(*FILTERS)
@click.option("--limit", type=click.IntRange(1, 2**62), metavar="N", help="Stop after N seeds.")
@json_flag
def seeds(folder: str, limit: int | None, as_json: bool, **filters: Any) -> None:
    """List the seeds of a saved study that match a filter."""
    from winnable.api.studies import load

    chosen = itertools.islice(load(folder).select_seeds(**filters), limit)
    if as_json:
        echo_json({"seeds": list(chosen)})
    else:
        sys.stdout.writelines(map("{}\n".format, chosen))
