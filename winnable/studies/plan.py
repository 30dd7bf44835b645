"""What a study plays. A side is one player under one set of rules; a comparison has several."""

import functools
import itertools
import math
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from winnable.core.game import Game
from winnable.core.options import BUDGET, flag_of, given, sort_options
from winnable.core.play import MAX_MOVES
from winnable.core.players import Player
from winnable.core.shipping import Shipped
from winnable.games.registry import engine_for, find_game, is_guest
from winnable.games.requests import as_strategy, find_player, is_one_value, spelt_out
from winnable.rules.errors import InputError
from winnable.solvers.core.budget import Budget

Items: TypeAlias = tuple[tuple[str, Any], ...]
Pairs: TypeAlias = tuple[tuple[int, int, str], ...]
Axis: TypeAlias = Sequence[Mapping[str, Any]]  # choices, each of some options

MAX_SIDES = 64
DEFAULT = "default"  # stands for a rule that was left out, and for a side that changes nothing
_NAMES = ("rules", "player", "variant")  # options whose values speak for themselves


@dataclass(frozen=True)
class Side:
    """Holds only names and plain values, so that it can be stored and sent to workers."""

    game_name: str
    options: Items  # of the rules, as they were given
    player_name: str
    settings: Items  # of the player
    budget: Budget
    strategy: Shipped | None = None  # if the player is a user's function
    guest: Shipped | None = field(default=None, compare=False)  # if the game is a user's

    @property
    def game(self) -> Game[Any, Any, Any]:
        game: Game[Any, Any, Any] = self.guest.load() if self.guest else find_game(self.game_name)
        return engine_for(game, dict(self.options))

    @property
    def player(self) -> Player:
        return find_player(self.game, self.strategy or self.player_name)

    @property
    def rules(self) -> Any:
        return self.game.rules(**dict(self.options))

    @property
    def proves(self) -> bool:
        """Whether its rows are proofs, which no budget or release can overturn."""
        return self.player.verdicts.unknown is not None and not self.settings

    @property
    def rules_label(self) -> str:
        words = self.game.describe(self.rules)
        named = {option.name for option in self.game.rule_options if option.choices}
        names = [v for k, v in self.options if k in named and v not in words.lower()]
        return ": ".join([*names, words])

    @property
    def rule_phrases(self) -> list[str]:
        return self.game.describe(self.rules).split(", ")

    @property
    def player_label(self) -> str:
        conditions = () if self.player.verdicts.unknown else self.game.conditions(self.rules)
        return ", ".join([self.player.description, *conditions, *map(phrase, self.settings)])

    @property
    def label(self) -> str:
        return f"{self.rules_label}; {self.player_label}"

    @property
    def player_version(self) -> str:
        """The player's name, which two versions of a user's strategy do not share."""
        return (
            f"{self.player_name} ({self.strategy.digest[:6]})"
            if self.strategy
            else self.player_name
        )

    def rule(self, name: str) -> Any:
        """The value of one rule, whether or not it was given."""
        stated = self.game.rules_json(self.rules) | dict(self.options)
        if name not in stated:
            return getattr(self.rules, name, DEFAULT)
        return "unlimited" if stated[name] is None else stated[name]

    def is_looser(self, other: "Side") -> bool:
        """Whether it is bound to win every deal that the other side wins."""
        alike = self.proves and other.proves and self.game == other.game
        return alike and self.game.is_looser(self.rules, other.rules)

    def plays_like(self, other: "Side") -> bool:
        """Whether the two are the same but for their budgets."""
        mine, theirs = (
            (side.game_name, side.rules, side.strategy or side.player_name, side.settings)
            for side in (self, other)
        )
        return mine == theirs


