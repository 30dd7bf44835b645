"""Measure the players who see only the cards shown, and write the table of docs/fair.md.

python -m bench.klondike_fair                 # play, resuming the folders under fair/; then write
python -m bench.klondike_fair --time          # CPU time for a game, on one core
python -m bench.klondike_fair classic-1 --deals 5000
"""

import csv
import re
import time
from pathlib import Path
from typing import Any

import click

import winnable
from winnable.core.intervals import wilson
from winnable.core.options import count
from winnable.core.players import Start
from winnable.games.registry import find_game
from winnable.games.requests import find_player
from winnable.rules.klondike import deal, named_rules
from winnable.solvers.core.budget import Budget
from winnable.views.study_tables import Table, markdown_table

RESULTS = Path(__file__).with_suffix(".csv")
PAGE = Path(__file__).parent.parent / "docs" / "fair.md"

ROWS = {  # the rule set, the draw, and whether it is fanned
    "standard-3": ("standard", 3, True),
    "standard-1": ("standard", 1, True),
    "classic-3-fan": ("classic", 3, True),
    "classic-3": ("classic", 3, False),
    "classic-1": ("classic", 1, False),
    "vegas-3": ("vegas", 3, True),
    "vegas-1": ("vegas", 1, True),
}
COLUMNS = ("row", "player", "rules", "draw", "fan", "deals", "won", "payout", "payout_margin")
TIMED_GAMES = 100
GREEDY, FAIR = (find_player(find_game("klondike"), name) for name in ("greedy", "fair"))

Results = dict[tuple[str, str], dict[str, Any]]


def measure(row: str, player: str, deals: int, folder: Path, jobs: int | None) -> dict[str, Any]:
    name, draw, fan = ROWS[row]
    side = {"player": player, "rules": name, "draw": draw, "fan": fan}
    study = winnable.study(**side, deals=deals, out=folder / f"{player}-{row}", jobs=jobs)
    result = side | {"row": row, "fan": str(fan).lower(), "deals": study.deals, "won": study.won}
    if payout := study.payout:
        margin = payout.interval.high - payout.value
        result |= {"payout": f"{payout.value:.2f}", "payout_margin": f"{margin:.2f}"}
    return result


def read_results() -> Results:
    lines = RESULTS.read_text().splitlines() if RESULTS.exists() else []
    return {(result["row"], result["player"]): result for result in csv.DictReader(lines)}


def write_results(results: Results) -> None:
    with RESULTS.open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(results[key] for key in sorted(results))


def table_of(results: Results) -> Table:
    lines = []
    for row, (name, draw, fan) in ROWS.items():
        flag = "" if fan == named_rules(name).fan else ", fanned"
        for player in (GREEDY.name, FAIR.name):
            if result := results.get((row, player)):
                lines.append([f"{name}, draw {draw}{flag}", player, *_figures(result)])
    return Table("players", ["Rules", "Player", "Won", "95% interval", "Payout", "Deals"], lines, 2)


def _figures(result: dict[str, Any]) -> list[str]:
    won, deals = int(result["won"]), int(result["deals"])
    low, high = wilson(won, deals)
    money = ""
    if payout := result.get("payout"):
        sign = "-" if payout.startswith("-") else "+"
        money = f"{sign}${payout.lstrip('-')} ± {result['payout_margin']}"
    return [f"{won / deals:.1%}", f"{100 * low:.1f} to {high:.1%}", money, f"{deals:,}"]


def write_page(results: Results) -> None:
    table = markdown_table(table_of(results))
    place = re.compile(r"(?<=<!-- players -->\n).*?(?=<!-- end -->)", re.S)
    PAGE.write_text(place.sub(f"\n{table}\n\n", PAGE.read_text(encoding="utf-8")), encoding="utf-8")


def time_games(row: str) -> None:
    name, draw, fan = ROWS[row]
    for player in (GREEDY, FAIR):
        play = player.prepare(named_rules(name, draw, fan=fan), Budget())
        started = time.process_time()
        nodes = (
            sum(play(Start(deal(seed))).nodes for seed in range(1, TIMED_GAMES + 1)) / TIMED_GAMES
        )
        each = (time.process_time() - started) / TIMED_GAMES
        print(f"{row:14} {player.name:7} {1000 * each:7.2f} ms {nodes:9,.0f} nodes", flush=True)


@click.command(help=__doc__.partition("\n")[0], context_settings={"show_default": True})
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--deals", type=count, default="2000", help="For the fair player: seeds 1 to N.")
@click.option("--greedy-deals", type=count, default="10k", help="For the greedy player.")
@click.option("--folder", type=Path, default="fair", help="Where the games' rows are kept.")
@click.option("--jobs", type=int, help="Worker processes.")
@click.option("--time", "timing", is_flag=True, help=f"Only time {TIMED_GAMES} games a row.")
def main(
    rows: tuple[str, ...], deals: int, greedy_deals: int, timing: bool, **conduct: Any
) -> None:
    for row in rows or ROWS:
        if timing:
            time_games(row)
            continue
        results = {}
        for player, number in ((GREEDY.name, greedy_deals), (FAIR.name, deals)):
            results[row, player] = measure(row, player, number, **conduct)
            print(row, player, *_figures(results[row, player]), sep="  ", flush=True)
        results = read_results() | results
        write_results(results)
        write_page(results)


if __name__ == "__main__":
    main()
