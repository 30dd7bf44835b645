"""What every command needs: options as Click flags, and printing."""

import functools
import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

import click

from winnable.core.files import check_apart
from winnable.core.options import Option, truth
from winnable.rules.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])

ILLEGAL_MOVE = 1  # an exit status
_PIPED = "winnable.piped"  # in a context's `meta`: whether a file goes to standard output

json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def flag(option: Option, repeats: bool = False) -> Callable[[F], F]:
    """An option as a Click flag. Its text is passed on unread, and None if it is left out.

    A flag that `repeats` passes on a list of its values, which commas may also separate.
    """
    words = option.help
    if option.writes:
        return output_file(option.flag, words)
    more: dict[str, Any] = {"multiple": True, "callback": _listed} if repeats else {"default": None}
    if option.parse is truth:
        names = f"{option.flag}/--no-{option.flag[2:]}" if option.negatable else option.flag
        return click.option(names, option.name, is_flag=True, help=words, **more)
    if option.choices:
        words = f"{', '.join(option.choices)}. {words}"
    metavar = "NAME" if option.choices else option.metavar
    return click.option(option.flag, option.name, metavar=metavar, help=words, **more)


def _listed(_context: click.Context, _option: click.Parameter, values: Iterable[Any]) -> Any:
    parts = (value.split(",") if isinstance(value, str) else [value] for value in values)
    return [item for part in parts for item in part] or None


def flags(*options: Option) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = flag(option)(command)
        return command

    return decorate


def output_file(name: str, words: str) -> Callable[[F], F]:
    """A flag naming a file to write.

    Before any work, it refuses a path that cannot be written or that another argument also names.
    """

    def check(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path is not None and str(path) != "-" and not path.exists():
            if not path.parent.is_dir():
                raise InputError(f"cannot write {path}: there is no folder {path.parent}")
            if not os.access(path.parent, os.W_OK):
                raise InputError(f"cannot write {path}: permission denied")
        return path

    def decorate(command: F) -> F:
        @functools.wraps(command)
        def guarded(*arguments: Any, **values: Any) -> Any:
            _check_outputs(click.get_current_context())
            return command(*arguments, **values)

        kind = _Output(dir_okay=False, writable=True, readable=False, path_type=Path)
        option = click.option(name, type=kind, metavar="FILE", callback=check, help=words)
        return cast(F, option(guarded))

    return decorate


class _Output(click.Path):
    """The type of a flag that names a file to write."""


def _check_outputs(context: click.Context) -> None:
    outputs: list[Any] = []
    others: list[Any] = []
    for parameter in context.command.params:
        value = context.params.get(parameter.name or "")
        values = value if isinstance(value, list | tuple) else [value]
        (outputs if isinstance(parameter.type, _Output) else others).extend(values)
    check_apart(outputs, others)
    context.meta[_PIPED] = takes_standard_output(bool(context.params.get("as_json")), *outputs)


def takes_standard_output(as_json: bool, *files: Path | None) -> bool:
    """Whether one of these files is `-`. Refuses two claims on standard output."""
    claims = sum(str(file) == "-" for file in files)
    if claims + as_json > 1:
        raise InputError("only one of --json and the files named - can have standard output")
    return claims == 1


def is_fancy() -> bool:
    """Whether standard output is a terminal that takes colour and suit symbols."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.stdout.isatty() and (sys.stdout.encoding or "").lower().startswith("utf")


def echo_json(document: Mapping[str, Any]) -> None:
    click.echo(json.dumps(document))


class Drawable(Protocol):
    def to_json(self) -> Mapping[str, Any]: ...
    def text(self, fancy: bool, /) -> str: ...


def echo_result(result: Drawable, as_json: bool) -> None:
    """Print a result that shows a board: as JSON, or as text that suits standard output.

    If a file is being written there, the text goes to standard error.
    """
    if as_json:
        echo_json(result.to_json())
    elif click.get_current_context().meta.get(_PIPED):
        click.echo(result.text(False), err=True)
    else:
        click.echo(result.text(is_fancy()))
