"""Patience rules as options, as JSON, and from a user's file."""

import dataclasses
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from winnable.core.options import Option, truth
from winnable.core.text import read_text, tidy
from winnable.rules import patience
from winnable.rules.errors import InputError
from winnable.rules.patience import Rules
from winnable.rules.patience.files import read_value
from winnable.rules.patience.rules import KEYS, applies

OWN = "patience"  # the family, and the game that a user's file describes from nothing
MAX_FILE_BYTES = 64 << 10
MAX_TITLE = 60


class _Rule(Option):
    """Its value is kept as a number, a truth or text, which a study can store."""

    def read(self, value: Any) -> Any:
        value = read_value(self.name, value)
        if isinstance(value, tuple):
            return str(list(value))
        return "unlimited" if value is None else value


_FLAGGED = {
    "draw": _Rule("draw", "Cards turned by a draw.", metavar="N"),
    "passes": _Rule("passes", "Passes through the stock.", metavar="N|unlimited"),
    "worry_back": _Rule("worry_back", "Let cards come back from the foundations.", truth),
}
OPTIONS = (
    Option("rules", "A TOML file of rules.", metavar="FILE"),
    *(_FLAGGED.get(key) or _Rule(key, "", flagged=False) for key in KEYS),
    Option("title", "", flagged=False),
)


def rules_of(base: Rules, rules: Any = None, title: Any = None, **changes: Any) -> Rules:
    if rules is not None:
        raise InputError(
            f"{base.title} has no rule set called {rules!r}; change a rule with --rule, "
            "or give --rules a .toml file"
        )
    made = patience.with_rules(base, changes) if changes else base
    if title is None:
        return made
    if not (isinstance(title, str) and 0 < len(title) <= MAX_TITLE and title.isprintable()):
        raise InputError(f"a title is one line of at most {MAX_TITLE} characters")
    return dataclasses.replace(made, title=title)


def to_json(rules: Rules) -> dict[str, Any]:
    """Every rule that has a meaning in this game. Unlimited passes are null."""
    values = {key: getattr(rules, key) for key in KEYS if applies(key, rules)}
    return {
        key: list(value) if isinstance(value, tuple) else value for key, value in values.items()
    }


def keywords(document: Mapping[str, Any], base: Rules) -> dict[str, Any]:
    """The options that turn `base` into what `to_json` wrote."""
    usual = to_json(base)
    stated = {str(key).replace("-", "_"): value for key, value in document.items()}
    return {
        key: "unlimited" if key == "passes" and value is None else value
        for key, value in stated.items()
        if usual.get(key, ()) != value
    }


def fields_of(rules: Rules) -> dict[str, Any]:
    return {each.name: getattr(rules, each.name) for each in dataclasses.fields(Rules)}


def spelt_in_full(like: str, stated: Mapping[str, Any]) -> dict[str, Any]:
    """The options that describe from nothing a game that is `like` another."""
    rules = rules_of(patience.named_rules(like), **stated)
    return keywords(to_json(rules), Rules()) | {"title": rules.title}


def read_file(path: str | os.PathLike[str]) -> tuple[str | None, dict[str, Any]]:
    """The game that a file says it is `like`, if any, and its other keys as options."""
    try:
        table = tomllib.loads(tidy(read_text(path, MAX_FILE_BYTES)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{os.fspath(path)} is not valid TOML: {error}") from None
    stated = {key.strip().lower().replace("-", "_"): value for key, value in table.items()}
    if len(stated) < len(table):
        raise InputError(f"{os.fspath(path)} gives a rule twice")
    if not stated:
        raise InputError(f"{os.fspath(path)} gives no rules")
    like = stated.pop("like", None)
    return None if like is None else str(like), {"title": Path(path).stem[:MAX_TITLE]} | stated
