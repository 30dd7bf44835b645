"""Klondike positions from lines of text, and the checks that every Klondike reader shares."""

from collections.abc import Sequence
from itertools import pairwise

from winnable.core.cards.lines import (
    DECK_LABEL,
    FOUNDATIONS_LABEL,
    GAME_LABEL,
    PASS_LABEL,
    PILE_LABEL,
    Line,
    Vocabulary,
)
from winnable.core.text import warn
from winnable.rules.cards import DECK, RANK, SUIT, SUITS, UNKNOWN, Card, Pile, check_cards
from winnable.rules.errors import InputError
from winnable.rules.klondike import PILES, STOCK_SIZE, Position, deal_rows, fits
from winnable.rules.numberings import klondike_deal
from winnable.rules.solitaire import STOCK, WASTE

DEALT_HEIGHTS = (1, 2, 3, 4, 5, 6, 7)
DEALT_FACE_DOWN = (0, 1, 2, 3, 4, 5, 6)

_BY_PILE = "piles"  # a whole deck in MinimalKlondike's order
_HEADING = "tableau"

VOCABULARY = Vocabulary(
    dict.fromkeys(("pile", "t", "p", "column", "col"), PILE_LABEL)
    | dict.fromkeys(("stock", "talon"), STOCK)
    | dict.fromkeys(("waste", "discard"), WASTE)
    | dict.fromkeys(("foundations", "foundation"), FOUNDATIONS_LABEL)
    | {label: label for label in (DECK_LABEL, PASS_LABEL, _BY_PILE, _HEADING)},
    size=len(DECK),
)


def from_lines(lines: list[Line]) -> Position:
    """A deal number, a deck in one list, or a board with a line for each pile."""
    first, *rest = lines
    if first.label == GAME_LABEL and not rest:
        return klondike_deal(first.value or 0, "klondike-solver")
    cards = tuple(card for line in lines for card in line.cards)
    plain = not any(line.down for line in lines) and all(not line.label for line in rest)
    if plain and first.label == _BY_PILE and len(cards) > len(DEALT_HEIGHTS):
        check_cards(cards)
        starts = [sum(DEALT_HEIGHTS[:pile]) for pile in range(len(PILES) + 1)]
        piles = tuple(cards[start:end] for start, end in pairwise(starts))
        if any(len(line.cards) > len(PILES) for line in lines[:2]):
            return Position(piles, cards[starts[-1] :][::-1])
    if all(line.label == DECK_LABEL for line in lines) or (
        plain and (first.label == DECK_LABEL or (not first.label and _is_one_list(lines)))
    ):
        check_cards(cards)
        if not first.label:
            warn(
                "the 52 cards were dealt in rows, then the stock; start the list with `deck:` "
                "to confirm that, or with `piles:` for MinimalKlondike's order"
            )
        return deal_rows(cards)
    return _board(_diagram(lines) if _is_diagram(lines) else lines)


def _is_one_list(lines: list[Line]) -> bool:
    """Whether unlabelled lines are one list, wrapped or in the rows dealt, rather than piles."""
    lengths = [len(line.cards) for line in lines]
    full = lengths[:-1] or lengths
    if tuple(lengths[: len(PILES)]) == DEALT_HEIGHTS[::-1]:
        warn(
            "lines of 7 down to 1 cards were read as the rows dealt; number them if they are piles"
        )
        return True
    return max(full) - min(full) <= max(full) // 4 and lengths[-1] <= max(full) + 2


def _is_diagram(lines: list[Line]) -> bool:
    return {0, 8} <= {line.value for line in lines if line.label == PILE_LABEL}


def _diagram(lines: list[Line]) -> list[Line]:
    """Klondike-Solver's diagram as a board. It numbers every pile and lists top cards first."""
    board = []
    home: list[Card] = []
    for line in lines:
        if line.label != PILE_LABEL or line.value is None or line.value > 12:
            raise line.fault("Klondike-Solver's diagram has only lines 0 to 12")
        if line.value > 8:
            home += line.cards
        elif line.value == 8:
            board.append(Line(line.number, STOCK, line.cards))
        elif line.value == 0:
            board.append(Line(line.number, WASTE, line.cards[::-1]))
        else:
            board.append(line._replace(cards=line.cards[::-1], down=line.down and line.down[::-1]))
    return [*board, Line(lines[-1].number, FOUNDATIONS_LABEL, tuple(home))]


def _board(lines: list[Line]) -> Position:
    parts: dict[str, Line] = {}
    piles: list[Line] = []
    numbered = any(line.label == PILE_LABEL for line in lines)
    open_part = None  # the part that an unlabelled line would continue
    for line in lines:
        label = line.label
        if label in (_HEADING, _BY_PILE) and not line.cards:
            open_part = None
        elif label in (STOCK, WASTE, FOUNDATIONS_LABEL, PASS_LABEL):
            if label in parts:
                raise line.fault(f"`{label}` was given already, on line {parts[label].number}")
            parts[label], open_part = line, label
        elif label == PILE_LABEL:
            piles.append(line)
            open_part = None
        elif label:
            raise line.fault(f"a `{label}` line cannot be part of a board")
        elif open_part and _continues(parts[open_part], line, numbered or len(piles) == len(PILES)):
            parts[open_part] = parts[open_part]._replace(cards=parts[open_part].cards + line.cards)
        elif STOCK not in parts and (len(piles) >= len(PILES) or _is_stock(line)):
            parts[STOCK], open_part = line, STOCK
        else:
            piles.append(line)
            open_part = None
    piles = _in_order(piles)
    marked = any(line.down for line in piles)
    empty = Line(0, None, value=1)
    return assemble(
        tuple(line.cards for line in piles),
        [_face_down(line) for line in piles] if marked else None,
        stock=parts.get(STOCK, empty).cards,
        waste=parts.get(WASTE, empty).cards,
        home=parts.get(FOUNDATIONS_LABEL, empty).cards,
        pass_number=parts.get(PASS_LABEL, empty).value or 0,
    )


