"""What a game provides to join the commands, the Python API and the studies.

`--help` imports every game's adapter, so an adapter imports NumPy, Numba and its kernels only
inside the methods that search.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from winnable.options import Option
from winnable.solvers.core.budget import DEFAULT_NODES, Budget

R = TypeVar("R")  # rules
P = TypeVar("P")  # position
M = TypeVar("M")  # move


class Outcome(NamedTuple):
    """A study's row for one deal."""

    verdict: str  # one of its player's `verdicts`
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


@dataclass(frozen=True)
class Player:
    """Who plays a study's deals.

    prepare(rules, budget, **settings) checks the settings, compiles what it needs, and returns a
    function from a starting position to its Outcome. It is called once in each process. The
    outcome must depend on nothing else, so that rows do not depend on the number of workers.
    """

    name: str
    description: str  # follows the rules in a heading: "all cards known"
    prepare: Callable[..., Callable[[Any], Outcome]]
    options: tuple[Option, ...] = ()  # its settings
    verdicts: Verdicts = PLAYED
    max_nodes: int = DEFAULT_NODES  # the budget's default


@dataclass(frozen=True)
class Deal(Generic[R, P, M]):
    """A position under its rules: `start`, and where the moves `played` from it have led."""

    game: "Game[R, P, M]" = field(repr=False)
    rules: R
    start: P = field(repr=False)
    position: P
    played: tuple[M, ...] = field(default=(), repr=False)
    name: str = ""  # where it came from: "seed 42"

    @property
    def title(self) -> str:
        return f"{self.game.title}, {self.name}" if self.name else self.game.title

    def to_json(self) -> dict[str, Any]:
        return self.game.position_json(self.position, self.rules)

    def text(self, fancy: bool = False) -> str:
        """The title, rules and table. `fancy` adds colour and symbols for a terminal."""
        table = self.game.draw(self.position, self.rules, fancy)
        return f"{self.title}\nRules: {self.game.describe(self.rules)}\n\n{table}"

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from winnable.views.terminal import as_html

        return as_html(self.text(fancy=True))


class Result(ABC):
    """What `solve` returns. Each kind is a frozen dataclass with at least these fields."""

    deal: Deal[Any, Any, Any]
    verdict: str

    @property
    @abstractmethod
    def line(self) -> Sequence[Any]:
        """The moves found, from `deal.position`."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def text(self, fancy: bool = False) -> str:
        """All that `solve` prints."""

    @property
    def exit_status(self) -> int:
        return 0

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from winnable.views.terminal import as_html

        return as_html(self.text(fancy=True))


class Game(ABC, Generic[R, P, M]):
    """Options reach these methods parsed, and only when they were given."""

    name: ClassVar[str]
    title: ClassVar[str]
    rule_options: ClassVar[tuple[Option, ...]]  # to `rules` and `set_up`
    position_options: ClassVar[tuple[Option, ...]]  # to `set_up`
    solve_options: ClassVar[tuple[Option, ...]] = ()  # to `solve`
    players: ClassVar[tuple[Player, ...]]  # the first is the default
    comparison: ClassVar[Mapping[str, Sequence[Any]]] = {}  # what `compare` varies unless told
    deal_formats: ClassVar[tuple[str, ...]]  # the first is read back by `read_deals`

    @abstractmethod
    def rules(self, **options: Any) -> R: ...

    @abstractmethod
    def rules_json(self, rules: R) -> dict[str, Any]: ...

    @abstractmethod
    def describe(self, rules: R) -> str:
        """The rules in a few words, fit for a label: "draw 3, 3 passes, no worrying back"."""

    def conditions(self, rules: R) -> tuple[str, ...]:
        """Words for what matters to a player but changes no verdict, such as "fanned"."""
        return ()

    def is_looser(self, rules: R, other: R) -> bool:
        """Whether whatever a solver wins under `other` can be won under `rules`."""
        return False

    @abstractmethod
    def start(self, seed: int, numbering: str, rules: R) -> P:
        """The position that a seed names. Refuses a seed or numbering that the game lacks."""

    @abstractmethod
    def set_up(self, **options: Any) -> Deal[R, P, M]:
        """The position that the rule and position options name."""

    @abstractmethod
    def legal_moves(self, position: P, rules: R) -> Sequence[M]: ...

    @abstractmethod
    def play(self, position: P, move: M, rules: R) -> P: ...

    def is_won(self, position: P, rules: R) -> bool:
        """Whether the game has ended in a win."""
        return not self.legal_moves(position, rules)

    @abstractmethod
    def position_json(self, position: P, rules: R) -> dict[str, Any]: ...

    @abstractmethod
    def write_deal(self, position: P, rules: R, format: str) -> str: ...

    @abstractmethod
    def read_deals(self, text: str, rules: R) -> Sequence[P]:
        """The positions of a file that a study is to play."""

    @abstractmethod
    def draw(self, position: P, rules: R, fancy: bool) -> str:
        """The table or board. `fancy` adds ANSI colour and symbols; otherwise it is ASCII."""

    def budget(self, limits: Mapping[str, Any], options: Mapping[str, Any]) -> Budget:
        """The budget for `solve`, from the limits and solve options that were given."""
        return Budget(**limits)

    @abstractmethod
    def solve(self, deal: Deal[R, P, M], budget: Budget, **options: Any) -> Result: ...
