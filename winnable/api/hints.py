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
from winnable.games.requests import resolve

SHOWN = 5  # choices in the text; JSON has them all
WIDTH = 80  # of its paragraphs


@dataclass(frozen=True)
class Hint(Drawn):
    """The choices, best first. `view` is all that they were drawn from: `??` is an unseen card."""

    deal: Deal[Any, Any, Any] = field(repr=False)
    view: Any = field(repr=False)
    choices: tuple[Choice, ...]
    estimate_means: str
    note: str = ""

    def to_json(self) -> dict[str, Any]:
        game, rules = self.deal.game, self.deal.rules
        return {
            "game": game.name,
            "rules": game.rules_json(rules),
            "view": game.deal_json(self.view, self.deal.seen, rules),
            "choices": [choice.to_json() for choice in self.choices],
            "estimate_means": self.estimate_means,
        } | ({"note": self.note} if self.note else {})

    def text(self, fancy: bool = False) -> str:
        """All that `hint` prints."""
        blocks = [replace(self.deal, position=self.view).text(fancy), fill(self.note, WIDTH)]
        blocks += [self._block(rank, fancy) for rank in range(min(len(self.choices), SHOWN))]
        if (more := len(self.choices) - SHOWN) > 0:
            blocks.append(f"--json lists {more} more.")
        if self.choices:
            blocks.append(fill(self.estimate_means, WIDTH))
        return "\n\n".join(filter(None, blocks))

    def _block(self, rank: int, fancy: bool) -> str:
        moves, estimate, payout = self.choices[rank]
        figure = _percent(estimate)
        if payout is not None:
            figure = f"{'-' if payout < 0 else '+'}${abs(payout):.2f}"
        heading = f"{rank + 1}. {figure}"
        told = self.deal.game.steps(self.view, moves, self.deal.rules) or ["stop"]
        steps = "".join(f"\n   {step}" for step in told)
        return (heading if rank else paint(heading, "green", fancy)) + (
            fancy_cards(steps) if fancy else steps
        )


def _percent(share: float) -> str:
    """Only a certainty is rounded to 0% or 100%."""
    return f"{min(max(share, 0.001), 0.999):.1%}" if 0 < share < 1 else f"{share:.0%}"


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
    return Hint(deal, view.position, *advice)
