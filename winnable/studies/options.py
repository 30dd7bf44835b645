"""The options of `study`, `compare` and `seeds` that are the same for every game."""

from collections.abc import Sequence
from typing import Any

from winnable.core.options import NUMBERING, Option, count, sort_options, truth, whole

DEFAULT_DEALS = 1000


def share(text: str) -> float:
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise ValueError("a share such as 0.1% or 0.001") from None


SAMPLE = (
    Option("deals", f"Play seeds 1 to N.  [default: {DEFAULT_DEALS}]", count, "N"),
    Option("seeds", "Play seeds A to B inclusive, a list, or those of a file.", metavar="A..B"),
    Option("precision", "Play until the 95% intervals are within this, either way.", share, "0.1%"),
    Option("deal", "Play the deals of a file; - is standard input.", metavar="FILE"),
    NUMBERING,
)
WHERE = (
    Option("jobs", "Worker processes.  [default: every core that there is memory for]", whole, "N"),
    Option("scheduler", "Run on the Dask cluster at this address.", metavar="ADDRESS"),
    Option("out", "Keep the rows in this folder, resuming what it holds.", metavar="DIR"),
)
FEATURES = Option("features", "Add plain facts about each deal to its rows.", truth)
CONDUCT = (
    *WHERE,
    Option("csv", "Write a row for each deal.", metavar="FILE"),
    FEATURES,
    Option("progress", "Show progress on standard error.", truth),
    Option("keep_rows", "Keep the rows in memory when there is no folder.", truth),
)
PLAYER = Option(
    "player",
    "Who plays: by default the game's first player; or your own strategy, as module:function.",
    metavar="NAME",
)
IMPLY = Option("imply", "Skip the searches that another side's verdict settles.", truth)

PANEL = Option(
    "panel",
    "Draw only this panel of the figure.",
    choices=("rates", "differences", "settling", "effort", "scores", "lengths"),
)

DIFFICULTIES = ("easy", "medium", "hard")

FILTERS = (
    Option(
        "verdict",
        "The verdict wanted, or any; for a comparison, one for all sides or one for each, with "
        "commas between.  [default: winnable or won]",
        metavar="WORD",
    ),
    Option("difficulty", "A third of the matching deals, by nodes searched.", choices=DIFFICULTIES),
    Option("min_length", "The fewest moves in the line found.", whole, "N"),
    Option("max_length", "The most moves in the line found.", whole, "N"),
    Option("side", "Whose nodes and lines count, by its letter.  [default: A]", metavar="LETTER"),
)


def take(values: dict[str, Any], options: Sequence[Option]) -> dict[str, Any]:
    """Remove these options from `values`, and return the ones given, read."""
    taken = {option.name: values.pop(option.name, None) for option in options}
    return sort_options(taken, "a study", options)[0]
