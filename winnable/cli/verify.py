"""`winnable verify`."""

from typing import Any

import click

from winnable.api import deals as api
from winnable.cli.games import game_options
from winnable.core.console import ILLEGAL_MOVE, echo_json, json_flag


@click.command()
@game_options("position", "rules")
@json_flag
def verify(game: str | None, as_json: bool, **options: Any) -> int:
    """Replay a line of moves under the rules.

    Exits with 1 if a move is illegal.
    """
    result = api.verify(game, **options)
    if as_json:
        echo_json(result.to_json())
    else:
        click.echo(result)
    return 0 if result.legal else ILLEGAL_MOVE