@dataclass(frozen=True)
class Plan:
    """`pairs` are the sides to set against each other, as (a, b, what differs between them)."""

    sides: tuple[Side, ...]
    pairs: Pairs = ()
    numbering: str = "native"
    deals_digest: str | None = None  # of a file of deals, which seeds then count from 1
    imply: bool = False  # whether to skip the searches that other sides' verdicts settle
    features: tuple[str, ...] = ()  # the facts about each deal that its rows hold

    @functools.cached_property
    def labels(self) -> tuple[str, ...]:
        """A name for each side, which leaves out the player if all have the same one."""
        one_player = len({side.player_label for side in self.sides}) == 1
        labels = [side.rules_label if one_player else side.label for side in self.sides]
        return tuple(
            f"{side.label} ({side.strategy.digest[:6]})"
            if side.strategy and labels.count(label) > 1
            else label
            for side, label in zip(self.sides, labels, strict=True)
        )

    @functools.cached_property
    def varied(self) -> dict[str, list[Any]]:
        """Each option that differs between the sides, with its values, all of one type or None."""
        options = self.sides[0].game.rule_options
        given = {name for side in self.sides for name, _ in side.options}
        settings = sorted({name for side in self.sides for name, _ in side.settings})
        columns = {o.name: [s.rule(o.name) for s in self.sides] for o in options if o.name in given}
        columns["player"] = [side.player_name for side in self.sides]
        versions = [side.player_version for side in self.sides]
        if len(set(versions)) > len(set(columns["player"])):
            columns["player"] = versions
        columns |= {name: [dict(s.settings).get(name) for s in self.sides] for name in settings}
        alike = {name: _of_one_type(values) for name, values in columns.items()}
        return {name: values for name, values in alike.items() if len(set(values)) > 1}

    @functools.cached_property
    def short_labels(self) -> tuple[str, ...]:
        """A name for each side that says only how it differs from the others: "draw 3"."""
        options = {option.name for option in self.sides[0].game.rule_options}
        named = any(name in _NAMES for name in self.varied if name in options)
        # A rule set is known by its name. Otherwise one option may bring another change with it.
        for spelt in (not named, False):
            labels = []
            for index, side in enumerate(self.sides):
                values = {k: v[index] for k, v in self.varied.items() if v[index] is not None}
                rules = [p for p in side.rule_phrases if spelt and p not in self.shared_phrases]
                rest = _words({k: v for k, v in values.items() if not (spelt and k in options)})
                labels.append(", ".join(filter(None, (*rules, rest))) or DEFAULT)
            if len(set(labels)) == len(labels):
                return tuple(labels)
        return tuple(f"{label} ({letter(index)})" for index, label in enumerate(labels))

    @functools.cached_property
    def shared_phrases(self) -> list[str]:
        """What is true of every side's rules."""
        first, *rest = (side.rule_phrases for side in self.sides)
        return [words for words in first if all(words in other for other in rest)]


def _of_one_type(values: Sequence[Any]) -> list[Any]:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {bool}:
        return [bool(value) for value in values]  # a setting that is left out is off
    return list(values) if kinds == {int} else [None if v is None else str(v) for v in values]


def letter(index: int) -> str:
    """A side's name in tables and plots: A to Z, then AA."""
    rounds, place = divmod(index, 26)
    return (letter(rounds - 1) if rounds else "") + string.ascii_uppercase[place]


def phrase(item: tuple[str, Any]) -> str:
    """An option and its value in words: "draw 3", "no worry back", "classic"."""
    name, value = item[0].replace("_", " "), item[1]
    if isinstance(value, Shipped):
        return value.name
    if isinstance(value, bool):
        return name if value else f"no {name}"
    return value if name in _NAMES and value != DEFAULT else f"{name} {value}"


def make_side(game: Game[Any, Any, Any], options: Mapping[str, Any]) -> Side:
    """The side that options of the rules, the player and the budget name."""
    values = spelt_out(game, options)
    strategy = as_strategy(chosen := values.pop("player", None))
    player = find_player(game, strategy or chosen)
    owner = f"the {player.name} player of {game.name}"
    rules, settings, limits = sort_options(values, owner, game.rule_options, player.options, BUDGET)
    engine = engine_for(game, rules)
    engine.rules(**rules)
    find_player(engine, strategy or chosen)  # house rules have fewer
    budget = Budget(**{"max_nodes": player.max_nodes} | limits)
    settings = {name: value for name, value in settings.items() if value is not False}
    guest = Shipped.of(game) if is_guest(game) else None
    return Side(game.name, _items(rules), player.name, _items(settings), budget, strategy, guest)


