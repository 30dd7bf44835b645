"""`hint`."""

from typing import Any

import click

from winnable.api import hints
from winnable.cli.games import game_options
from winnable.core.console import echo_result, json_flag
from winnable.core.progress import search_progress


@click.command()
@game_options("position", "rules", "hint")
@json_flag
def hint(game: str | None, as_json: bool, **options: Any) -> None:
    """Rank the moves, given only what a player can see.

    Give a deal and the moves played from it, or a file with ?? for each unseen card:

    \b
      1: 4D
      2: ?? 6D
      3: ?? ?? JS
      4: ?? ?? ?? 7S
      5: ??x4 3C
      6: ??x5 8D
      7: ??x6 AC
      stock: ??x24

    For a new game its face-up cards will do. A move names what it turns up:

    \b
      winnable hint --deal "4D 6D JS 7S 3C 8D AC" --moves "AC home, turning up 6S"
    """
    with search_progress():
        result = hints.hint(game, **options)
    echo_result(result, as_json)
