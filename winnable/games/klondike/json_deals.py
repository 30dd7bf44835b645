"""Klondike positions in JSON: our own, and Solvitaire's."""

import re
from typing import Any

from winnable.core.cards.documents import Fields, as_list, card_list, count
from winnable.core.text import warn
from winnable.games.klondike.text_deals import (
    DEALT_FACE_DOWN,
    DEALT_HEIGHTS,
    assemble,
    run_length,
)
from winnable.rules.cards import RANKS, UNKNOWN, Card, Pile, card_of, parse_card
from winnable.rules.errors import InputError
from winnable.rules.klondike import PILES, Position

KEYS = (
    *("tableau", "stock", "face_down", "waste", "foundations", "pass"),
    *("tableau_piles", "foundation"),  # Solvitaire's and lonelybot's
)


def is_fresh(position: Position) -> bool:
    """Whether no move has been made."""
    dealt = tuple(map(len, position.tableau)) == DEALT_HEIGHTS
    return dealt and position == Position(position.tableau, position.stock)


def top_cards(position: Position) -> list[Card]:
    return [card_of(rank, suit) for suit, rank in enumerate(position.foundations) if rank]


def to_json(position: Position) -> dict[str, Any]:
    deal = {
        "game": "klondike",
        "tableau": [list(pile) for pile in position.tableau],
        "stock": list(position.stock),
    }
    progress = {
        "face_down": list(position.face_down),
        "waste": list(position.waste),
        "foundations": top_cards(position),
        "pass": position.pass_number,
    }
    return {**deal} if is_fresh(position) else {**deal, **progress}


def from_fields(fields: Fields) -> Position:
    if ("tableau" in fields) == ("tableau_piles" in fields):
        raise InputError('a Klondike deal needs one "tableau", a list of seven piles')
    if "foundation" in fields and "foundations" in fields:
        raise InputError("the JSON gives the foundations twice")
    solvitaire = "tableau_piles" in fields
    read = _solvitaire_card if solvitaire else parse_card
    written = as_list(fields.get("tableau", fields.get("tableau_piles")), "the tableau")
    tableau = tuple(card_list(pile, f"pile {n}", read) for n, pile in enumerate(written, 1))
    stock = card_list(fields.get("stock", ()), "the stock", read)
    home = fields.get("foundations", fields.get("foundation", ()))
    if isinstance(home, list | tuple):
        home = [card for item in home for card in (item if isinstance(item, list) else [item])]

    face_down = None
    if "face_down" in fields:
        counts = as_list(fields["face_down"], "face_down")
        if len(counts) != len(PILES):
            raise InputError(f"face_down has {len(counts)} counts instead of {len(PILES)}")
        face_down = [count(value, "a face-down count", 0, 6) for value in counts]
    elif solvitaire and _is_masked(tableau):
        tableau = tableau[::-1]
    elif solvitaire:
        face_down = _face_down_by_case(tableau, written)
    return assemble(
        tableau,
        face_down,
        stock=stock[::-1] if solvitaire else stock,
        waste=card_list(fields.get("waste", ()), "the waste", read),
        home=card_list(home, "the foundations", read),
        pass_number=count(fields.get("pass", 1), "the pass", 1, 10**9),
    )


def to_solvitaire(position: Position) -> dict[str, Any]:
    def names(cards: Pile, hidden: int = 0) -> list[str]:
        spelt = [card.replace("T", "10").replace(UNKNOWN, "##") for card in cards]
        return [name[:-1] + name[-1].lower() for name in spelt[:hidden]] + spelt[hidden:]

    if position.pass_number > 1:
        raise InputError("Solvitaire's format cannot say which pass it is; use json or text")
    piles = zip(position.tableau, position.face_down, strict=True)
    deal: dict[str, Any] = {
        "tableau piles": [names(pile, hidden) for pile, hidden in piles],
        "stock": names(position.stock[::-1]),
    }
    if position.waste:
        deal["waste"] = names(position.waste)
    if position.score:
        deal["foundations"] = names(tuple(position.cards())[-position.score :])
    return deal


def _solvitaire_card(name: object) -> Card:
    """Solvitaire also writes the ace and court cards as 1, 11, 12 and 13."""
    if isinstance(name, str) and (found := re.fullmatch(r"(1[123]?)(\D)", name.strip())):
        name = RANKS[int(found[1]) - 1] + found[2]
    return parse_card(name)


def _is_masked(tableau: tuple[Pile, ...]) -> bool:
    """Whether this is `--deal-only` output, which hides cards and lists the longest pile first."""
    return tuple(map(len, tableau)) == DEALT_HEIGHTS[::-1] and UNKNOWN in tableau[0]


def _face_down_by_case(tableau: tuple[Pile, ...], written: list[Any]) -> list[int] | None:
    """A lower-case suit marks a face-down card, unless the whole tableau is in one case."""
    names = [card_list(pile, "the tableau", lambda name: name.strip()) for pile in written]
    cases = {name[-1].islower() for pile in names for name in pile if name[-1].isalpha()}
    masked = any(UNKNOWN in pile for pile in tableau)
    if len(cases) == 2 or (cases == {False} and masked):
        counts = []
        for number, pile in enumerate(names, 1):
            down = [name[-1].islower() or name[-1] in "#?" for name in pile]
            if down != sorted(down, reverse=True):
                raise InputError(f"pile {number} has a face-down card on a face-up one")
            counts.append(sum(down))
        return counts
    fresh = tuple(map(len, tableau)) == DEALT_HEIGHTS
    if any(tableau):
        warn(
            "Solvitaire marks face-down cards by lower-case suits, and this file has no such "
            f"contrast: assumed that only each pile's top {'card' if fresh else 'run'} is face up"
        )
    return list(DEALT_FACE_DOWN) if fresh else [len(pile) - run_length(pile) for pile in tableau]
