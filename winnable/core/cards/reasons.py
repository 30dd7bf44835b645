"""What can be proved about a lost card game, given only its referee and its solver."""

import dataclasses
import itertools
import math
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from winnable.core.cards.scene import Spot
from winnable.core.cards.unseen import filled, missing, names_in, renamed
from winnable.core.solitaire.reason import EXHAUSTED, Reason, some_cards
from winnable.rules.cards import RANK, UNKNOWN, Card, Pile
from winnable.rules.errors import InputError
from winnable.rules.solitaire import STOCK, WASTE
from winnable.solvers.core.budget import Budget, Meter, Solution

MOST_MOVES = 6000  # that the referee plays in going through every line
MOST_EXCHANGES, EXCHANGE_NODES, ALL_EXCHANGES_NODES = 300, 30_000, 2_000_000
SCORE_NODES = 200_000
MOST_LAYOUTS, LAYOUT_NODES = 720, 2_000_000


class Referee(NamedTuple):
    """A game's own answers, under one set of rules."""

    legal_moves: Callable[[Any], Sequence[Any]]
    play: Callable[[Any, Any], Any]
    shown: Callable[[Any, Any, Any], Pile]
    same: Callable[[Any], Hashable]  # equal for positions with the same future
    spots: Callable[[Any], Sequence[Spot]]
    check: Callable[[Any], None]
    decide: Callable[[Any, Budget], Solution]


class Reach(NamedTuple):
    """What happens in some line of play."""

    shown: frozenset[Card]
    freed: frozenset[Card]  # from the stock and waste
    best_score: int


BestScore: TypeAlias = Callable[[], int | None]


def general_reason(
    referee: Referee, position: Any, best_score: BestScore, budget: Budget
) -> Reason:
    """Cards that never come into play, or else how far best play gets; and a winning exchange."""
    reach = _reach(referee, position)
    found = reach and _out_of_play(referee.spots(position), reach)
    if not found and (score := reach.best_score if reach else best_score()) is not None:
        found = Reason("best_score", (), f"No line of play scores more than {score} cards.")
    if not (exchange := winning_exchange(referee, position, budget)):
        return found or EXHAUSTED
    if not found:
        return exchange
    return Reason(found.kind, found.cards or exchange.cards, f"{found.text} {exchange.text}")


def winning_exchange(referee: Referee, position: Any, budget: Budget) -> Reason | None:
    """Two cards whose exchange gives a position that the solver wins."""
    meter = Meter(dataclasses.replace(budget, max_nodes=min(budget.max_nodes, ALL_EXCHANGES_NODES)))
    for other in itertools.islice(_exchanges(referee, position), MOST_EXCHANGES):
        if not (nodes := meter.next_slice(EXCHANGE_NODES)):
            break
        found = referee.decide(other, dataclasses.replace(budget, max_nodes=nodes))
        meter.nodes += found.nodes
        if found.verdict == "winnable":
            changed = [
                (card, _place(spot))
                for spot, later in zip(referee.spots(position), referee.spots(other), strict=True)
                for card, instead in zip(spot.cards, later.cards, strict=True)
                if card != instead
            ]
            names = " and the ".join(f"{card} ({place})" for card, place in changed)
            cards = tuple(card for card, _ in changed)
            return Reason("exchange", cards, f"Exchanging the {names} would make it winnable.")
    return None


def certain_loss(referee: Referee, view: Any, hidden: Sequence[Card]) -> str:
    """Why a masked position is lost whatever its unseen cards are; nothing if unproved."""
    blanks = sum(card == UNKNOWN for card in view.cards())
    if blanks and _reach(referee, view):
        return "The game is lost whatever the unseen cards are: no line of play turns one up."
    if math.perm(len(hidden), blanks) > MOST_LAYOUTS:
        return ""
    meter = Meter(Budget(max_nodes=LAYOUT_NODES))
    for cards in dict.fromkeys(itertools.permutations(hidden, blanks)):
        if not (nodes := meter.next_slice(LAYOUT_NODES)):
            return ""
        found = referee.decide(filled(view, cards), Budget(max_nodes=nodes))
        meter.nodes += found.nodes
        if found.verdict != "unwinnable":
            return ""
    if not blanks:
        return "The game is lost: every card is known, and no line of play wins."
    return "The game is lost whatever the unseen cards are: no layout of them can be won."


def _reach(referee: Referee, start: Any) -> Reach | None:
    """Go through every line. None if there are too many, or one wins or shows an unknown card."""
    shown, freed, best = set[Card](), set[Card](), start.score
    waiting, reached, played = [start], {referee.same(start)}, 0
    for position in waiting:
        for move in referee.legal_moves(position):
            after, played = referee.play(position, move), played + 1
            shown.update(referee.shown(position, move, after))
            if played > MOST_MOVES or UNKNOWN in shown or after.is_won:
                return None
            if len(left := after.stock + after.waste) < len(
                talon := position.stock + position.waste
            ):
                freed.update(missing(talon, left))
            if (key := referee.same(after)) not in reached:
                reached.add(key)
                waiting.append(after)
                best = max(best, after.score)
    return Reach(frozenset(shown), frozenset(freed), best)


def _out_of_play(spots: Sequence[Spot], reach: Reach) -> Reason | None:
    table = [spot for spot in spots if spot.pile not in (STOCK, WASTE)]
    face_down = (card for spot in table for card in reversed(spot.cards[: spot.hidden]))
    if cards := tuple(dict.fromkeys(card for card in face_down if card not in reach.shown)):
        return buried(cards)
    talon = (card for spot in spots if spot.pile in (STOCK, WASTE) for card in spot.cards)
    if cards := tuple(dict.fromkeys(card for card in talon if card not in reach.freed)):
        return Reason(
            "stranded", cards, f"No line of play frees {some_cards(cards)} from the stock."
        )
    return None


def buried(cards: Pile) -> Reason:
    return Reason("buried", cards, f"No line of play ever turns up {some_cards(cards)}.")


def _exchanges(referee: Referee, position: Any) -> Iterator[Any]:
    """The positions that differ in two cards' places, in an order that never varies."""
    names = list(names_in(position))
    places = [place for place, name in enumerate(names) if name in RANK]
    pairs = [(a, b) for a, b in itertools.combinations(places, 2) if names[a] != names[b]]
    random.Random(0).shuffle(pairs)
    for a, b in pairs:
        changed = names.copy()
        changed[a], changed[b] = names[b], names[a]
        other = renamed(position, changed)
        try:
            referee.check(other)
        except InputError:
            continue
        if other.score == position.score:
            yield other


def _place(spot: Spot) -> str:
    numbered = spot.pile[1:].isdigit()
    return (
        f"{'pile' if spot.pile[0] == 't' else 'reserve'} {spot.pile[1:]}" if numbered else spot.pile
    )