def _is_stock(line: Line) -> bool:
    return len(line.cards) >= 20 and not line.down


def _continues(part: Line, line: Line, no_pile_can_follow: bool) -> bool:
    if line.down or part.label == PASS_LABEL:
        return False
    if no_pile_can_follow:
        return True
    return part.label == STOCK and len(line.cards) > 1 and len(part.cards) < STOCK_SIZE


def _in_order(piles: list[Line]) -> list[Line]:
    """The seven piles, by their numbers if they have them."""
    places: dict[int, Line] = {}
    for place, line in enumerate(piles, 1):
        number = place if line.value is None else line.value
        if not 1 <= number <= len(PILES):
            raise line.fault(f"this would be pile {number}, but the piles are 1 to {len(PILES)}")
        if number in places:
            raise line.fault(f"pile {number} was given already, on line {places[number].number}")
        places[number] = line
    if absent := [str(number) for number in DEALT_HEIGHTS if number not in places]:
        which = f": no pile {', '.join(absent)}" if any(line.value for line in piles) else ""
        raise InputError(
            f"the tableau has {len(piles)} piles instead of {len(PILES)}{which} "
            "(write an empty pile as `-`)"
        )
    return [places[number] for number in DEALT_HEIGHTS]


def _face_down(line: Line) -> int:
    down = line.down or [card == UNKNOWN for card in line.cards]
    down = [hidden or card == UNKNOWN for hidden, card in zip(down, line.cards, strict=True)]
    if down != sorted(down, reverse=True):
        raise line.fault("a face-down card lies on a face-up one; piles run from bottom to top")
    return sum(down)


def assemble(
    tableau: tuple[Pile, ...],
    face_down: Sequence[int] | None,
    *,
    stock: Pile,
    waste: Pile,
    home: Pile,
    pass_number: int,
) -> Position:
    """Put a position together, naming a pile that is short or long. `home` is the foundations.

    `face_down` is None when the input does not say. A fresh tableau then shows its top cards, and
    any other shows every known card.
    """
    if len(tableau) != len(PILES):
        raise InputError(f"the tableau has {len(tableau)} piles instead of {len(PILES)}")
    heights = tuple(map(len, tableau))
    unmarked = face_down is None
    if face_down is None:
        unknown = [
            max((i + 1 for i, c in enumerate(p) if c == UNKNOWN), default=0) for p in tableau
        ]
        face_down = DEALT_FACE_DOWN if heights == DEALT_HEIGHTS else unknown
    position = Position(tableau, stock, tuple(face_down), waste, _heights(home), pass_number)

    faults = []
    try:
        check_cards(position.cards())
    except InputError as error:
        faults.append(str(error))
    guessed = unmarked and heights != DEALT_HEIGHTS
    if guessed and not all(
        len(p) - n == run_length(p) for p, n in zip(tableau, face_down, strict=True)
    ):
        faults.append("in a game in progress, say which cards are face down")
    if faults and not (waste or home or pass_number > 1):
        names = [f"pile {number}" for number in DEALT_HEIGHTS] + ["the stock"]
        sizes = zip(names, (*heights, len(stock)), (*DEALT_HEIGHTS, STOCK_SIZE), strict=True)
        faults[:0] = [
            f"{name} is {'short' if size < dealt else 'long'}, with {size} cards instead of {dealt}"
            for name, size, dealt in sizes
            if size != dealt
        ]
    if faults:
        raise InputError("; ".join(faults))
    return position


def run_length(pile: Pile) -> int:
    """How many cards at the top of a pile make a run, and so could be face up."""
    length = 0
    for upper, lower in zip((None, *pile[::-1]), pile[::-1], strict=False):
        if lower == UNKNOWN or (upper and not fits(upper, lower)):
            break
        length += 1
    return length


def _heights(home: Pile) -> tuple[int, ...]:
    """The foundations' heights, from their top cards or from all their cards."""
    if UNKNOWN in home:
        raise InputError("a card on the foundations cannot be unknown")
    heights = []
    for suit in range(len(SUITS)):
        cards = [card for card in home if SUIT[card] == suit]
        ranks = sorted(RANK[card] for card in cards)
        if len(ranks) > 1 and ranks != list(range(1, len(ranks) + 1)):
            raise InputError(
                f"a foundation cannot be {' '.join(cards[:13])}: give its top card or all its cards"
            )
        heights.append(max(ranks, default=0))
    return tuple(heights)
