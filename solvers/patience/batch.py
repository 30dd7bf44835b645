"""A study's deals of a building game, without a position being made of each.

Fresh deals of one game differ only in the faces of their cards. Every win is replayed by the
compiled referee, and the plain one audits a share of them.
"""

import functools
import threading
from collections.abc import Sequence

import numpy as np

from winnable.rules import patience
from winnable.rules.cards import ACE, DECK, RANK, RANKS, SUITS
from winnable.rules.errors import IllegalMoveError
from winnable.rules.patience import Rules
from winnable.rules.patience.deals import deal_cards
from winnable.rules.solitaire import line_length
from winnable.solvers.core.arrays import Bytes, Record, Words
from winnable.solvers.core.batch import (
    HARD,
    NONE,
    UNWINNABLE,
    WINNABLE,
    BatchSolver,
    Row,
    Seeds,
    finish_deal,
)
from winnable.solvers.core.bits import wide
from winnable.solvers.core.budget import Budget
from winnable.solvers.core.kernel import kernel
from winnable.solvers.core.shuffle import shuffle
from winnable.solvers.patience.building.describe import describe, face_of
from winnable.solvers.patience.building.line import COLUMNS, TOO_LONG, spell, trace
from winnable.solvers.patience.building.search import run
from winnable.solvers.patience.building.solve import Arguments, played, workspace
from winnable.solvers.patience.building.styles import attempts_of, style_of
from winnable.solvers.patience.outcomes import LOST, WON
from winnable.solvers.patience.pruning import ALL_PRUNINGS
from winnable.solvers.patience.solve import WARM_UP, solve, warm_up

MOST_NODES = 1 << 15  # a deal that needs more is solved singly
DEAL_WORK = 200  # what a deal costs besides its nodes
_RANK_COUNT, _SUIT_COUNT = len(RANKS), len(SUITS)
MOST_STEPS = 1 << 11

DEALER = np.dtype(
    [
        ("most_nodes", np.int64),
        ("steps", np.int64, MOST_STEPS),
        ("line", np.int64, COLUMNS * MOST_STEPS),  # the last win's physical moves
        ("pack", np.uint8, len(DECK)),  # places in DECK, shuffled
        ("is_dealt", np.uint8, len(DECK)),  # for each place in DECK: it does not start at home
        ("face", np.uint8, len(DECK)),
        ("number", np.uint8, len(DECK)),  # the search's number for each card dealt, in order
        ("microsoft", np.bool_),
    ],
    align=True,
)


def batch_solver(rules: Rules, budget: Budget, numbering: str = "native") -> BatchSolver | None:
    """What gives the rows of `solve(..., short=False)` more quickly, for one deck and no waste."""
    plain = rules.builds and rules.pack == DECK and rules.start != "card" and rules.stock != "waste"
    if not plain or numbering not in {"native", "microsoft"} & set(patience.numberings(rules)):
        return None
    _warm_up()
    return _Batch(rules, budget, numbering)


@functools.cache
def _warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    _Batch(patience.named_rules("eight-off"), WARM_UP, "native")([1])


@kernel
def _microsoft_shuffle(number: np.uint64, cards: Bytes) -> None:
    """As `shuffle`, for Microsoft's FreeCell. The tests hold it equal to the referee's."""
    for place in range(len(cards)):
        cards[len(cards) - 1 - place] = _RANK_COUNT * (place % _SUIT_COUNT) + place // _SUIT_COUNT
    state = np.int64(number)
    for place in range(len(cards)):
        state = (214013 * state + 2531011) % (1 << 31)
        other = len(cards) - 1 - (state >> 16) % (len(cards) - place)
        cards[place], cards[other] = cards[other], cards[place]


@kernel
def _advance(
    game: Record,
    arguments: Arguments,
    dealer: Record,
    batch: Record,
    seeds: Seeds,
    rows: Words,
) -> int:
    board, weights, scores, frontier, search, nodes, entries, table = arguments
    while True:
        if dealer.microsoft:
            _microsoft_shuffle(seeds[batch.next], dealer.pack)
        else:
            shuffle(seeds[batch.next], dealer.pack)
        dealt = 0
        for card in dealer.pack:
            if dealer.is_dealt[card]:
                game.face[dealer.number[dealt]], dealt = dealer.face[card], dealt + 1

        search.nodes = search.attempt = search.stored = 0
        until = dealer.most_nodes
        outcome = run(game, board, weights, scores, frontier, search, nodes, entries, table, until)
        verdict, length = wide(UNWINNABLE), wide(NONE)
        if outcome == WON:
            verdict, length = (
                WINNABLE,
                trace(game, board, nodes, search.stored - 1, dealer.steps[:]),
            )
            if length == TOO_LONG or not spell(game, board, dealer.steps[:length], dealer.line[:]):
                return HARD
        elif outcome != LOST:
            return HARD
        work = search.nodes + DEAL_WORK
        status = finish_deal(batch, rows, verdict, search.nodes, length, wide(NONE), work)
        if status:
            return status


class _Records(threading.local):
    """The records that `_advance` writes to, made afresh in each thread."""

    def __init__(self, rules: Rules, budget: Budget, numbering: str) -> None:
        games, cards = describe(deal_cards(DECK, rules), rules, ALL_PRUNINGS)
        self.game: Record = games[0]
        self.dealer: Record = np.zeros(1, DEALER)[0]
        order = [card for card in DECK if rules.start != "aces" or RANK[card] != ACE]
        self.dealer["microsoft"] = numbering == "microsoft"
        self.dealer["most_nodes"] = min(MOST_NODES, budget.max_nodes)
        self.dealer["is_dealt"] = [card in order for card in DECK]
        self.dealer["face"] = [face_of(card, ACE) for card in DECK]
        self.dealer["number"][: len(order)] = [cards.index(card) for card in order]


class _Batch(BatchSolver):
    slice_work = 1 << 14

    def __init__(self, rules: Rules, budget: Budget, numbering: str) -> None:
        super().__init__(budget)
        warm_up(rules)
        self._rules, self._numbering = rules, numbering
        self._own = _Records(rules, budget, numbering)

    def __call__(self, seeds: Sequence[int]) -> list[Row]:
        for seed in (min(seeds), max(seeds)) if seeds else ():
            patience.deal_number(seed, self._rules, self._numbering)
        return super().__call__(seeds)

    def advance(self, batch: Record, seeds: Seeds, rows: Words) -> int:
        attempts = attempts_of(style_of(self._rules))
        arguments = workspace().prepare(attempts, self.budget.table_bytes)
        return _advance(self._own.game, arguments, self._own.dealer, batch, seeds, rows)

    def solve_singly(self, seed: int, begun: bool) -> Row:
        position = patience.numbered_deal(seed, self._rules, self._numbering)
        found = solve(position, self._rules, self.budget, short=False)
        length = line_length(found.moves) if found.verdict == "winnable" else None
        return found.verdict, found.nodes, length, None

    def audit(self, seed: int, length: int) -> None:
        position = patience.numbered_deal(seed, self._rules, self._numbering)
        _, cards = describe(position, self._rules, ALL_PRUNINGS)
        fault = RuntimeError(f"the referee does not confirm the win of deal {seed}")
        line = self._own.dealer["line"].reshape(-1, COLUMNS)[:length]
        try:
            moves, end = played(position, self._rules, line, cards)
        except IllegalMoveError as error:
            raise fault from error
        if not end.is_won or line_length(moves) != length:
            raise fault
