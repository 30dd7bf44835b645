"""Nothing in a request is a file's name.

The Python keywords take paths, and tell them from text by their looks. So `keywords` passes on
only what it knows to be harmless, and `confined` has the interpreter itself refuse to open any
file outside the program, whatever a reader may make of a document's contents.
"""

import contextlib
import errno
import functools
import os
import sys
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import winnable
from winnable import rules, solvers
from winnable.core.options import DEAL, MOVES, RULE, Option
from winnable.core.text import quoted
from winnable.games.registry import all_games
from winnable.rules.errors import InputError
from winnable.solvers.core.cache import cache_folder

DOCUMENTS = (DEAL.name, MOVES.name, "pdn")  # these hold what their file would
WORDS = ("game", "seed", "fen", "move")  # free text that is never a path
RULES = "rules"

_confined = ContextVar("confined", default=False)


def keywords(body: Mapping[str, Any], offered: Mapping[str, Option]) -> dict[str, Any]:
    """A request's members as keywords. `offered` is from `safe_options`."""
    passed = {}
    for name, value in body.items():
        if value is None:
            continue
        if name not in offered:
            known = ", ".join(offered)
            raise InputError(f"this route takes no {quoted(name)}; it takes {known}")
        if name in DOCUMENTS:
            # To every reader, text that ends a line is the document itself.
            passed[name] = f"{value}\n" if isinstance(value, str) else _structure(name, value)
        elif name in (RULES, RULE.name):
            passed[name] = _rules(name, value)
        elif isinstance(value, list | dict):
            raise InputError(f"`{name}` takes one value, not {quoted(value)}")
        else:
            passed[name] = str(value)  # every option reads and checks the text of its flag
    return passed


def safe_options(options: Iterator[Option]) -> dict[str, Option]:
    """Those that name no file. One that takes free text is left out unless it is listed here."""
    safe: dict[str, Option] = {}
    for option in options:
        listed = option.name in (*DOCUMENTS, *WORDS, RULES, RULE.name)
        if listed or option.choices or (option.parse is not str and "FILE" not in option.metavar):
            safe.setdefault(option.name, option)
    return safe


def _structure(name: str, value: Any) -> Any:
    if not isinstance(value, list | dict):
        raise InputError(f"`{name}` takes text or JSON, not {quoted(value)}")
    return value


def _rules(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        if any(str(key).strip().lower() == RULES for key in value):
            raise InputError(f"`{name}` holds single rules; give a rule set's name as `rules`")
        return value
    if name == RULE.name:
        raise InputError(f'`rule` takes an object such as {{"draw": 3}}, not {quoted(value)}')
    if str(value).strip().lower() not in (names := _rule_sets()):
        raise InputError(f"`rules` takes an object or one of {', '.join(names)}: {quoted(value)}")
    return value


@functools.cache
def _rule_sets() -> tuple[str, ...]:
    options = (option for game in all_games() for option in game.rule_options)
    return tuple(dict.fromkeys(name for o in options if o.name == RULES for name in o.choices))


@contextlib.contextmanager
def confined() -> Iterator[None]:
    """In this thread, only the program's own files and its cache can be opened."""
    _watch_opening()
    token = _confined.set(True)
    try:
        yield
    finally:
        _confined.reset(token)


@functools.cache
def _watch_opening() -> None:
    own = [Path(package.__file__ or "").parent for package in (winnable, rules, solvers)]
    # A folder that holds the working folder or this package is the user's, not a library's.
    holders = {*Path.cwd().parents, Path.cwd(), *(folder.parent for folder in own)}
    libraries = [
        path
        for path in map(Path.absolute, map(Path, sys.path))
        if path not in holders or path.name in ("site-packages", "dist-packages")
    ]
    folders = tuple(f"{folder.absolute()}{os.sep}" for folder in (*own, *libraries, cache_folder()))

    def refuse_others(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _confined.get() and not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
            if not path.startswith(folders) and path != os.devnull:
                raise PermissionError(errno.EACCES, "the service opens no files")

    sys.addaudithook(refuse_others)
