"""A study's deals of a building game, without a position being made of each.

Fresh deals of one game differ only in the faces of their cards. Every win is replayed by the
compiled referee, and the plain one audits a share of them. Each deal's steps are called from
Python, which costs a few microseconds and saves compiling the search a second time.
"""

import numpy as np

from winnable.rules import patience
from winnable.rules.cards import ACE, DECK, RANK, RANKS, SUITS
from winnable.rules.errors import IllegalMoveError
from winnable.rules.patience import Rules
from winnable.rules.patience.deals import deal_cards
from winnable.rules.solitaire import line_length
from winnable.solvers.core import batch as batches
from winnable.solvers.core.arrays import Bytes, Record, Words
from winnable.solvers.core.batch import HARD, NONE, BatchSolver, Row, Seeds, finish_deal
from winnable.solvers.core.budget import Budget
from winnable.solvers.core.kernel import kernel
from winnable.solvers.core.shuffle import shuffle
from winnable.solvers.patience.building.describe import describe, face_of
from winnable.solvers.patience.building.search import run
from winnable.solvers.patience.building.solve import played, spelled, won_steps, workspace
from winnable.solvers.patience.building.styles import attempts_of, style_of
from winnable.solvers.patience.outcomes import LOST, WON
from winnable.solvers.patience.pruning import ALL_PRUNINGS
from winnable.solvers.patience.solve import solve, warm_up

MOST_NODES = 1 << 15  # a deal that needs more is solved singly
DEAL_WORK = 200  # what a deal costs besides its nodes
_RANK_COUNT, _SUIT_COUNT = len(RANKS), len(SUITS)


def batch_solver(rules: Rules, budget: Budget, numbering: str = "native") -> BatchSolver | None:
    """What gives the rows of `solve(..., short=False)` more quickly, for one deck and no waste."""
    plain = rules.builds and rules.pack == DECK and rules.start != "card" and rules.stock != "waste"
    if not plain or numbering not in {"native", "microsoft"} & set(patience.numberings(rules)):
        return None
    return _Batch(rules, budget, numbering)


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


class _Batch(BatchSolver):
    slice_work = 1 << 15

    def __init__(self, rules: Rules, budget: Budget, numbering: str) -> None:
        super().__init__(budget)
        warm_up(rules)
        self._rules, self._numbering = rules, numbering
        self._shuffle = shuffle if numbering == "native" else _microsoft_shuffle
        games, cards = describe(deal_cards(DECK, rules), rules, ALL_PRUNINGS)
        self._game = games[0]
        self._dealt = np.array([rules.start != "aces" or RANK[card] != ACE for card in DECK])
        order = [card for card, dealt in zip(DECK, self._dealt, strict=True) if dealt]
        self._places = np.array([order.index(card) for card in cards[: len(order)]])
        self._faces = np.array([face_of(card, ACE) for card in DECK], np.uint8)
        self._physical: Words = np.empty(0, np.int64)

    def advance(self, batch: Record, seeds: Seeds, rows: Words) -> int:
        game, space, pack = self._game, workspace(), np.empty(len(DECK), np.uint8)
        faces, attempts = game["face"][: len(self._places)], attempts_of(style_of(self._rules))
        arguments = space.prepare(attempts, self.budget.table_bytes)
        until = min(MOST_NODES, self.budget.max_nodes)
        while True:
            seed = seeds[batch["next"]]
            if self._numbering != "native":
                patience.deal_number(seed, self._rules, self._numbering)
            self._shuffle(seed, pack)
            faces[:] = self._faces[pack[self._dealt[pack]][self._places]]
            space.restart()
            outcome, verdict, length = run(game, *arguments, until), batches.UNWINNABLE, NONE
            if outcome == WON:
                self._physical = spelled(game, space.board, won_steps(game, space, arguments[-3]))
                verdict, length = batches.WINNABLE, len(self._physical)
            elif outcome != LOST:
                return HARD
            nodes = int(space.search["nodes"])
            if status := finish_deal(batch, rows, verdict, nodes, length, NONE, nodes + DEAL_WORK):
                return status

    def solve_singly(self, seed: int, begun: bool) -> Row:
        position = patience.numbered_deal(seed, self._rules, self._numbering)
        found = solve(position, self._rules, self.budget, short=False)
        length = line_length(found.moves) if found.verdict == "winnable" else None
        return found.verdict, found.nodes, length, None

    def audit(self, seed: int, length: int) -> None:
        position = patience.numbered_deal(seed, self._rules, self._numbering)
        _, cards = describe(position, self._rules, ALL_PRUNINGS)
        fault = RuntimeError(f"the referee does not confirm the win of deal {seed}")
        try:
            moves, end = played(position, self._rules, self._physical, cards)
        except IllegalMoveError as error:
            raise fault from error
        if not end.is_won or line_length(moves) != length:
            raise fault
