"""`winnable games`."""

from textwrap import fill
from typing import Any

import click

from winnable.cli.games import game_options
from winnable.core.console import echo_json, json_flag
from winnable.core.game import AnyGame
from winnable.core.options import flag_of, given, sort_options
from winnable.games.registry import all_games, engine_for
from winnable.games.requests import resolve
from winnable.rules.errors import InputError

WIDTH = 80


@click.command()
@click.argument("name", required=False)
@game_options("rules")
@json_flag
def games(name: str | None, game: str | None, as_json: bool, **options: Any) -> None:
    """List the games, or state the rules of the one named."""
    if name and game:
        raise InputError("name the game once")
    if not (name or game or given(options)):
        entries = [_entry(each, each.rules()) for each in all_games()]
        width = max(len(entry["game"]) for entry in entries) + 2
        lines = (
            fill(
                e["summary"],
                WIDTH,
                initial_indent=e["game"].ljust(width),
                subsequent_indent=" " * width,
            )
            for e in entries
        )
        echo_json({"games": entries}) if as_json else click.echo("\n".join(lines))
        return
    found, values = resolve(name or game, options)
    (chosen,) = sort_options(values, found.name, found.rule_options)
    engine = engine_for(found, chosen)
    entry = _entry(engine, engine.rules(**chosen))
    stated = (f"{flag_of(key)[2:]}={_written(value)}" for key, value in entry["rules"].items())
    blocks = [
        f"{entry['title']}: {entry['summary']}",
        entry["text"],
        f"For --rule: {' '.join(stated)}",
    ]
    text = "\n\n".join(fill(block, WIDTH, break_on_hyphens=False) for block in blocks)
    echo_json(entry) if as_json else click.echo(text)


def _entry(game: AnyGame, rules: Any) -> dict[str, Any]:
    words = {"summary": game.describe(rules), "text": game.explain(rules)}
    return {"game": game.name, "title": game.title, "rules": game.rules_json(rules)} | words


def _written(value: Any) -> str:
    return "unlimited" if value is None else str(value).lower().replace(" ", "")
