"""A game, and the things that are made under its rules: deals, views and results.

`--help` imports every game's adapter, so an adapter imports NumPy, Numba and its kernels only
inside the methods that search.
"""

import dataclasses
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Generic, Self, TypeAlias, TypeVar

from winnable.core.advice import Advice
from winnable.core.game_rules import GameRules, M, P, R
from winnable.core.options import Option
from winnable.core.players import Player
from winnable.core.terminal import Drawn
from winnable.rules.errors import InputError
from winnable.rules.solitaire import positions
from winnable.solvers.core.budget import Budget

AnyGame: TypeAlias = "Game[Any, Any, Any]"
AnyDeal: TypeAlias = "Deal[Any, Any, Any]"
AnyView: TypeAlias = "View[Any, Any, Any]"
# The moves to make before being asked again, or none to stop.
Policy: TypeAlias = Callable[["View[Any, Any, Any]"], Sequence[Any]]


@dataclass(frozen=True, slots=True)
class View(Drawn, Generic[R, P, M]):
    """All that a player has been shown. In `position`, `??` stands for every other card.

    The position's parts can be read from the view itself: `view.tableau`, `view.waste`.
    """

    game: "Game[R, P, M]" = field(repr=False)
    rules: R
    position: P
    seen: Any = field(default=None, repr=False, compare=False)  # as `Game.remember` keeps it

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "position":
            raise AttributeError(name)
        return getattr(self.position, name)

    def legal_moves(self) -> list[M]:
        return list(self.game.legal_moves(self.position, self.rules))

    def to_json(self) -> dict[str, Any]:
        return self.game.deal_json(self.position, self.seen, self.rules)

    def text(self, fancy: bool = False) -> str:
        return self.game.draw(self.position, self.rules, fancy)


@dataclass(frozen=True)
class Deal(Drawn, Generic[R, P, M]):
    """A game in hand, under its rules: `start`, and the `position` that the moves `played` reach.

    A deal never changes; `play` returns a new one.
    """

    game: "Game[R, P, M]" = field(repr=False)
    rules: R
    start: P = field(repr=False)
    position: P
    played: tuple[M, ...] = field(default=(), repr=False)
    name: str = ""  # where it came from: "seed 42"
    # What the player had seen at `start`; None for only what must have been shown.
    seen_before: Any = field(default=None, repr=False, kw_only=True)
    seed: int | None = field(default=None, repr=False, compare=False, kw_only=True)

    @property
    def title(self) -> str:
        return f"{self.game.title}, {self.name}" if self.name else self.game.title

    @property
    def is_won(self) -> bool:
        return self.game.is_won(self.position, self.rules)

    @functools.cached_property
    def seen(self) -> Any:
        """What the player remembers by now."""
        first = self.seen_before
        first = self.game.seen_at(self.start, self.rules) if first is None else first
        return self._follow(self.start, first, self.played)[1]

    def legal_moves(self) -> list[M]:
        """Every move that the rules allow, pointless ones included."""
        return list(self.game.legal_moves(self.position, self.rules))

    def view(self) -> View[R, P, M]:
        """What the player has been shown, and no more."""
        return self.game.view(self.position, self.seen, self.rules)

    def play(self, move: M | str | Mapping[str, Any]) -> Self:
        """The deal after a move: one of `legal_moves()`, its JSON, or its words.

        A move that turns up an unknown card must name it: `"AC home, turning up 6S"`.
        """
        return self.game.play_written(self, move)

    def after(self, moves: Sequence[M]) -> Self:
        """The deal after these moves, which the referee takes one by one."""
        position, seen = self._follow(self.position, self.seen, moves)
        played = (*self.played, *moves)
        later = dataclasses.replace(
            self, position=position, played=played, name=self._name_after(len(played))
        )
        vars(later)["seen"] = seen  # spares it going through the whole game again
        return later

    def rewound(self, count: int) -> Self:
        """The deal as it stood after its first `count` moves."""
        first = dataclasses.replace(self, position=self.start, played=(), name=self._name_after(0))
        return first.after(self.played[:count])

    def restarted(self, rules: R) -> Self:
        """A deal that starts where this one stands."""
        return dataclasses.replace(
            self, rules=rules, start=self.position, played=(), name="", seen_before=self.seen
        )

    def to_json(self) -> dict[str, Any]:
        return self.game.deal_json(self.position, self.seen, self.rules)

    def text(self, fancy: bool = False) -> str:
        """The title, rules and table. `fancy` adds colour and symbols for a terminal."""
        table = self.game.draw(self.position, self.rules, fancy)
        return f"{self.title}\nRules: {self.game.describe(self.rules)}\n\n{table}"

    def _follow(self, position: P, seen: Any, moves: Sequence[M]) -> tuple[P, Any]:
        _, *line = positions(self.game.play, position, moves, self.rules)
        for move, after in zip(moves, line, strict=True):
            position, seen = after, self.game.remember(seen, position, move, after, self.rules)
        return position, seen

    def _name_after(self, count: int) -> str:
        def words(count: int) -> str:
            return f"after {count} {self.game.move_words[count != 1]}" * bool(count)

        origin = self.name.removesuffix(words(len(self.played))).removesuffix(", ")
        return ", ".join(filter(None, (origin, words(count))))


