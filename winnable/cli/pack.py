"""`winnable pack`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from winnable.cli.games import game_options
from winnable.core.console import (
    echo_json,
    flag,
    flags,
    json_flag,
    takes_standard_output,
)
from winnable.core.progress import announce_compiling
from winnable.core.solitaire.grades import GRADE_NAMES
from winnable.rules.errors import InputError
from winnable.studies.pack_options import GRADES, OPTIONS


@click.command()
@game_options("rules")
@flag(GRADES, repeats=True)
@flags(*OPTIONS)
@json_flag
def pack(game: str | None, out: str | None, as_json: bool, **options: Any) -> None:
    """Write winnable deals, with grades and short solutions.

    The grades run from 1, the easiest, to 5. The file is the same for any --jobs.
    """
    from winnable.api import packs as api

    if out is None:
        raise InputError("name the file to write with --out; - is standard output")
    quiet = takes_standard_output(as_json, Path(out))
    announce_compiling()
    found = api.packed_deals(game, options | {"out": out, "progress": True})
    counts = Counter(packed.grade for packed in found)
    if as_json:
        grades = {grade: counts[grade] for grade in GRADE_NAMES}
        echo_json({"out": out, "deals": counts.total(), "grades": grades})
    elif not quiet:
        grades_told = ", ".join(f"{n:,} of grade {grade}" for grade, n in sorted(counts.items()))
        click.echo(f"Wrote {out}: {grades_told}.")
