"""`solve`."""

from pathlib import Path
from typing import Any

import click

from winnable.api import deals as api
from winnable.cli.games import game_options
from winnable.cli.replay import html_flag, write_page
from winnable.core.cards.game import CardGame
from winnable.core.console import echo_result, json_flag
from winnable.core.game import Result
from winnable.core.options import given
from winnable.core.progress import search_progress
from winnable.core.text import warn


@click.command()
@game_options("position", "rules", "solve", "budget")
@html_flag
@json_flag
def solve(game: str | None, html: Path | None, as_json: bool, **options: Any) -> int:
    """Decide one deal, or analyse one position.

    Exits with 0 for an answer, 2 for bad input, and 3 if the budget ran out on a solitaire deal.
    """
    with search_progress():
        result = api.solve(game, **options)
    _point_to_usual_rules(result, options)
    echo_result(result, as_json)
    write_page(html, result)
    return result.exit_status


def _point_to_usual_rules(result: Result, options: dict[str, Any]) -> None:
    """A deal from another program that is lost only says so under rules that nobody named."""
    game, rules = result.deal.game, result.deal.rules
    foreign = "deal" in options or options.get("numbering", "native") != "native"
    if not (foreign and result.verdict == "unwinnable" and isinstance(game, CardGame)):
        return
    if game.usual_flags and not given(options).keys() & {"rule", "passes", *game.usual_rules}:
        draw = {key: value for key, value in game.rules_json(rules).items() if key == "draw"}
        if rules == game.rules(**draw):
            warn(f"these are the printed rules; most programs play {game.usual_flags}")