D = TypeVar("D", bound=Deal[Any, Any, Any])


class Result(Drawn, ABC):
    """What `solve` and `review` return. Each kind is a frozen dataclass with at least these."""

    deal: Deal[Any, Any, Any]
    verdict: str

    @property
    @abstractmethod
    def line(self) -> Sequence[Any]:
        """The moves found, from `deal.position`."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]: ...

    @property
    def exit_status(self) -> int:
        return 0

    @property
    def summary(self) -> str:
        """The answer in a few words: by default, the paragraph beneath the table."""
        text, table = self.text(), self.deal.text()
        return text.removeprefix(table).strip().split("\n\n")[0] if text.startswith(table) else ""

    @property
    def notes(self) -> Sequence[str]:
        """A remark on each move played."""
        return ()

    @property
    def alternative(self) -> Sequence[Any]:
        """A better line, which leaves the game played after `branch` moves."""
        return ()

    @property
    def branch(self) -> int:
        return 0

    @property
    def better(self) -> Mapping[int, Sequence[Any]]:
        """For a move's index among those played, a better line from the position before it."""
        return {}

    @property
    def parts(self) -> Sequence["Result"]:
        """A result for each game, if this one is about several."""
        return ()

    @property
    def key(self) -> str:
        """How to read the figures in the summary and the notes."""
        return ""

    @property
    def marked(self) -> tuple[str, ...]:
        """The cards that the summary is about, which a page points out."""
        return ()


class Game(GameRules[R, P, M]):
    """What a game provides to join the commands, the Python API and the studies.

    Options reach these methods parsed, and only when they were given.
    """

    aliases: tuple[str, ...] = ()
    listed = True  # False for one that is reached only through its rules
    rule_options: tuple[Option, ...] = ()  # to `rules` and `set_up`
    position_options: tuple[Option, ...] = ()  # to `set_up`
    solve_options: tuple[Option, ...] = ()
    review_options: tuple[Option, ...] = ()
    hint_options: tuple[Option, ...] = ()
    comparison: Mapping[str, Sequence[Any]] = MappingProxyType({})  # what `compare` varies
    commands: Mapping[str, str] = MappingProxyType({})  # its own, as name -> "module:command"
    table = ""  # its `Table`, as "module:class", if it can be played on the page
    deal_formats: tuple[str, ...] = ()  # the first is read back by `read_deals`
    move_words = ("move", "moves")

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").title()

    @property
    def family(self) -> str:
        """What `--help` calls this game, together with those that share its options."""
        return self.name

    @property
    @abstractmethod
    def players(self) -> tuple[Player, ...]:
        """The first is the default."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    # Deals

    @abstractmethod
    def set_up(self, **options: Any) -> Deal[R, P, M]:
        """The deal that the rule and position options name."""

    @abstractmethod
    def play_written(self, deal: D, move: Any) -> D:
        """The deal after a move in any form that a user may give it."""

    def opposed(self, rules: R, budget: Budget) -> Callable[[Policy], Policy]:
        """Turns one player's policy into the policy of a whole new game, opponent included."""
        return lambda policy: policy

    def view(self, position: P, seen: Any, rules: R) -> View[R, P, M]:
        return View(self, rules, self.masked(position, seen, rules), seen)

    def caveat(self, deal: Deal[R, P, M]) -> str:
        """What had to be assumed about the player's knowledge, if a hint depends on it."""
        return ""

    def write_deal(self, deal: Deal[R, P, M], format: str) -> str:
        raise InputError(f"{self.name} has no file format")

    # Answers

    def budget(self, limits: Mapping[str, Any], options: Mapping[str, Any]) -> Budget:
        """The budget for `solve` or `review`, from the limits and options that were given."""
        return Budget(**limits)

    @abstractmethod
    def solve(self, deal: Deal[R, P, M], budget: Budget, **options: Any) -> Result: ...

    @abstractmethod
    def review(self, deal: Deal[R, P, M], budget: Budget, **options: Any) -> Result: ...

    def advise(self, view: View[R, P, M], **options: Any) -> Advice:
        """Rank the moves of a game that is not yet won."""
        raise InputError(f"nothing is hidden in {self.name}, so `solve` gives its best move")

    def purpose(self, view: View[R, P, M], line: Sequence[M]) -> str:
        """What a hint's line is for, in words that can follow "to"; or nothing."""
        *_, end = positions(self.play, view.position, line, view.rules)
        return "win" if self.is_won(end, view.rules) else ""

    def certain_loss(self, view: View[R, P, M]) -> str:
        """Why a game is lost whatever is hidden, if that is quick to prove; otherwise nothing."""
        return ""

    def nearby_wins(self, deal: Deal[R, P, M], budget: Budget) -> str:
        """A line saying which nearby rules win a lost deal, if that is quick to find."""
        return ""
