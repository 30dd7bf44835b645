"""`solve`."""

from pathlib import Path
from typing import Any

import click

from winnable.api import deals as api
from winnable.cli.games import game_options
from winnable.cli.replay import html_flag, write_page
from winnable.core.console import announce_compiling, echo_result, json_flag


@click.command()
@game_options("position", "rules", "solve", "budget")
@html_flag
@json_flag
def solve(game: str | None, html: Path | None, as_json: bool, **options: Any) -> int:
    """Decide one deal, or analyse one position.

    Exits with 0 for an answer, 2 for bad input, and 3 if the budget ran out on a solitaire deal.
    """
    announce_compiling()
    result = api.solve(game, **options)
    echo_result(result, as_json)
    write_page(html, result)
    return result.exit_status
