"""`hint`."""

from typing import Any

import click

from winnable.api import hints
from winnable.cli.games import game_options
from winnable.core.console import announce_compiling, echo_result, json_flag


@click.command()
@game_options("position", "rules", "hint")
@json_flag
def hint(game: str | None, as_json: bool, **options: Any) -> None:
    """Rank the moves, given only what a player can see.

    Give a position with ?? for each unseen card, or a deal and the moves played from it.
    """
    announce_compiling()
    result = hints.hint(game, **options)
    echo_result(result, as_json)
