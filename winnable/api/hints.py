"""Hints: the moves ranked from what a player can see."""

from dataclasses import dataclass, field, replace
from textwrap import fill
from typing import Any, Unpack

from winnable.api.deals import set_up
from winnable.api.keywords import HintKeywords, Subject, spelt_keywords
from winnable.core.advice import Choice
from winnable.core.game import Deal
from winnable.core.terminal import Drawn, fancy_cards, paint
from winnable.core.text import warn
from winnable.core.wording import WIDTH, told
from winnable.games.requests import resolve

SHOWN = 3  # choices in the text; JSON has them all, with all their moves
BEST_STEPS, OTHER_STEPS = 5, 2


@dataclass(frozen=True)
class Hint(Drawn):
    """The choices, best first. `view` is all that they were drawn from: `??` is an unseen card."""

    deal: Deal[Any, Any, Any] = field(repr=False)
    view: Any = field(repr=False)
    choices: tuple[Choice, ...]
    estimate_means: str
    note: str = ""
    certainly_lost: bool = False  # proved, whatever the unseen cards are

    @property
    def purposes(self) -> list[str]:
        """What each choice is for, in words that can follow "to"; or nothing."""
        view = self.deal.view()
        return [self.deal.game.purpose(view, choice.moves) for choice in self.choices]

    @property
    def headline(self) -> str:
        """The next move and its purpose; nothing if there is no choice."""
        if not self.choices:
            return ""
        game, purpose = self.deal.game, self.purposes[0]
        if not (steps := game.steps(self.view, self.choices[0].moves, self.deal.rules)):
            return "Next: stop, since no move gains anything."
        among = f", the first of {len(steps)} steps" if len(steps) > 1 else "," * bool(purpose)
        return game.spoken(f"Next: {steps[0]}{among}{f' to {purpose}' * bool(purpose)}.")

    def to_json(self) -> dict[str, Any]:
        game, rules = self.deal.game, self.deal.rules
        choices = zip(self.choices, self.purposes, strict=True)
        return {
            "game": game.name,
            "rules": game.rules_json(rules),
            "view": game.deal_json(self.view, self.deal.seen, rules),
            "headline": self.headline,
            "choices": [choice.to_json() | {"purpose": purpose} for choice, purpose in choices],
            "estimate_means": self.estimate_means,
            "certainly_lost": self.certainly_lost,
        } | ({"note": self.note} if self.note else {})

    def text(self, fancy: bool = False) -> str:
        """All that `hint` prints. What follows the table fits a screen of 24 lines."""
        rows = [self._row(rank) for rank in range(min(len(self.choices), SHOWN))]
        if (more := len(self.choices) - SHOWN) > 0:
            rows.append(f"--json lists {more} more.")
        lead, note = fill(self.headline, WIDTH), fill(self.note, WIDTH)
        means = fill(self.estimate_means, WIDTH) if self.choices else ""
        blocks = [paint(lead, "green", fancy) if lead else "", note, "\n".join(rows), means]
        cards = fancy_cards if fancy else str
        table = self.deal.game.spoken(replace(self.deal, position=self.view).text(fancy))
        return "\n\n".join([table, *filter(None, [blocks[0], *map(cards, blocks[1:])])])

    def _row(self, rank: int) -> str:
        choice = self.choices[rank]
        heading = f"{rank + 1}. {choice.figure:>{max(len(c.figure) for c in self.choices)}}  "
        steps = told(self.deal.view(), choice.moves, BEST_STEPS if rank == 0 else OTHER_STEPS)
        return fill(steps, WIDTH, initial_indent=heading, subsequent_indent=" " * len(heading))


@spelt_keywords
def hint(game: Subject = None, **options: Unpack[HintKeywords]) -> Hint:
    """Rank the moves from the cards that a player has seen.

    >>> hint("klondike", seed=3, effort=1000).choices[0].moves[0].target
    'foundation'

    Takes the options of `deal`, whose file may have `??` for unseen cards, and `effort`.
    """
    found, values = resolve(game, options)
    deal, (settings,) = set_up(found, values, lambda g: (g.hint_options,))
    view = deal.view()
    if deal.is_won:
        return Hint(deal, view.position, (), "There is nothing to estimate.", "The game is won.")
    advice = deal.game.advise(view, **settings)
    if caveat := deal.game.caveat(deal):
        warn(caveat)
    if loss := deal.game.certain_loss(view):
        advice = advice._replace(note=loss)
    return Hint(deal, view.position, *advice, certainly_lost=bool(loss))
