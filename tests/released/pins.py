"""One small, fixed piece of work for every search and player, through the public API alone.

`python tests/released/pins.py NAME...` records the present results of those pins. Do that only
for a search that was changed on purpose.
"""

import hashlib
import json
import sys
from pathlib import Path

import winnable

FILE = Path(__file__).with_name("pins.json")


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def study(game, deals, **options):
    def totals():
        rows = winnable.study(game, deals=deals, jobs=1, **options).rows
        sums = {name: int(rows[name].sum()) for name in ("nodes", "length", "score")}
        return sums | {"verdicts": "".join(verdict[0] for verdict in rows.verdict)}

    return totals


def answer(function, fields, game, **options):
    def chosen():
        document = getattr(winnable, function)(game, **options).to_json()
        values = {name: document[name] for name in fields.split()}
        return {k: digest(v) if isinstance(v, list) else v for k, v in values.items()}

    return chosen


STANDARD = {"rules": "standard", "draw": 3}
LINE, ANALYSIS = "verdict nodes length moves", "best_move score nodes pv"
PINS = {
    "klondike solver standard": study("klondike", 20, **STANDARD),
    "klondike solver classic": study("klondike", 20, draw=3),
    "klondike best score": study("klondike", 6, best_score=True, max_nodes=100_000),
    "klondike line": answer("solve", LINE, "klondike", seed=42, draw=3),
    "klondike shortest": answer(
        "solve", LINE, "klondike", seed=3, shortest=True, max_nodes=200_000, **STANDARD
    ),
    "klondike greedy standard": study("klondike", 30, player="greedy", **STANDARD),
    "klondike greedy classic": study("klondike", 30, player="greedy", draw=3),
    "klondike fair standard": study("klondike", 4, player="fair", effort=500, **STANDARD),
    "klondike fair classic": study("klondike", 4, player="fair", effort=500, draw=3),
    "klondike fair vegas": study("klondike", 4, player="fair", effort=500, rules="vegas"),
    "klondike hint": answer("hint", "view choices", "klondike", seed=3, effort=2000),
    "hopscotch solver": study("hopscotch", 10),
    "hopscotch solver two reserves": study("hopscotch", 4, reserves=2, max_nodes=20_000),
    "hopscotch best score": study("hopscotch", 3, reserves=1, best_score=True, max_nodes=20_000),
    "hopscotch greedy": study("hopscotch", 30, player="greedy"),
    "hopscotch fair": study("hopscotch", 3, player="fair", effort=4),
    "hopscotch hint": answer("hint", "choices", "hopscotch", seed=3, moves="draw\n", effort=8),
    "checkers casual": answer("solve", ANALYSIS, "checkers", seed=1, depth=9),
    "checkers english": answer("solve", ANALYSIS, "checkers", variant="english", depth=9),
    "checkers self-play": study("checkers", 3, variant="english", max_nodes=2000),
}

if __name__ == "__main__":
    stored = json.loads(FILE.read_text()) if FILE.exists() else {}
    stored |= {name: PINS[name]() for name in sys.argv[1:] or PINS}
    FILE.write_text(json.dumps(stored, indent=1) + "\n")
