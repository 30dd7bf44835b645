"""Who plays a study's deals, and what comes of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from winnable.core.options import Option
from winnable.solvers.core.budget import DEFAULT_NODES


class Start(NamedTuple):
    """A deal as it is handed to a player."""

    position: Any
    number: int = 0  # its seed, or its place in a file of deals
    seen: Any = None  # as `Game.remember` keeps it; None for only what must have been shown


class Played(NamedTuple):
    """What a player made of one deal. The referee has taken every one of `moves`."""

    verdict: str  # one of its player's `verdicts`
    moves: Sequence[Any] = ()
    nodes: int = 0
    score: int | None = None


class Outcome(NamedTuple):
    """A study's row for one deal."""

    verdict: str
    nodes: int = 0
    length: int | None = None  # of the winning line, or of the game played
    score: int | None = None
    payout: int | None = None


class Verdicts(NamedTuple):
    """The words that a player's rows use."""

    won: str
    lost: str
    unknown: str | None = None
    drawn: str | None = None


PROVED = Verdicts("winnable", "unwinnable", unknown="unknown")
PLAYED = Verdicts("won", "lost")
PLAYED_OR_DRAWN = Verdicts("won", "lost", drawn="drawn")

PlayDeal: TypeAlias = Callable[[Start], Played]
# The rows of some native seeds, in their order.
PlaySeeds: TypeAlias = Callable[[Sequence[int]], Sequence[Outcome]]


@dataclass(frozen=True)
class Player:
    """`prepare(rules, budget, **settings)` checks the settings and compiles what it needs.

    It is called once in each process. What it returns must depend on nothing but its arguments,
    so that rows do not depend on the number of workers. `prepare_seeds` takes the same, and may
    offer a quicker way to the same rows.
    """

    name: str
    description: str  # follows the rules in a heading: "all cards known"
    prepare: Callable[..., PlayDeal]
    options: tuple[Option, ...] = ()  # its settings
    verdicts: Verdicts = PLAYED
    max_nodes: int = DEFAULT_NODES  # the budget's default
    prepare_seeds: Callable[..., PlaySeeds | None] | None = None
