"""The commands that only checkers has."""

import functools
import sys
from pathlib import Path
from typing import Any

import click

from winnable.core.console import (
    ILLEGAL_MOVE,
    echo_json,
    flags,
    json_flag,
    output_file,
    takes_standard_output,
)
from winnable.core.files import text_output
from winnable.core.options import Option, sort_options, whole
from winnable.core.progress import announce_compiling
from winnable.games.checkers import matches, tools
from winnable.games.checkers.formats.pdn import grouped, read_pdn
from winnable.games.checkers.formats.records import write_pdn
from winnable.games.checkers.hub import server
from winnable.games.checkers.hub.protocol import MAX_LINE
from winnable.games.checkers.options import FEN, GAMES, JOBS, VARIANT

_GAME = click.option("--game", type=click.Choice(["checkers"]), expose_value=False, hidden=True)

_PERFT = (Option("depth", "Plies to count.  [default: 8]", whole, "N"), VARIANT, FEN)
_ENDGAMES = (VARIANT, *tools.ENDGAME_OPTIONS)
_FIT = (VARIANT, *tools.FIT_OPTIONS)


def _show(result: Any, as_json: bool) -> None:
    if as_json:
        echo_json(result.to_json())
    else:
        click.echo(result)


@click.command()
@_GAME
@flags(*_PERFT)
@json_flag
def perft(as_json: bool, **options: Any) -> None:
    """Count the checkers move sequences of each length."""
    (given,) = sort_options(options, "perft", _PERFT)
    announce_compiling()
    counts = tools.perft_counts(given.get("depth", 8), given.get("variant"), given.get("fen"))
    if as_json:
        echo_json({"counts": list(counts)})
    else:
        for depth, leaves in enumerate(counts, 1):
            click.echo(f"{depth:2} {leaves:>17,}")


@click.command()
@_GAME
@flags(*_ENDGAMES)
@json_flag
def endgames(as_json: bool, **options: Any) -> None:
    """Build checkers endgame tables, and count their results."""
    (given,) = sort_options(options, "endgames", _ENDGAMES)
    announce_compiling()
    _show(tools.endgames(**given), as_json)


@click.command()
@_GAME
@click.option("--a", "-a", metavar="SETTINGS", help='Side A, such as "depth=8 tables=0".')
@click.option("--b", "-b", metavar="SETTINGS", help="Side B.")
@flags(VARIANT, GAMES, JOBS, *matches.SETTINGS)
@output_file("--pdn", "Save the games.")
@json_flag
def match(as_json: bool, **options: Any) -> None:
    """Play a match between two checkers engines or settings.

    Each three-move opening is played with both colours. A side's settings are depth, max-nodes,
    time-limit, memory, weights and tables; given as flags, they apply to both sides. A side with
    no limit searches 20,000 nodes a move.

    A side such as "hub='./engine hub' time-limit=0.1" is an outside engine that speaks the Hub
    protocol. It forfeits a game in which it crashes, hangs or plays an illegal move.
    """
    announce_compiling()
    result = matches.match(**options)
    if takes_standard_output(as_json, options["pdn"]):
        click.echo(result, err=True)
    else:
        _show(result, as_json)


@click.command()
@_GAME
@flags(*server.SETTINGS)
def hub(**options: Any) -> None:
    """Be a checkers engine that speaks the Hub protocol.

    It uses standard input and output. The parameters variant, threads and memory override the
    flags.
    """
    lines = iter(functools.partial(sys.stdin.buffer.readline, MAX_LINE), b"") if sys.stdin else ()
    server.Server(click.echo, **options).serve(lines)


@click.command()
@_GAME
@click.argument("out", metavar="FILE")
@flags(*_FIT)
def fit(out: str, **options: Any) -> None:
    """Fit a checkers evaluation to self-play, and save it in FILE."""
    (given,) = sort_options(options, "fit", _FIT)
    announce_compiling()
    path = tools.fit(out, **given)
    click.echo(f"Saved {path}. Use it with --weights.")


@click.command()
@click.argument("file")
@flags(Option("variant", "For games with no GameType tag.", choices=VARIANT.choices))
@output_file("--out", "Write the games that load as PDN 3.0; - is standard output.")
@json_flag
def pdn(file: str, variant: str | None, out: Path | None, as_json: bool) -> int:
    """List and check the checkers games of a PDN file.

    Exits with 1 if a game does not load.
    """
    read = read_pdn(file, variant)
    notes = [note for game in read for note in game.notes]
    piped = takes_standard_output(as_json, out)
    if out is not None and read.games:
        with text_output(out) as stream:
            stream.writelines(map(write_pdn, read))
    if as_json:
        games = [
            {"number": game.number, "variant": game.variant.name, "tags": dict(game.tags)}
            | {"result": game.result, "plies": len(game.plies)}
            for game in read
        ]
        fits = [other.name for other in read.also_fits]
        echo_json({"games": games, "also_fits": fits, "notes": notes, "errors": read.errors})
    else:
        for game in () if piped else read.games:
            facts = f"{game.variant.name:9} {len(game.plies):3} plies  {game.result:7}"
            click.echo(f"{game.number:4}  {facts}  {game.title}".rstrip())
        for line in (*grouped(notes), *read.errors):
            click.echo(line[0].upper() + line[1:], err=piped)
        click.echo(f"Loaded {len(read.games):,} of {len(read):,}.", err=piped)
    return ILLEGAL_MOVE if read.errors else 0
