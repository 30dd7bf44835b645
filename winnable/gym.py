"""Card games as Gymnasium environments: `gymnasium.make("winnable.gym:Klondike-v0", draw=3)`."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from winnable.api.deals import deal
from winnable.core.cards.game import CardGame
from winnable.core.play import MOST_MOVES
from winnable.games.registry import all_games
from winnable.rules.cards import DECK, UNKNOWN
from winnable.rules.errors import InputError, check_range

__all__ = ["CardEnv"]

Observation = NDArray[np.int8]

EMPTY, UNSEEN = 0, len(DECK) + 1
_CODES = {card: code for code, card in enumerate(DECK, 1)} | {UNKNOWN: UNSEEN}
_RANDOM_SEEDS = 2**63


class CardEnv(gymnasium.Env[Observation, int]):
    """An observation has a row for each pile, bottom to top, and a last row for the redeals made.

    A card is 1 to 52 (AC to KC, then diamonds, hearts and spades), 53 if unseen, and 0 is no card.
    The reward is the change in the score. An action that the mask forbids changes nothing.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self, game: str, render_mode: str | None = None, max_moves: int = MOST_MOVES, **rules: Any
    ) -> None:
        self._deal = deal(game, seed=0, **rules)
        if not isinstance(self._deal.game, CardGame):
            raise InputError(f"{game} is not a card game")
        self._game, self._rules, self.render_mode = self._deal.game, self._deal.rules, render_mode
        self._max_moves, self._steps, self._redeals = check_range("max_moves", max_moves, 1), 0, 0
        self._numbers = {key: n for n, key in enumerate(self._game.actions(self._rules))}
        self.moves: dict[int, Any] = {}  # the legal actions, and the move that each stands for
        piles = len(self._game.layout(self._deal.position, self._rules).spots)
        self._shape = (piles + 1, len(self._game.deck(self._rules)))
        self.observation_space = gymnasium.spaces.Box(EMPTY, UNSEEN, self._shape, np.int8)
        self.action_space = gymnasium.spaces.Discrete(len(self._numbers))  # type: ignore[assignment]

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal `seed`, or without one a seed from the environment's generator."""
        super().reset(seed=seed)
        number = int(self.np_random.integers(_RANDOM_SEEDS)) if seed is None else seed
        self._deal, self._steps, self._redeals = (
            deal(self._game.name, seed=number, rules=self._rules),
            0,
            0,
        )
        return self._observe(), self._info()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        before, move = self._deal.position.score, self.moves.get(int(action))
        if move is not None:
            self._deal = self._deal.after([move])
            self._redeals += move.target == "stock"
        self._steps += 1
        observation = self._observe()
        reward, ended = float(self._deal.position.score - before), not self.moves
        cut_short = not ended and self._steps >= self._max_moves
        return observation, reward, ended, cut_short, self._info() | {"illegal": move is None}

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action."""
        mask = np.zeros(len(self._numbers), np.int8)
        mask[list(self.moves)] = 1
        return mask

    def view(self) -> Any:
        """The `View` that the observation was made from."""
        return self._deal.view()

    def render(self) -> Any:
        return str(self.view()) if self.render_mode == "ansi" else None

    def _observe(self) -> Observation:
        view = self.view()
        legal = [] if self._deal.is_won else view.legal_moves()
        self.moves = {self._numbers[self._game.action(move, self._rules)]: move for move in legal}
        observation = np.zeros(self._shape, np.int8)
        for row, spot in enumerate(self._game.layout(view.position, self._rules).spots):
            observation[row, : len(spot.cards)] = [_CODES[card] for card in spot.cards]
        observation[-1, 0] = min(self._redeals, UNSEEN)
        return observation

    def _info(self) -> dict[str, Any]:
        score, won = self._deal.position.score, self._deal.is_won
        return {"action_mask": self.action_masks(), "score": score, "won": won}


for _game in all_games():
    if isinstance(_game, CardGame):
        _name = "".join(filter(str.isalnum, _game.title))
        gymnasium.register(f"{_name}-v0", f"{__name__}:CardEnv", kwargs={"game": _game.name})
