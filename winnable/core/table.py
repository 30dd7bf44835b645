"""What a game tells the page that it is played on. The page itself knows no rules."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

from winnable.core.advice import plain
from winnable.core.game import AnyDeal, AnyGame
from winnable.core.scene import Point, Scene, move_numbers
from winnable.rules.errors import InputError

Area: TypeAlias = tuple[int, int, int, int]  # left, top, width, height
Names: TypeAlias = Mapping[int, str]  # for unknown cards, by their places in the deal


class Offer(NamedTuple):
    """One gesture, and the moves that it makes."""

    moves: Sequence[Any]
    text: str
    lifted: Sequence[int]  # among the frame's places; the first is the one to take hold of
    targets: Sequence[Area]  # where it may be dropped, the very place first; or what to tap
    route: Sequence[Point] = ()  # if it does not go straight there
    draws: bool = False  # whether it only turns the stock


class Question(NamedTuple):
    """A card that shows in a game played elsewhere, and has to be named."""

    place: int  # in the deal
    where: str
    drawn: int | None  # among the frame's places


class Viewer(NamedTuple):
    """A picture holds no hidden card but those that its viewer has asked to see."""

    side: str = ""  # the one to sit at
    peeks: bool = False  # at every card
    revealed: Collection[str] = ()


class Picture(NamedTuple):
    """One position: a scene of one frame, and what can be done in it."""

    scene: Scene
    offers: Sequence[Offer]
    ending: str = ""
    turn: str = ""  # the side to move, if there are two
    finish: Sequence[Any] = ()  # moves that win without further thought
    questions: Sequence[Question] = ()


class Line(NamedTuple):
    """Moves that are recommended, and a figure for them."""

    figure: str
    text: str
    moves: Sequence[Any]


class Table(ABC):
    sides: tuple[str, ...] = ()  # of a game for two
    strengths: tuple[str, ...] = ()  # of its opponent, weakest first
    is_dealt = False  # whether each game begins with a new deal, of which some may be unknown
    pastes: str  # what can be pasted, in words

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    @abstractmethod
    def pasted(self, text: str) -> dict[str, Any]:
        """The keywords that set up what was pasted, or was saved by `record`."""

    @abstractmethod
    def record(self, deal: AnyDeal) -> tuple[str, str]:
        """The suffix and the text of a file that the commands read."""

    @abstractmethod
    def replayed(self, deal: AnyDeal, written: Sequence[Any]) -> AnyDeal:
        """A deal at its start, after moves in the form that `written` gives."""

    @abstractmethod
    def picture(self, deal: AnyDeal, viewer: Viewer) -> Picture: ...

    def written(self, move: Any, rules: Any) -> Any:
        return plain(move)

    def numbers(self, deal: AnyDeal) -> list[str]:
        return move_numbers(len(deal.played))

    # A game for two

    def reply(self, deal: AnyDeal, strength: str) -> Any:
        """The opponent's move."""
        raise InputError(f"{self.game.name} has no opponent")

    def lines(self, deal: AnyDeal) -> tuple[str, list[Line]]:
        """The evaluation in words, and the best lines."""
        raise InputError(f"{self.game.name} has no evaluation")

    # A game that is played elsewhere

    def blank(self, rules: Any) -> AnyDeal:
        """A new deal of which nothing is known."""
        raise InputError(f"{self.game.name} has no cards to enter")

    def named(self, deal: AnyDeal, names: Names) -> AnyDeal:
        """A deal at its start, with these of its unknown cards filled in."""
        return deal

    def unseen(self, deal: AnyDeal) -> list[str]:
        """The cards that its unknown ones may be."""
        return []

    def corrected(self, deal: AnyDeal, written: Sequence[Any], swap: tuple[str, str]) -> list[Any]:
        """As many of the moves as still hold after a card was given another name."""
        return list(written)


@functools.cache
def table_of(game: AnyGame) -> Table:
    if not game.table:
        raise InputError(f"{game.name} cannot be played on the page")
    module, _, name = game.table.partition(":")
    table: Table = getattr(import_module(module), name)(game)
    return table
