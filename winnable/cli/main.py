"""The commands of `winnable`, and the one place where errors become exit statuses."""

import contextlib
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

import click

from winnable.core.process import BAD_INPUT, BROKEN_PIPE, INTERRUPTED, run_process
from winnable.core.version import VERSION
from winnable.games.registry import all_games
from winnable.rules.errors import InputError, naming_flags

# Each command and where it is defined. A module is imported only when its command is needed.
COMMANDS = {
    "solve": "winnable.cli.solve:solve",
    "study": "winnable.cli.study:study",
    "compare": "winnable.cli.study:compare",
    "report": "winnable.cli.report:report",
    "seeds": "winnable.cli.report:seeds",
    "games": "winnable.cli.catalogue:games",
    "deal": "winnable.cli.deal:deal",
    "verify": "winnable.cli.verify:verify",
    "review": "winnable.cli.review:review",
    "hint": "winnable.cli.hint:hint",
    "play": "winnable.web.commands:play",
    "serve": "winnable.web.commands:serve",
    "pack": "winnable.cli.pack:pack",
}

HELP: dict[str, Any] = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def all_commands() -> dict[str, str]:
    """Those of every game, and each game's own."""
    return COMMANDS | {name: home for game in all_games() for name, home in game.commands.items()}


def _load(name: str) -> click.Command:
    module, _, attribute = all_commands()[name].partition(":")
    command: click.Command = getattr(import_module(module), attribute)
    return command


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(all_commands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in all_commands() else None


@click.group(cls=_LazyGroup)
@click.version_option(VERSION, prog_name="winnable")
def winnable() -> None:
    """Solve and study Klondike, Hopscotch, checkers and other patience games."""


def run(arguments: Sequence[str] | None = None, program: str = "winnable") -> int:
    """Run a command line and return its exit status."""
    with naming_flags():
        return _run(arguments, program)


def _run(arguments: Sequence[str] | None, program: str) -> int:
    command = winnable if program == "winnable" else _load(program)
    output = sys.stdout
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = command.main(arguments, program, standalone_mode=False, **HELP)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        return _refuse(error.format_message())
    except InputError as error:
        return _refuse(str(error))
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except BrokenPipeError:
        return BROKEN_PIPE
    except SystemExit:  # on a broken pipe, Click replaces standard output and exits with 1
        if sys.stdout is output:
            raise
        return BROKEN_PIPE
    except MemoryError:
        return _refuse("there is not enough memory; give --memory a lower limit")
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return status if isinstance(status, int) else 0


def _refuse(cause: str) -> int:
    with contextlib.suppress(OSError):
        click.echo(f"Error: {' '.join(cause.split())}", err=True)
    return BAD_INPUT


def _show_warning(message: Warning | str, *_where: Any, **_more: Any) -> None:
    click.echo(f"Note: {message}", err=True)


def main(program: str = "winnable") -> NoReturn:
    """For scripts that an earlier release installed; `__main__` also guards the imports."""
    run_process(lambda: run(program=program))


def solve_main() -> NoReturn:
    main("solve")
