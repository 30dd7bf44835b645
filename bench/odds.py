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
MAIN_DEALS = dict.fromkeys(STUDIES, 1_000_000) | {"standard-3": 10_000_000}
RULE_KEYS = ("draw", "passes", "worry_back")
PARTS = (*COMPARISONS, *STUDIES)


def play(part: str, folder: Path, deals: int, main_deals: int | None, **options: Any) -> object:
    options |= {"out": folder / part, "progress": True}
    if part in STUDIES:
        return winnable.study(**STUDIES[part], deals=main_deals or MAIN_DEALS[part], **options)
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
    if (rows.seed.min(), rows.seed.max()) != (1, study.deals):
        raise click.ClickException(f"the deals of {study.label} are not seeds 1 to {study.deals}")
    rules = {key: getattr(study.rules, key) for key in RULE_KEYS}
    return rules | {"deals": study.deals, "won": study.won, "unknown": unknown}


def draws_compared(folder: Path, rules: str) -> dict[str, Any]:
    both: Any = winnable.report(folder / f"{rules}-1", folder / f"{rules}-3")[-1]
    return {"rules": rules, "deals": both.deals} | both.pairs[0].to_json()


def summary(folder: Path) -> dict[str, Any]:
    """The stored summary, with the parts that have folders made afresh."""
    stored: dict[str, Any] = json.loads(SUMMARY.read_text())
    parts = {p: winnable.load(folder / p).studies for p in PARTS if (folder / p).is_dir()}
    if not parts:
        raise click.ClickException(f"{folder} holds none of the folders {', '.join(PARTS)}")
    if faults := list(contradictions(itertools.chain(*parts.values()))):
        raise click.ClickException("\n".join(faults))
    for part, studies in parts.items():
        cells = stored["main_cells" if part in STUDIES else "cells"]
        for new in map(cell, studies):
            cells[:] = [new if all(old[k] == new[k] for k in RULE_KEYS) else old for old in cells]
    for place, pair in enumerate(stored["pairs"]):
        if {f"{pair['rules']}-1", f"{pair['rules']}-3"} <= parts.keys():
            stored["pairs"][place] = draws_compared(folder, pair["rules"])
    return stored


@click.command(help=__doc__.partition("\n")[0], context_settings={"show_default": True})
@click.option("--part", "only", type=click.Choice(PARTS), multiple=True, help="Play only these.")
@click.option("--deals", type=count, default="10k", help="Deals for each cell.")
@click.option("--main-deals", type=count, help="For classic and standard.  [default: 1M or 10M]")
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
