"""Games from TOML files, and changes to their rules."""

import difflib
import functools
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from winnable.rules.errors import InputError
from winnable.rules.patience.rules import (
    DEFAULTS,
    FLAGS,
    KEYS,
    Rules,
    applies,
    check_applies,
    checked_value,
    spelled,
)

_FOLDER = Path(__file__).parent / "games"
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

GAMES = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


@functools.cache
def named_rules(name: str) -> Rules:
    """The rules of one of GAMES."""
    if name not in GAMES:
        raise InputError(f"no patience game is called {name[:40]!r}{_nearest(name, GAMES)}")
    return parse_rules((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"), name)


def parse_rules(text: str, name: str = "patience") -> Rules:
    """The game that a TOML text describes. With `like = "freecell"` it lists only what differs."""
    try:
        table = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the rules are not valid TOML: {error}") from None
    title, like = table.pop("title", name), table.pop("like", None)
    if not isinstance(title, str) or not isinstance(like, str | None):
        raise InputError("title and like must be text in quotes")
    if not table and like is None:
        raise InputError("the file gives no rules")
    return _changed(Rules() if like is None else named_rules(like), table.items(), name, title)


def with_rules(rules: Rules, changes: Mapping[str, object] | Iterable[str]) -> Rules:
    """`rules` with some changed, given as a mapping or as `KEY=VALUE` texts.

    Values may be text, as on a command line. A rule that the changes leave without a meaning, as
    `stock=none` leaves `draw`, is dropped; to give such a rule is refused.
    """
    pairs = changes.items() if isinstance(changes, Mapping) else map(split_rule, changes)
    return _changed(rules, pairs, rules.name, rules.title)


def split_rule(text: str) -> tuple[str, str]:
    """The two sides of `KEY=VALUE`."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"write a rule as KEY=VALUE, such as cells=2, not {text[:40]!r}")
    return key, value


def _changed(rules: Rules, pairs: Iterable[tuple[str, object]], name: str, title: str) -> Rules:
    given: dict[str, Any] = {}
    for written, value in pairs:
        key = str(written).strip().lower().replace("-", "_")
        if key not in KEYS:
            choices = _nearest(spelled(key), [spelled(known) for known in KEYS])
            raise InputError(f"no rule is called {str(written)[:40]!r}{choices}")
        value = read_value(key, value)
        if given.setdefault(key, value) != value:
            raise InputError(f"{spelled(key)} is given twice, with different values")
    if isinstance(given.get("layout"), tuple):
        given.setdefault("piles", checked_value("piles", len(given["layout"])))
    values = SimpleNamespace(**{key: getattr(rules, key) for key in KEYS} | given)
    for key in KEYS:  # each rule's meaning depends only on rules before it, or never dropped
        if key in given:
            check_applies(key, values)
        elif not applies(key, values):
            setattr(values, key, DEFAULTS[key])
    return Rules(**vars(values), name=name, title=title)


def read_value(key: str, value: object) -> object:
    """A rule's value, which may be given as text, in the form that `Rules` keeps."""
    return checked_value(key, _read(key, value) if isinstance(value, str) else value)


def _read(key: str, text: str) -> object:
    word = text.strip().lower()
    if key in FLAGS:
        return _TRUTHS.get(word, text)
    if re.fullmatch(r"-?[0-9]{1,18}", word):
        return (int(word),) if key == "face_down" else int(word)
    if re.fullmatch(r"\[?\s*[0-9]{1,9}(\s*,\s*[0-9]{1,9})*\s*\]?", word):
        return tuple(map(int, re.findall(r"[0-9]+", word)))
    return word


def _nearest(word: str, known: Iterable[str]) -> str:
    names = list(known)
    close = difflib.get_close_matches(word, names, 1)
    return f"; did you mean {close[0]}?" if close else f"; choose from {', '.join(names)}"
