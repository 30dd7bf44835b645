"""From what a caller gave to a game, its rule options and its player."""

import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from winnable.core.cards.game import CardGame
from winnable.core.files import check_apart, opened
from winnable.core.game import AnyGame, Deal, View
from winnable.core.options import RULE, flag_of, given, settings_in
from winnable.core.play import strategy_player
from winnable.core.players import Player
from winnable.core.shipping import Shipped, import_function
from winnable.core.text import quoted
from winnable.games.registry import find_game, game_taking, rules_in_file
from winnable.games.stated import AnyCardGame, file_game, with_stated_rules
from winnable.rules.errors import InputError

_OUTPUTS = ("csv", "out", "plot")


def resolve(subject: Any, options: Mapping[str, Any]) -> tuple[AnyGame, dict[str, Any]]:
    """The game meant, and the options with every rule as a keyword of its own.

    `subject` is a game's name, a deal, a view or None. A deal brings its game and its rules, and
    the rule options that were given override those.
    """
    values = given(options)
    inputs = [value for key, value in values.items() if key not in _OUTPUTS]
    check_apart(map(values.get, _OUTPUTS), inputs)
    if isinstance(subject, Deal | View):
        if "deal" in values:
            raise InputError("the deal was given twice")
        subject, values["deal"] = None, subject
    source = values.get("deal")
    items = source if isinstance(source, list | tuple) else [source]
    carriers = [item for item in items if isinstance(item, Deal | View)]
    if not carriers:
        game = _game_of_rules(values) if subject is None else find_game(subject)
        if source is not None and isinstance(game, CardGame) and not hasattr(source, "cards"):
            return _from_file(game, subject is not None or _is_file(values.get("rules")), values)
        return game, spelt_out(game, values)

    game = find_game(carriers[0].game.name if subject is None else subject)
    for carrier in carriers:
        if carrier.game.name != game.name:
            raise InputError(f"this is a deal of {carrier.game.name}, not of {game.name}")
    replaced = _is_file(values.get("rules")) or _is_whole(values.get("rules"))
    values = spelt_out(game, values)
    own = {o.name: values.pop(o.name) for o in game.rule_options if o.name in values}
    first, *others = (
        own if replaced else game.overridden(game.rule_keywords(rules), own)
        for rules in dict.fromkeys(carrier.rules for carrier in carriers)
    )
    if any(other != first for other in others):
        raise InputError("these deals have different rules; name the rules to play them under")
    if isinstance(source, View):
        position = source.position
        values["deal"] = Deal(
            source.game, source.rules, position, position, seen_before=source.seen
        )
    return game, values | first


def _from_file(
    assumed: AnyCardGame, is_named: bool, values: Mapping[str, Any]
) -> tuple[AnyGame, dict[str, Any]]:
    """A file of deals brings the game and the rules that it states, as a deal does."""
    if values["deal"] == values.get("moves") == "-":
        raise InputError("only one of --deal and --moves can come from standard input")
    source = opened(values["deal"])
    source = list(source) if isinstance(source, Iterator) else source
    game, has_its_rules = file_game(assumed, is_named, source)
    values = spelt_out(game, values)
    own = {o.name: values.pop(o.name) for o in game.rule_options if o.name in values}
    check = functools.partial(_checked, game) if has_its_rules else None
    deals, rules = with_stated_rules(game, source, own, check)
    return game, values | rules | {"deal": deals}


def _game_of_rules(values: Mapping[str, Any]) -> AnyGame:
    """The game that files of rules are for, or else the first that takes the options."""
    whole: Any = values.get("rules")
    choices = (
        whole.split(",") if isinstance(whole, str) else [whole] if is_one_value(whole) else whole
    )
    files = [rules for rules in choices if _is_file(rules)]
    games = {rules_in_file(None, file)[0] for file in files}
    if len(games) > 1:
        return find_game("patience")
    return games.pop() if games else game_taking(values)


def _is_file(rules: Any) -> bool:
    if isinstance(rules, str):
        return rules.lower().endswith(".toml") and ".toml," not in rules.lower()
    return isinstance(rules, os.PathLike)


def _is_whole(rules: Any) -> bool:
    """Whether `rules` is a result's whole rules, as an object or as JSON."""
    return is_one_value(rules) and not isinstance(rules, str | os.PathLike | None)


def spelt_out(game: AnyGame, options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` with `rule`, and a whole object or file given as `rules`, turned into keywords."""
    values = given(options)
    changes = _checked(game, _changes(values.pop(RULE.name, {})))
    if twice := changes.keys() & values.keys():
        raise InputError(f"the rule {flag_of(min(twice))[2:]} was given twice")
    whole: Any = values.get("rules")
    if _is_file(whole):
        values = _checked(game, rules_in_file(game, values.pop("rules"))[1]) | values
    elif _is_whole(whole):
        values = _checked(game, game.rule_keywords(values.pop("rules"))) | values
    return values | changes


def is_one_value(value: Any) -> bool:
    """False for a list of values to compare. Rules may themselves be a tuple."""
    if isinstance(value, tuple):
        return hasattr(value, "_fields") or all(type(item) is tuple for item in value)
    return isinstance(value, str | Mapping) or not hasattr(value, "__iter__")


def _changes(written: Any) -> Mapping[str, Any]:
    if isinstance(written, Mapping):
        return {str(key).replace("-", "_"): value for key, value in written.items()}
    items = [written] if isinstance(written, str) else written
    if not isinstance(items, Sequence) or not all(isinstance(item, str) for item in items):
        raise InputError(f"--rule takes KEY=VALUE, or a dict, not {quoted(written)}")
    for item in items:
        settings_in(item, "--rule", "draw=3")
    return settings_in(" ".join(items), "--rule", "draw=3") if items else {}


def _checked(game: AnyGame, rules: Mapping[str, Any]) -> dict[str, Any]:
    names = [option.name for option in game.rule_options]
    for name, value in rules.items():
        if name not in names:
            known = ", ".join(flag_of(name)[2:] for name in names if name != "rules") or "none"
            raise InputError(f"{game.name} has no rule called {quoted(name)}; its rules: {known}")
        if value is None:
            raise InputError(f"the rule {flag_of(name)[2:]} needs a value")
    return dict(rules)


def as_strategy(player: Any) -> Shipped | None:
    """The user's own player, if `player` is a function or names one as `module:function`."""
    if isinstance(player, str) and ":" in player:
        player = import_function(player)
    return (
        player if isinstance(player, Shipped) else Shipped.of(player) if callable(player) else None
    )


def find_player(game: AnyGame, name: str | Shipped | None) -> Player:
    """The player of this name, or the game's default one. Nothing is imported."""
    if isinstance(name, Shipped):
        return strategy_player(game, name)
    for player in game.players:
        if name is None or player.name == str(name).strip().lower():
            return player
    names = ", ".join(player.name for player in game.players)
    raise InputError(
        f"{game.name} has no player called {name!r}; choose from {names}, or give module:function"
    )
