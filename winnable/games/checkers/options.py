"""The options of the checkers commands, and the limits that apply when none is given."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from winnable.core.options import Option, count, whole
from winnable.games.checkers.formats.records import ALL
from winnable.games.checkers.formats.variants import variant_asked
from winnable.rules.checkers import DEFAULT_VARIANT, VARIANTS
from winnable.solvers.core.budget import DEFAULT_NODES, Budget

NO_LIMIT = 2**62  # nodes


def _game_number(text: str) -> int | str:
    try:
        return ALL if text.lower() == ALL else int(text)
    except ValueError:
        raise ValueError(f"a number or '{ALL}'") from None


class _VariantOption(Option):
    """Takes a variant's other names too, such as `american`."""

    def read(self, value: Any) -> Any:
        return variant_asked(value).name


VARIANT = _VariantOption(
    "variant", f"The rules.  [default: {DEFAULT_VARIANT}]", choices=tuple(VARIANTS)
)
FEN = Option("fen", "A position, such as W:WK27,K23:BK28,12.", metavar="FEN")
PDN = Option("pdn", "A file of games; - is standard input.", metavar="FILE")
PDN_GAME = Option("pdn_game", "Which game; review takes all.  [default: 1]", _game_number, "N")
MOVE = Option("move", "Stop before this move: 12, or 12... for the reply.", metavar="N")
PLY = Option("ply", "Stop after this many plies.  [default: at the end]", whole, "N")

DEPTH = Option("depth", "Plies to search.", whole, "N")
LINES = Option("lines", "How many of the best moves to show.  [default: 3]", whole, "N")
THREADS = Option("jobs", "Threads that search the position.  [default: 1]", whole, "N")
WEIGHTS = Option("weights", "An evaluation from `winnable fit`, or `material`.", metavar="FILE")
TABLES = Option("tables", "Pieces in the endgame tables; 0 for none.  [default: 4]", whole, "N")
ANNOTATED = Option("out", "Write the game as annotated PDN.", metavar="FILE", writes=True)
PLOT = Option("plot", "Draw the evaluation: .png, .svg or .pdf.", metavar="FILE", writes=True)

GAMES = Option("games", "An even number of games.  [default: two for each opening]", count, "N")
JOBS = Option("jobs", "Games played at once.  [default: one for each core]", whole, "N")


def open_budget(limits: Mapping[str, Any], depth: int | None) -> Budget:
    """Only the limits given, except that a depth alone keeps the usual ceiling on nodes."""
    by_depth = depth is not None and "time_limit" not in limits
    return Budget(**{"max_nodes": DEFAULT_NODES if by_depth else NO_LIMIT, **limits})


def or_else(budget: Budget, **usual: Any) -> Budget:
    """An open budget, with the `usual` limit if it has none."""
    unlimited = budget.max_nodes == NO_LIMIT and budget.time_limit is None
    return dataclasses.replace(budget, **usual) if unlimited else budget
