"""Grades: how a panel of imperfect players fares on a deal, beside other deals that can be won."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from winnable.core.options import Option, truth
from winnable.core.players import Player, Start
from winnable.core.progress import progress_bar
from winnable.core.version import VERSION
from winnable.rules.errors import InputError
from winnable.solvers.core.budget import Budget
from winnable.solvers.core.cache import cache_folder

GRADE = Option("grade", "Grade a winnable deal, from 1, the easiest, to 5.", truth)
GRADE_NAMES = {1: "very easy", 2: "easy", 3: "medium", 4: "hard", 5: "very hard"}

# What a lost game is worth beside a win, at most. It orders the deals that the panel never wins.
CONSOLATION = 0.1

FIRST_REFERENCE_SEED = 10**12  # far from the seeds that people try
REFERENCE_BUDGET = Budget(max_nodes=100_000)
RAREST_WIN = 200  # one deal in so many must be winnable for a scale to be measured


class Trial(NamedTuple):
    """A panel's games on one deal. `progress`, from 0 to 1, is how far they got on average."""

    games: int
    wins: int
    progress: float

    @property
    def ease(self) -> float:
        return round(self.wins / self.games + CONSOLATION * self.progress, 6)


class Scale(NamedTuple):
    """What a trial means under one set of rules."""

    bars: tuple[float, ...]  # the least ease of each grade but the last
    winnable: float  # the share of the reference deals that were won

    def grade(self, trial: Trial) -> int:
        return 1 + sum(trial.ease < bar for bar in self.bars)


class Graded(Protocol):
    """What grading needs of a game. `Solitaire` has it all."""

    name: str
    scales: Path | None
    reference_deals: int

    @property
    def players(self) -> tuple[Player, ...]: ...
    def rules_json(self, rules: Any) -> dict[str, Any]: ...
    def start(self, seed: int, numbering: str, rules: Any) -> Any: ...
    def trial(self, position: Any, rules: Any) -> Trial: ...


def rules_key(game: Graded, rules: Any) -> str:
    return json.dumps(game.rules_json(rules), sort_keys=True)


def read_scales(file: Path) -> dict[str, Scale]:
    stored = json.loads(file.read_text(encoding="utf-8"))
    return {
        key: Scale(tuple(map(float, bars)), float(share)) for key, (bars, share) in stored.items()
    }


def write_scales(file: Path, scales: dict[str, Scale]) -> None:
    rows = (f" {json.dumps(key)}: {json.dumps(scale)}" for key, scale in scales.items())
    file.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


@functools.cache
def scale_for(game: Graded, rules: Any) -> Scale:
    """The scale that comes with the game, or else one that is measured now and kept."""
    key = rules_key(game, rules)
    if game.scales and (shipped := read_scales(game.scales).get(key)):
        return shipped
    # One trial in the name tells this panel's scale from those of other builds.
    sample = game.trial(game.start(FIRST_REFERENCE_SEED, "native", rules), rules)
    name = hashlib.sha256(f"{VERSION} {game.name} {key} {sample}".encode()).hexdigest()[:16]
    file = cache_folder() / "scales" / f"{name}.json"
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        return read_scales(file)[key]  # a damaged file is measured again
    scale = measure_scale(game, rules, game.reference_deals)
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_scales(file, {key: scale})
    return scale


def measure_scale(game: Graded, rules: Any, deals: int) -> Scale:
    """Cut the first so many winnable reference deals into equal grades."""
    eases: list[float] = []
    with progress_bar("Measuring the grades of these rules", deals) as advance:
        for tried, position in enumerate(_reference_deals(game, rules), 1):
            if position is not None:
                eases.append(game.trial(position, rules).ease)
                advance(1)
            if len(eases) == deals:
                break
            if tried > RAREST_WIN * (len(eases) + len(GRADE_NAMES)):
                raise InputError(
                    f"too few deals can be won under these rules to grade them: {len(eases)} of "
                    f"{tried:,} were"
                )
    eases.sort(reverse=True)
    bars = (eases[deals * grade // len(GRADE_NAMES) - 1] for grade in list(GRADE_NAMES)[:-1])
    return Scale(tuple(bars), round(deals / tried, 4))


def _reference_deals(game: Graded, rules: Any) -> Iterator[Any]:
    """Each reference deal if the solver wins it, and otherwise None."""
    solve = game.players[0].prepare(rules, REFERENCE_BUDGET)
    for seed in range(FIRST_REFERENCE_SEED, 2 * FIRST_REFERENCE_SEED):
        position = game.start(seed, "native", rules)
        yield position if solve(Start(position, seed)).verdict == "winnable" else None
