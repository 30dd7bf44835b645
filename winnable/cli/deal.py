"""`winnable deal`."""

from pathlib import Path
from typing import Any

import click

from winnable.api import deals as api
from winnable.cli.games import game_options
from winnable.cli.replay import html_flag, write_page
from winnable.core.console import echo_result, flag, json_flag
from winnable.core.options import Option
from winnable.games.registry import all_games
from winnable.rules.errors import InputError

_FORMATS = tuple(dict.fromkeys(name for game in all_games() for name in game.deal_formats))


@click.command()
@game_options("position", "rules")
@flag(Option("format", "Write the deal in this format.", choices=_FORMATS))
@html_flag
@json_flag
def deal(
    game: str | None, format: str | None, html: Path | None, as_json: bool, **options: Any
) -> None:
    """Show or export a deal."""
    if as_json and format not in (None, "json"):
        raise InputError("give either --json or --format")
    if format is not None and str(html) == "-":
        raise InputError("only one of --format and --html - can have standard output")
    dealt = api.deal(game, **options)
    if as_json or format is None:
        echo_result(dealt, as_json)
    else:
        format = Option("format", "", choices=dealt.game.deal_formats).read(format)
        click.echo(dealt.game.write_deal(dealt, format).rstrip("\n"))
    write_page(html, dealt)
