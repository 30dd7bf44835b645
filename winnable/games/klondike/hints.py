"""Klondike's hints."""

from collections.abc import Sequence
from operator import attrgetter

from winnable.core.advice import Advice, Choice
from winnable.core.game import View
from winnable.core.wording import told
from winnable.games.klondike.players import MAX_EFFORT, effort_option
from winnable.rules.cards import DECK, RANK, UNKNOWN
from winnable.rules.errors import InputError, check_range
from winnable.rules.klondike import PILES, Position, Rules, play, vegas_payout
from winnable.rules.solitaire import Move

HINT_EFFORT = 250_000
REVIEW_EFFORT = 20_000
OPTIONS = (effort_option(HINT_EFFORT),)
LINE_SHARE = 4  # a line that is weighed alone takes one part in this many of the effort
AS_GOOD = 0.02  # as the free look
LEAST_MISTAKE = 0.03

_estimate = attrgetter("estimate")

_NOT_SOLVED = (
    "It is not the share of deals that could be won with all cards known, which is higher."
)
CHANCE_MEANS = (
    "Each figure estimates the chance of winning for a strong player who makes these moves and "
    f"never sees a card before it is turned up. {_NOT_SOLVED}"
)
MONEY_MEANS = (
    "Each figure estimates how the game ends, on average, for a strong player who makes these "
    "moves and never sees a card before it is turned up: the payout, with the $52 stake taken "
    "off, or as a share, the part of the deck that gets home. Neither is the chance of winning."
)
FREE_LOOK = "Passes are unlimited, so looking through the stock first costs nothing."
NO_WAY = "The search found no way to turn up another card or to win."


def advise(view: View[Rules, Position, Move], effort: int = HINT_EFFORT) -> Advice:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    if view.position.waste[-1:] == (UNKNOWN,):
        raise InputError("the top card of the waste is face up, so it cannot be ??")
    from winnable.solvers.klondike.fair.advice import rank_lines

    ranking = rank_lines(view.position, view.rules, effort)
    choices = [_choice(view, moves, value) for moves, value in ranking.lines]
    note = FREE_LOOK if ranking.free_look else "" if choices else NO_WAY
    if ranking.free_look and choices:
        early = _before_looking(view, choices[0], effort)
        choices += early
        if sound := [c for c in early if c.estimate >= choices[0].estimate - AS_GOOD]:
            note += f" Also worth making now: {'; '.join(told(view, c.moves) for c in sound)}."
    return Advice(tuple(choices), MONEY_MEANS if view.rules.vegas else CHANCE_MEANS, note)


def appraise(view: View[Rules, Position, Move], line: Sequence[Move], effort: int) -> float:
    from winnable.solvers.klondike.fair.advice import weigh_line

    value = weigh_line(view.position, view.rules, line, max(1, effort // LINE_SHARE))
    return _choice(view, tuple(line), value).estimate


def _choice(view: View[Rules, Position, Move], moves: tuple[Move, ...], value: float) -> Choice:
    lowest, highest = vegas_payout(0), vegas_payout(len(DECK))
    return Choice(moves, value, lowest + value * (highest - lowest) if view.rules.vegas else None)


def _before_looking(view: View[Rules, Position, Move], look: Choice, effort: int) -> list[Choice]:
    """The tableau's moves that send an ace home or turn up a card. None beats a free look."""
    from winnable.solvers.klondike.fair.advice import weigh_line

    position, choices = view.position, {}
    for move in view.legal_moves():
        if move.source in PILES and move.card and move.card not in choices:
            if RANK[move.card] == 1:
                choices[move.card] = look._replace(moves=(move,))
            elif play(position, move, view.rules).face_down != position.face_down:
                value = weigh_line(position, view.rules, [move], max(1, effort // LINE_SHARE))
                found = _choice(view, (move,), value)
                choices[move.card] = min(found, look._replace(moves=(move,)), key=_estimate)
    return sorted(choices.values(), key=_estimate, reverse=True)
