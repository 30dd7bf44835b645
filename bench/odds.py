"""Compute Klondike's table of odds, and write it into the manual.

python -m bench.odds                  # play, resuming the folders under odds/; then write
python -m bench.odds --part draws     # play one part, and write nothing
python -m bench.odds_page             # only write the tables and the plot, from bench/odds.json
"""

import itertools
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

import winnable
from bench.odds_page import MAIN, SUMMARY, write_page
from winnable.core.options import count

GRID = {"passes": [1, 2, 3, "unlimited"], "worry_back": [False, True], "imply": True}
COMPARISONS: dict[str, dict[str, Any]] = {
    "draws": {"rules": "standard", "draw": [2, 4, 5, 6, 7]},
    "passes-3": {"draw": 3, **GRID},
    "passes-1": {"draw": 1, **GRID},
}
# Searched apart, with nothing implied, so that each is a check on the others.
STUDIES = {f"{rules}-{draw}": {"rules": rules, "draw": draw} for rules, draw in MAIN}
PARTS = (*COMPARISONS, *STUDIES)


def play(part: str, folder: Path, deals: int, main_deals: int, **options: Any) -> object:
    options |= {"out": folder / part, "progress": True}
    if part in STUDIES:
        return winnable.study(**STUDIES[part], deals=main_deals, **options)
    return winnable.compare(**COMPARISONS[part], deals=deals, **options)


def contradictions(studies: Iterable[winnable.Study]) -> Iterator[str]:
    """The deals that are won under some rules and lost under looser ones, or the same ones."""
    found = [(study, study.rows.set_index("seed").verdict) for study in studies]
    for (strict, wins), (loose, losses) in itertools.permutations(found, 2):
        if loose.rules.is_looser(strict.rules):
            won, lost = wins.index[wins == "winnable"], losses.index[losses == "unwinnable"]
            for seed in won.intersection(lost):
                yield f"seed {seed} is won under {strict.label} but lost under {loose.label}"


def cell(study: winnable.Study) -> dict[str, Any]:
    rows = study.rows
    unknown = rows.seed[rows.verdict == "unknown"].tolist()
    return study.to_json()["rules"] | {"deals": study.deals, "won": study.won, "unknown": unknown}


def draws_compared(folder: Path, rules: str) -> dict[str, Any]:
    both: Any = winnable.report(folder / f"{rules}-1", folder / f"{rules}-3")[-1]
    return {"rules": rules, "deals": both.deals} | both.pairs[0].to_json()


def summary(folder: Path) -> dict[str, Any]:
    parts = {part: winnable.load(folder / part).studies for part in PARTS}
    studies = [*itertools.chain(*parts.values())]
    if faults := list(contradictions(studies)):
        raise click.ClickException("\n".join(faults))
    return {
        "version": winnable.__version__,
        "max_nodes": min(study.side.budget.max_nodes for study in studies),
        "cells": [cell(study) for part in COMPARISONS for study in parts[part]],
        "main_cells": [cell(study) for part in STUDIES for study in parts[part]],
        "pairs": [draws_compared(folder, rules) for rules in ("classic", "standard")],
    }


@click.command(help=__doc__.partition("\n")[0], context_settings={"show_default": True})
@click.option("--part", "only", type=click.Choice(PARTS), multiple=True, help="Play only these.")
@click.option("--deals", type=count, default="10k", help="Deals for each cell.")
@click.option("--main-deals", type=count, default="100k", help="Deals for classic and standard.")
@click.option("--max-nodes", type=count, default="500M", help="Budget for each search.")
@click.option("--folder", type=Path, default="odds", help="Where the rows are kept.")
@click.option("--jobs", type=int, help="Worker processes.")
@click.option("--scheduler", help="A Dask cluster's address.")
@click.option("--no-play", is_flag=True, help="Write the table from the folders as they stand.")
def main(only: tuple[str, ...], no_play: bool, folder: Path, **options: Any) -> None:
    for part in () if no_play else only or PARTS:
        click.echo(f"{play(part, folder, **options)}\n")
    if not only:
        SUMMARY.write_text(json.dumps(summary(folder), indent=1) + "\n")
        write_page()


if __name__ == "__main__":
    main()
