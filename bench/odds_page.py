"""The tables of docs/odds.md and their plot, from the stored summaries."""

import csv
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from winnable.core.figures import COLOURS, STYLE, rendered
from winnable.core.intervals import Interval, wilson
from winnable.rules.klondike import RULE_SETS, named_rules
from winnable.views.study_tables import Table, markdown_table, percent, span

BENCH = Path(__file__).parent
SUMMARY, PLAYERS = BENCH / "odds.json", BENCH / "klondike_fair.csv"
PAGE, PLOT = BENCH.parent / "docs" / "odds.md", BENCH.parent / "docs" / "images" / "odds.png"

# Blake and Gent, JAIR 85, 2026: percent winnable with unlimited passes, and the margin.
PUBLISHED = {
    (1, None, True): (90.480, 0.116),
    (2, None, True): (88.620, 0.135),
    (3, None, True): (81.945, 0.084),
    (4, None, True): (69.337, 0.098),
    (5, None, True): (53.434, 0.099),
    (6, None, True): (35.854, 0.095),
    (7, None, True): (23.779, 0.084),
    (1, None, False): (90.204, 0.093),
    (3, None, False): (81.524, 0.089),
}
PASSES = (1, 2, 3, None)
MAIN = [(name, draw) for name in ("classic", "standard") for draw in (1, 3)]


class Cell(NamedTuple):
    won: int
    deals: int
    unknown: int = 0

    @property
    def rate(self) -> float:
        return self.won / self.deals

    @property
    def interval(self) -> Interval:
        return wilson(*self)

    def columns(self) -> list[str]:
        return [percent(self.rate, self.deals), span(self.interval, self.deals), f"{self.deals:,}"]


Cells = dict[tuple[int, int | None, bool], Cell]


def read_cells(entries: list[dict[str, Any]]) -> Cells:
    return {
        (c["draw"], c["passes"], c["worry_back"]): Cell(c["won"], c["deals"], len(c["unknown"]))
        for c in entries
    }


def page_text(summary: dict[str, Any]) -> str:
    """The page as it stands, with its tables made afresh."""
    grid, main = read_cells(summary["cells"]), read_cells(summary["main_cells"])
    page = PAGE.read_text(encoding="utf-8")
    for table in (_known(grid | main), _pairs(summary["pairs"]), _worrying(grid)):
        place = rf"(<!-- {table.title} -->\n).*?(<!-- end -->)"
        page = re.sub(place, rf"\1\n{markdown_table(table)}\n\n\2", page, count=1, flags=re.S)
    return page


def write_page() -> None:
    summary = json.loads(SUMMARY.read_text())
    PAGE.write_text(page_text(summary), encoding="utf-8")
    grid, main = read_cells(summary["cells"]), read_cells(summary["main_cells"])
    players = list(csv.DictReader(PLAYERS.read_text().splitlines())) if PLAYERS.exists() else []
    with mpl.rc_context(STYLE):
        PLOT.write_bytes(rendered(_figure(grid, main, players), "png", dpi=130))


def _key(name: str, draw: int) -> tuple[int, int | None, bool]:
    rules = named_rules(name, draw)
    return rules.draw, rules.passes, rules.worry_back


def _known(cells: Cells) -> Table:
    header = ["Draw", "Passes", "Worrying back", "Rule set", "Winnable", "95% interval", "Deals"]
    rows = []
    for key in sorted(cells, key=lambda k: (k[0] not in (1, 3), k[0], PASSES.index(k[1]), k[2])):
        draw, passes, worry_back = key
        rules = [str(draw), str(passes or "unlimited"), "yes" if worry_back else "no"]
        published = "{:.3f} ± {:.3f}%".format(*PUBLISHED[key]) if key in PUBLISHED else ""
        rows.append(
            [
                *rules,
                ", ".join(name for name in RULE_SETS if _key(name, draw) == key),
                *cells[key].columns(),
                f"{cells[key].unknown:,}",
                published,
            ]
        )
    return Table("known", [*header, "Unknown", "Published"], rows, 4)


def _pairs(pairs: list[dict[str, Any]]) -> Table:
    header = [
        "Rule set",
        "Draw 1 less draw 3",
        "95% interval",
        "Won only at draw 1",
        "Won only at draw 3",
        "Deals",
    ]
    rows = [
        [
            pair["rules"],
            percent(pair["difference"], pair["deals"], "+"),
            span(Interval(*pair["interval"]), pair["deals"], "+"),
            f"{pair['only_a']:,}",
            f"{pair['only_b']:,}",
            f"{pair['deals']:,}",
        ]
        for pair in pairs
    ]
    return Table("pairs", header, rows, 1)


