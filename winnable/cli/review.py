"""`winnable review`."""

from pathlib import Path
from typing import Any

import click

from winnable.api import deals as api
from winnable.cli.games import game_options
from winnable.cli.replay import html_flag, write_page
from winnable.core.console import echo_result, json_flag
from winnable.core.progress import search_progress


@click.command()
@game_options("position", "rules", "review", "budget")
@html_flag
@json_flag
def review(game: str | None, html: Path | None, as_json: bool, **options: Any) -> int:
    """Find the move that lost a game, and what would have won.

    The budget is for each position searched. Exits with 3 if it left a solitaire move unjudged.
    """
    with search_progress():
        result = api.review(game, **options)
    echo_result(result, as_json)
    write_page(html, result)
    return result.exit_status