def _items(values: Mapping[str, Any]) -> Items:
    # NumPy's numbers become Python's, which JSON can store.
    return tuple((k, v.item() if hasattr(v, "item") else v) for k, v in sorted(values.items()))


def make_comparison(
    game: Game[Any, Any, Any], options: Mapping[str, Any], named: Sequence[Mapping[str, Any]]
) -> tuple[tuple[Side, ...], Pairs]:
    """Every combination of the values given, and the pairs that differ in one choice only."""
    axes = _axes(game, options, named)
    if (count := math.prod(map(len, axes))) > MAX_SIDES:
        raise InputError(f"that makes {count} sides to compare, and the limit is {MAX_SIDES}")
    sides: list[Side] = []
    chosen: list[tuple[int, Axis]] = []
    unused = {name for axis in axes for choice in axis for name in choice}
    for choices in itertools.product(*axes):
        values = _for_its_player(game, {k: v for choice in choices for k, v in choice.items()})
        unused -= values.keys()
        side = make_side(game, values)
        same = (n for n, old in enumerate(sides) if old.plays_like(side))
        if (index := next(same, len(sides))) == len(sides):
            sides.append(side)
        chosen.append((index, choices))
    if unused:
        raise InputError(f"{flag_of(min(unused))} applies to none of the players compared")
    if len(sides) < 2:
        raise InputError("there is only one side to compare; give an option several values: a,b")
    return tuple(sides), _pairs(axes, chosen)


def _pairs(axes: Sequence[Axis], chosen: Sequence[tuple[int, Axis]]) -> Pairs:
    """The sides whose choices differ on one axis alone, the last axis first."""
    pairs: dict[tuple[int, int], str] = {}
    in_order = sorted(chosen, key=lambda entry: entry[0])
    for place in reversed(range(len(axes))):
        others = [n for n, axis in enumerate(axes) if n != place and len(axis) > 1]
        for (a, left), (b, right) in itertools.combinations(in_order, 2):
            if a != b and all(left[n] is right[n] for n in others):
                context = f" ({', '.join(_words(left[n]) or DEFAULT for n in others)})" * bool(
                    others
                )
                words = (
                    " against ".join(_words(side[place]) or DEFAULT for side in (left, right))
                    + context
                )
                pairs.setdefault((a, b), words)
    return tuple((a, b, words) for (a, b), words in pairs.items())


def _axes(
    game: Game[Any, Any, Any], options: Mapping[str, Any], named: Sequence[Mapping[str, Any]]
) -> list[Axis]:
    """The choices on each axis of a comparison; an option with one value is an axis of one."""
    limits = {option.name for option in BUDGET}
    lists = {k: [v] if k in limits else _values(k, v) for k, v in given(options).items()}
    if not named and all(len(values) == 1 for values in lists.values()):
        lists = {name: list(values) for name, values in game.comparison.items()} | lists
    # A fixed order, so that the order of the flags does not make another study.
    order = [option.name for option in game.rule_options] + ["player"]
    names = sorted(lists, key=lambda name: ((*order, name).index(name), name))
    axes: list[Axis] = [[_choice(game, {name: v}) for v in lists[name]] for name in names]
    return [*axes, [_choice(game, side) for side in named]] if named else axes


def _choice(game: Game[Any, Any, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    values = spelt_out(game, options)
    return values | given({"player": as_strategy(values.get("player"))})


def _values(name: str, value: Any) -> list[Any]:
    value = value.split(",") if isinstance(value, str) else value
    values = [value] if is_one_value(value) else list(value)
    if not values or None in values:
        raise InputError(f"{flag_of(name)} needs values, and None is not one")
    return [item.strip() if isinstance(item, str) else item for item in values]


def _for_its_player(game: Game[Any, Any, Any], values: dict[str, Any]) -> dict[str, Any]:
    """`values` without the settings that belong only to other players."""
    own = {option.name for option in find_player(game, values.get("player")).options}
    others = {option.name for player in game.players for option in player.options}
    others = (others | {MAX_MOVES.name}) - own
    return {name: value for name, value in values.items() if name not in others}


def _words(choice: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name.replace('_', ' ')} {value}"
        if isinstance(value, str) and (value[:1].isdigit() or value in ("yes", "no"))
        else phrase((name, value))
        for name, value in choice.items()
    )
