"""Hopscotch's hints: the fair player's ranking, put as a person would play."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from winnable.core.advice import Advice, Choice, percent
from winnable.core.game import View
from winnable.core.patterns import regex
from winnable.games.hopscotch.players import MAX_EFFORT, effort_option
from winnable.rules.cards import RANK
from winnable.rules.errors import check_range
from winnable.rules.hopscotch import FOUNDATIONS, RESERVES, Position, Rules, legal_moves, replay
from winnable.rules.solitaire import WASTE, Move
from winnable.solvers.hopscotch.greedy import greedy_moves
from winnable.solvers.hopscotch.view import view_of

Table: TypeAlias = View[Rules, Position, Move]

HINT_EFFORT = 128
REVIEW_EFFORT = 32
OPTIONS = (effort_option(HINT_EFFORT),)
EQUAL = 0.001  # chances so close are one figure on the screen
EQUAL_SHARE = 0.02  # but of a slim chance, no more than this share is given up
LEAST_TOP_FIGURE = 0.9985  # every chance from here up is shown as 99.9%
LEAST_MISTAKE = 0.05

CHANCE_MEANS = (
    "Each figure estimates the chance of winning for the fair player, which makes these moves and "
    "never sees a card before it is turned. 0% is proved: no order of the stock wins."
)
LOST = "No order of the stock wins from here. The first choice plays for the score."
OVER = "The game cannot be won, and no card can move."

_SUIT = regex(r"(?<=\b[A2-9TJQK])[CDHS]\b|[♣♦♥♠]")


def advise(view: Table, effort: int = HINT_EFFORT) -> Advice:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    position, rules = view.position, view.rules
    choices = _ranked(position, rules, effort)
    if not (choices and choices[0].estimate):
        return Advice(tuple(choices), CHANCE_MEANS, LOST if choices else OVER)
    if not (position.stock or position.waste):
        return Advice(tuple(choices), CHANCE_MEANS)

    bar = _as_good(choices[0].estimate)
    choices, held = _unload(position, rules, effort, choices, bar)
    bar = max(bar, _as_good(choices[0].estimate))
    equals = [choice for choice in choices if choice.estimate >= bar]
    best, *others = sorted(equals, key=lambda choice: _strangeness(choice, position, rules))
    worse = list(_distinct(choices[len(equals) :], best, position, rules))
    held += [choice for choice in worse if choice.moves[-1].target in FOUNDATIONS]
    notes = [_holding(choice) for choice in held if not _plays_home(best, choice.moves[-1])]
    if piles := sorted(
        _pile(c.moves[-1].target) for c in others if c.moves[:-1] == best.moves[:-1]
    ):
        notes.append(f"The {position.waste[0][0]} does as well on {' or '.join(piles)}.")
    return Advice((best, *worse), CHANCE_MEANS, " ".join(notes))


def appraise(view: Table, line: Sequence[Move], effort: int) -> float:
    """A line's last move is the draw, which is the only choice of the table before it."""
    return _ranked(replay(view.position, line[:-1], view.rules), view.rules, effort)[0].estimate


def purpose(view: Table, line: Sequence[Move]) -> str:
    """Why the drawn card lies where it does, if that is on a reserve. Otherwise nothing."""
    if not line or (last := line[-1]).target not in RESERVES or not last.card:
        return ""
    pile = replay(view.position, line[:-1], view.rules).reserves[RESERVES.index(last.target)]
    where = f"on the {pile[-1][0]}" if pile else "in an empty reserve"
    scored = f"score {len(line) - 1} card{'s' * (len(line) > 2)} and " * (len(line) > 1)
    return f"{scored}keep the {last.card[0]} {where} for later"


def without_suits(text: str) -> str:
    """Suits do not matter, and a player who typed only ranks was never shown these."""
    return _SUIT.sub("", text)


def _as_good(best: float) -> float:
    """The least chance that counts as equal to the best. No risk equals a certainty."""
    if best == 1:
        return best
    return min(best - min(EQUAL, EQUAL_SHARE * best), LEAST_TOP_FIGURE)


def _ranked(position: Position, rules: Rules, effort: int) -> list[Choice]:
    from winnable.solvers.hopscotch import advice

    return [Choice(*line) for line in advice.advise(view_of(position, rules), effort)]


def _unload(
    position: Position, rules: Rules, effort: int, choices: list[Choice], bar: float
) -> tuple[list[Choice], list[Choice]]:
    """Begin the choices with each reserve card that can go home and leave a chance of `bar`.

    The fair player puts such moves off. Also gives the best line after each one that costs more.
    """
    played: tuple[Move, ...] = ()
    while True:
        held = []
        for move in legal_moves(position, rules):
            if move.source in RESERVES:
                after = replay(position, [move], rules)
                if (later := _ranked(after, rules, effort))[0].estimate >= bar:
                    position, played, choices = after, (*played, move), later
                    break
                held.append(Choice((move,), later[0].estimate))
        else:
            return [choice._replace(moves=played + choice.moves) for choice in choices], held


def _strangeness(choice: Choice, position: Position, rules: Rules) -> tuple[bool, bool, int]:
    """Least for a move to a foundation, and next for the rule of thumb's."""
    *before, last = choice.moves
    usual = greedy_moves(view_of(replay(position, before, rules), rules))
    return last.target not in FOUNDATIONS, usual != (last,), len(before)


def _distinct(
    choices: Sequence[Choice], best: Choice, position: Position, rules: Rules
) -> Iterator[Choice]:
    """Leave out the choices that differ from an earlier one only in the order of the reserves."""

    def table(choice: Choice) -> object:
        end = replay(position, choice.moves, rules)
        return end.needs, tuple(sorted(tuple(map(RANK.get, pile)) for pile in end.reserves))

    met = {table(best)}
    for choice in choices:
        if table(choice) not in met:
            met.add(table(choice))
            yield choice


def _plays_home(choice: Choice, move: Move) -> bool:
    return any(made.card == move.card and made.target in FOUNDATIONS for made in choice.moves)


def _holding(choice: Choice) -> str:
    source, target, card = choice.moves[-1]
    name = f"the {(card or '')[0]}" + f" in {_pile(source)}" * (source != WASTE)
    return f"Hold {name} back: on {_pile(target)} now, it leaves {percent(choice.estimate)}."


def _pile(name: str) -> str:
    return f"{'reserve' if name in RESERVES else 'foundation'} {name[1]}"
