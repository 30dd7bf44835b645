"""`winnable report` and `winnable seeds`, which read saved studies."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from winnable.core.console import echo_json, flags, json_flag, output_file, takes_standard_output
from winnable.studies.options import FILTERS

DEFAULT_PAGE = Path("report.html")


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@output_file("--html", f"Write the page here.  [default: {DEFAULT_PAGE}, if nothing else is asked]")
@output_file("--markdown", "Write the tables as Markdown.")
@output_file("--csv", "Write the rates and differences as CSV.")
@json_flag
def report(folders: Sequence[str], as_json: bool, **files: Path | None) -> None:
    """Make tables and plots from saved studies. A FILE of - is standard output."""
    from winnable.api import studies

    if not as_json and not any(files.values()):
        files["html"] = DEFAULT_PAGE
    piped = takes_standard_output(as_json, *files.values())
    found = studies.report(*folders, **files)
    if as_json:
        echo_json({"reports": [findings.to_json() for findings in found]})
    elif not piped:
        click.echo("\n\n".join(map(str, found)))
    for file in files.values():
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
        for seed in chosen:
            print(seed)
