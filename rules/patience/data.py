"""Positions as the plain lists and dictionaries of a JSON file."""

from collections.abc import Mapping
from typing import Any

from winnable.rules.cards import ACE, RANK, RANKS, Pile, parse_card
from winnable.rules.errors import InputError
from winnable.rules.patience.checks import check_position
from winnable.rules.patience.position import GAP, Position, make_position
from winnable.rules.patience.rules import Rules

_CARD_LISTS = ("stock", "waste", "cells", "foundations")
FIELDS = ("tableau", "face_down", *_CARD_LISTS, "reserve", "base", "hole", "pass")


def to_data(position: Position) -> dict[str, Any]:
    """The position under the names in FIELDS, each left out when it is empty or as dealt."""
    data = {
        "tableau": [list(pile) for pile in position.tableau],
        "face_down": any(position.face_down) and list(position.face_down),
        **{name: list(getattr(position, name)) for name in _CARD_LISTS},
        "reserve": any(position.reserve) and [list(pile) for pile in position.reserve],
        "base": position.base != ACE and RANKS[position.base - 1],
        "hole": position.hole,
        "pass": position.pass_number > 1 and position.pass_number,
    }
    return {name: value for name, value in data.items() if value}


def from_data(data: Mapping[str, Any], rules: Rules) -> Position:
    """The checked position that `to_data` would write so."""
    for name in data:
        if name not in FIELDS:
            raise InputError(f"a deal has no field {str(name)[:40]!r}; it has {', '.join(FIELDS)}")
    tableau, reserve = (
        tuple(_cards(pile, f"each pile of {name}") for pile in _list(data.get(name, []), name))
        for name in ("tableau", "reserve")
    )
    position = make_position(
        rules,
        tableau,
        face_down=tuple(_list(data.get("face_down", []), "face_down")),
        reserve=reserve,
        base=_rank(data.get("base", "A")),
        hole=None if data.get("hole") is None else parse_card(data["hole"]),
        pass_number=data.get("pass", 1),
        **{name: _cards(data.get(name, []), name) for name in _CARD_LISTS},
    )
    check_position(position, rules)
    return position


def _list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} must be a list, not {repr(value)[:40]}")
    return list(value)


def _cards(value: object, name: str) -> Pile:
    return tuple(GAP if card == GAP else parse_card(card) for card in _list(value, name))


def _rank(value: object) -> int:
    card = str(value).strip().upper().replace("10", "T") + "S"
    if card not in RANK:
        raise InputError(f"base must be a rank such as 5 or J, not {repr(value)[:40]}")
    return RANK[card]