def _worrying(grid: Cells) -> Table:
    def gain(draw: int, passes: int | None) -> str:
        without, allowed = grid[draw, passes, False], grid[draw, passes, True]
        sure = max(0, allowed.won - without.won - without.unknown)
        most = allowed.won + allowed.unknown - without.won
        interval = wilson(sure, allowed.deals, most - sure)
        return f"{percent(sure / allowed.deals, allowed.deals)} ({span(interval, allowed.deals)})"

    rows = [[str(passes or "unlimited"), gain(1, passes), gain(3, passes)] for passes in PASSES]
    return Table("worrying", ["Passes", "Draw 1", "Draw 3"], rows, 1)


def _figure(grid: Cells, main: Cells, players: list[dict[str, str]]) -> Figure:
    figure = Figure(figsize=(9, 6.4), layout="constrained")
    axes = figure.subplot_mosaic([["who", "who"], ["passes", "draws"]], sharey=True)
    _by_player(axes["who"], main, players)
    _by_passes(axes["passes"], grid)
    _by_draw(axes["draws"], grid)
    axes["who"].set_ylim(0, 1.04)
    axes["who"].yaxis.set_major_formatter(PercentFormatter(1))
    figure.suptitle("Klondike: share of deals won, with 95% intervals", x=0.01, ha="left")
    return figure


def _errors(cells: list[Cell]) -> list[list[float]]:
    return [[c.rate - c.interval.low for c in cells], [c.interval.high - c.rate for c in cells]]


def _sample(cells: list[Cell]) -> str:
    fewest, most = min(c.deals for c in cells), max(c.deals for c in cells)
    return f"{fewest:,}{f' to {most:,}' * (most > fewest)} deals"


def _by_player(axes: Axes, cells: Cells, players: list[dict[str, str]]) -> None:
    def played(player: str) -> dict[int, Cell]:
        """The player's games by their place in MAIN, as each rule set fans its draws."""
        return {
            group: Cell(int(row["won"]), int(row["deals"]))
            for group, (name, draw) in enumerate(MAIN)
            for row in players
            if (row["player"], row["rules"], int(row["draw"])) == (player, name, draw)
            and (draw == 1 or (row["fan"] == "true") == named_rules(name).fan)
        }

    series = [
        ("Greedy: a rule of thumb", played("greedy"), "white"),
        ("Fair: search, hidden cards unseen", played("fair"), COLOURS[3]),
        ("Solver: all cards known", {n: cells[_key(*m)] for n, m in enumerate(MAIN)}, COLOURS[0]),
    ]
    for place, (label, groups, colour) in enumerate(series):
        if row := list(groups.values()):
            bars = axes.bar(
                [group + 0.27 * (place - 1) for group in groups],
                [cell.rate for cell in row],
                width=0.25,
                yerr=_errors(row),
                color=colour,
                edgecolor="black",
                linewidth=0.6,
                label=f"{label} ({_sample(row)})",
            )
            axes.bar_label(bars, [f"{cell.rate:.1%}" for cell in row], padding=2)
    passes = {1: "1 pass", 3: "3 passes", None: "unlimited passes"}
    labels = [f"{name}, draw {draw}\n{passes[_key(name, draw)[1]]}" for name, draw in MAIN]
    axes.set_xticks(range(len(MAIN)), labels)
    axes.grid(visible=False, axis="x")
    axes.legend(loc="upper left")
    axes.set_title("By player")


def _by_passes(axes: Axes, cells: Cells) -> None:
    shown: list[Cell] = []
    for draw, colour, marker in ((1, COLOURS[0], "o"), (3, COLOURS[1], "s")):
        for worry_back in (True, False):
            row = [cells[draw, passes, worry_back] for passes in PASSES]
            shown += row
            axes.errorbar(
                range(len(PASSES)),
                [cell.rate for cell in row],
                _errors(row),
                color=colour,
                marker=marker,
                markersize=4,
                markerfacecolor=colour if worry_back else "white",
                linestyle="-" if worry_back else ":",
                linewidth=1,
                label=f"draw {draw}, {'' if worry_back else 'no '}worrying back",
            )
    axes.set_xticks(range(len(PASSES)), [str(passes or "unlimited") for passes in PASSES])
    axes.set(xlabel="passes through the stock", title=f"All cards known ({_sample(shown)})")
    axes.legend(loc="lower right")


def _by_draw(axes: Axes, cells: Cells) -> None:
    draws = range(1, 8)
    row = [cells[draw, None, True] for draw in draws]
    rates = [cell.rate for cell in row]
    axes.errorbar(
        draws,
        rates,
        _errors(row),
        color=COLOURS[0],
        marker="o",
        markersize=4,
        linewidth=1,
        label="This solver",
    )
    published = [PUBLISHED[draw, None, True][0] / 100 for draw in draws]
    axes.plot(
        draws, published, "D", color="0.3", markersize=8, fillstyle="none", label="Blake and Gent"
    )
    axes.set(xlabel="cards in a draw", title=f"Standard rules, all cards known ({_sample(row)})")
    axes.legend(loc="lower left")


if __name__ == "__main__":
    write_page()
