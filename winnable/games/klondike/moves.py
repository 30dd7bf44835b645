"""Klondike moves in words, and in Klondike-Solver's and MinimalKlondike's notations."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from winnable.core.cards.moves import MoveFormat, Notation, Phrase, Step
from winnable.rules.cards import KING, RANK, SUIT, SUITS, Card, Pile, card_of
from winnable.rules.errors import IllegalMoveError
from winnable.rules.klondike import FOUNDATION, PILES, Position, Rules, fits, play
from winnable.rules.solitaire import DRAW, REDEAL, STOCK, WASTE, CardMove, Move

_SPACE = "a space"
_PILE_WORDS = {
    r"(?:(?:pile|column|col|tableau|stack|t) ?#?)?([1-7])": r"t\1",
    r"waste(?: pile)?|discard|w": WASTE,
    r"stock|talon": STOCK,
    r"foundations?|home|up|f": FOUNDATION,
    r"(?:a |an )?(?:space|empty pile)": _SPACE,
}
# Each program's letters for the waste, the seven piles, and the foundations in SUITS order.
_PLACES = (WASTE, *PILES, *SUITS)
_SOLVER_LETTERS = "W1234567CDHS"
_MINIMAL_LETTERS = "AFGHIJKLBCED"


def _face_up(position: Position, name: str) -> Pile:
    """The cards that could leave the waste or a tableau pile."""
    if name in PILES:
        index = PILES.index(name)
        return position.tableau[index][position.face_down[index] :]
    return position.waste[-1:] if name == WASTE else ()


def _where(position: Position, card: Card) -> str:
    if card in RANK and position.foundations[SUIT[card]] >= RANK[card]:
        return FOUNDATION
    for name in (WASTE, *PILES):
        if card in _face_up(position, name):
            return name
    raise IllegalMoveError(f"{card} is not face up in the tableau or on top of the waste")


def _moving_card(position: Position, source: str, target: str) -> Card:
    """The one card that can go from `source` to `target`; failing that, the source's top card."""
    if source == FOUNDATION:
        raise IllegalMoveError("a move from the foundations must name its card")
    if not (cards := _face_up(position, source)):
        raise IllegalMoveError(f"{source} is empty")
    if target in PILES:
        top = position.tableau[PILES.index(target)][-1:]
        for card in cards:
            if card in RANK and (fits(card, top[0]) if top else RANK[card] == KING):
                return card
    return cards[-1]


def _complete(phrase: Phrase, position: Position) -> list[Move]:
    card, source, target, onto, count, partner = phrase
    if partner:
        raise IllegalMoveError("cards do not go in pairs in Klondike")
    if onto and target != FOUNDATION:
        under = _where(position, onto)
        if under != FOUNDATION and _face_up(position, under)[-1] != onto:
            raise IllegalMoveError(f"{onto} is covered")
        if target not in (None, under):
            raise IllegalMoveError(f"{onto} is not on top of {target}")
        target = under
    if target == _SPACE or target is None:
        if all(position.tableau):
            raise IllegalMoveError("no pile is empty")
        target = PILES[position.tableau.index(())]
    source = source or _where(position, card or "")
    if count is not None and source in PILES:
        if not (run := _face_up(position, source)[-count:])[count - 1 :] or card not in (
            None,
            run[0],
        ):
            raise IllegalMoveError(f"that is not a run of {count} cards in {source}")
        card = run[0]
    return [Move(source, target, card or _moving_card(position, source, target))]


def _describe(move: CardMove, position: Position, _after: Position) -> str:
    def words(name: str) -> str:
        return f"pile {name[1]}" if name in PILES else f"the {name}"

    under = position.tableau[PILES.index(move.target)][-1:] if move.target in PILES else ()
    onto = f", on {under[0]}" if under else ""
    return f"{move.card} from {words(move.source)} to {words(move.target)}{onto}"


def _lettered(position: Position, word: str, letters: str, count: int | None = None) -> Move:
    """The move from a word's first letter to its second, of `count` cards if that is written."""
    source, target = (_PLACES[letters.index(letter)] for letter in word[:2])
    if source in SUITS:
        suit = SUITS.index(source)
        if not position.foundations[suit]:
            raise IllegalMoveError(f"{word} takes a card from an empty foundation")
        source, card = FOUNDATION, card_of(position.foundations[suit], suit)
    elif count is None:
        card = _moving_card(position, source, target)
    elif 0 < count <= len(cards := _face_up(position, source)):
        card = cards[-count]
    else:
        raise IllegalMoveError(f"{word} takes {count} cards, and {source} shows {len(cards)}")
    if target in SUITS and card[1] != target:
        raise IllegalMoveError(f"{word} puts {card} on the foundation of another suit")
    return Move(source, FOUNDATION if target in SUITS else target, card)


def _letters(move: CardMove, letters: str) -> str:
    suit = (move.card or "")[1:]
    places = (suit if name == FOUNDATION else name for name in (move.source, move.target))
    return "".join(letters[_PLACES.index(place)] for place in places)


def _solver_step(word: str) -> Step[Position]:
    if word.startswith("DR"):
        return lambda _: [DRAW] * int(word[2:])
    if word == "NEW":
        return lambda _: [REDEAL]
    if word.startswith("F"):  # a flip, which our rules make unasked
        return lambda _: []
    return lambda position: [_lettered(position, word, _SOLVER_LETTERS, int(word[3:] or 1))]


def _solver_words(line: Sequence[Position], moves: Sequence[CardMove]) -> Iterator[str]:
    for move, before, after in zip(moves, line, line[1:], strict=False):
        if STOCK in (move.source, move.target):
            yield "DR" if move.source == STOCK else "NEW"
            continue
        run = _face_up(before, move.source)
        count = len(run) - run.index(move.card or "") if run else 1
        yield _letters(move, _SOLVER_LETTERS) + (f"-{count}" if count > 1 else "")
        if before.face_down != after.face_down:
            yield f"F{move.source[1]}"


def _write_solver(line: Sequence[Position], moves: Sequence[CardMove]) -> str:
    groups = ((word, list(same)) for word, same in groupby(_solver_words(line, moves)))
    return " ".join(f"DR{len(same)}" if word == "DR" else " ".join(same) for word, same in groups)


def _minimal_step(word: str) -> Step[Position]:
    if word == "@":
        return lambda position: [DRAW] if position.stock else [REDEAL, DRAW]
    return lambda position: [_lettered(position, word, _MINIMAL_LETTERS)]


def _write_minimal(_line: Sequence[Position], moves: Sequence[CardMove]) -> str:
    """A redeal is implied by the draw after it, so one that ends the line is left out."""
    kept = (move for move in moves if move.target != STOCK)
    words = ("@" if m.source == STOCK else _letters(m, _MINIMAL_LETTERS) + " " for m in kept)
    return "".join(words).strip()


MOVES = MoveFormat[Position, Rules](
    play=play,
    piles=_PILE_WORDS,
    complete=_complete,
    describe=_describe,
    drawn=lambda position: position.waste[-1],
    notations={
        "klondike-solver": Notation(
            r"DR\d{1,3}|NEW|F[1-7]|[W1-7CDHS][1-7](?:-\d\d?)?|[W1-7][CDHS]",
            _solver_step,
            _write_solver,
        ),
        "minimal-klondike": Notation(r"@|[A-L][B-L]", _minimal_step, _write_minimal),
    },
)
