"""`winnable study` and `winnable compare`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from winnable.cli.games import game_options
from winnable.core.console import (
    echo_json,
    flag,
    flags,
    json_flag,
    output_file,
    takes_standard_output,
)
from winnable.core.files import check_outside, plot_format
from winnable.core.options import settings_in
from winnable.core.progress import announce_compiling
from winnable.games.registry import all_games
from winnable.rules.errors import InputError
from winnable.studies.options import FEATURES, IMPLY, PANEL, SAMPLE, WHERE
from winnable.studies.options import PLAYER as ANY_PLAYER

_PLAYERS = "; ".join(
    dict.fromkeys(
        f"{', '.join(player.name for player in game.players)} ({game.family})"
        for game in all_games()
    )
)
PLAYER = replace(ANY_PLAYER, help=f"{ANY_PLAYER.help} The names: {_PLAYERS}.")


def _study_options(command: Callable[..., None]) -> Callable[..., None]:
    for decorate in (
        json_flag,
        flag(PANEL),
        output_file("--plot", "Draw a figure: .png, .svg or .pdf."),
        output_file("--csv", "Write a row for each deal; - is standard output."),
        flags(*SAMPLE, *WHERE, FEATURES),
    ):
        command = decorate(command)
    return command


@click.command()
@game_options("rules", "player", "budget")
@flag(PLAYER)
@_study_options
def study(**options: Any) -> None:
    """Play many deals and give the win rate."""
    from winnable.api import studies as api

    _conduct(api.study, **options)


@click.command()
@game_options("rules", "player", "budget", repeating=("rules", "player"))
@flag(PLAYER, repeats=True)
@_study_options
@flag(IMPLY)
@click.option(
    "--side",
    "sides",
    multiple=True,
    metavar="OPTIONS",
    help='One side, such as "draw=3 worry-back=no". Repeat it for each.',
)
def compare(sides: Sequence[str], **options: Any) -> None:
    """Play the same deals under several rules or players.

    Give any option of the rules or player several values (--draw 1,2,3; --passes 1,unlimited;
    --player greedy,solver; --worry-back --no-worry-back), or name each --side. With neither,
    the game chooses: by default, draw one against draw three under two rule sets.
    """
    from winnable.api import studies as api

    _conduct(
        api.compare,
        sides=[settings_in(side, "--side", "draw=3 worry-back=no") for side in sides],
        **options,
    )


def check_plot(plot: Path | None, panel: str | None, *folders: str | None) -> None:
    """Refuse now what would otherwise fail after the work is done."""
    if plot is not None:
        plot_format(plot)
        for folder in folders:
            check_outside(plot, folder)
    if panel is not None:
        PANEL.read(panel)
        if plot is None:
            raise InputError("--panel goes with --plot")


def _conduct(
    run: Callable[..., Any], as_json: bool, plot: Path | None, panel: str | None, **options: Any
) -> None:
    from winnable.api.findings import Interrupted

    piped = takes_standard_output(as_json, options["csv"])

    def show(findings: Any) -> None:
        if as_json:
            echo_json(findings.to_json())
        else:
            click.echo(findings, err=piped)

    check_plot(plot, panel, options["out"])
    announce_compiling()
    try:
        findings = run(**options, progress=True, keep_rows=False)
    except Interrupted as stop:
        click.echo(f"\nStopped. {_how_to_go_on(options['out'])}", err=True)
        show(stop.partial)
        raise click.Abort from None
    show(findings)
    if plot is not None:
        findings.plot(plot, panel=panel)


def _how_to_go_on(folder: str | None) -> str:
    estimate = "The estimate covers the seeds up to the first unfinished one."
    if folder is None:
        return f"{estimate} Add --out DIR to make a run that can be resumed."
    return f"{estimate} The finished work is in {folder}: run the same command to go on."
