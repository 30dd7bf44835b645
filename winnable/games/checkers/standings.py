"""The result of a match: its score, and the difference in rating that this implies."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from winnable.core.intervals import Interval, mean
from winnable.games.checkers.formats.records import PdnGame

FORFEIT = "forfeit: "  # begins a game's Termination tag


def elo(score: float) -> float:
    """The difference in rating at which a player expects this share of the points."""
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else (score - 0.5) * math.inf


@dataclass(frozen=True)
class Match:
    """`games` are in pairs, A moving first in the first of each. The figures are A's."""

    variant: str
    a: str
    b: str
    games: tuple[PdnGame, ...] = field(repr=False)

    @property
    def half_points(self) -> list[int]:
        firsts = ({"1-0": 2, "0-1": 0}.get(game.result, 1) for game in self.games)
        return [2 - points if index % 2 else points for index, points in enumerate(firsts)]

    @property
    def wins(self) -> int:
        return self.half_points.count(2)

    @property
    def draws(self) -> int:
        return self.half_points.count(1)

    @property
    def losses(self) -> int:
        return self.half_points.count(0)

    @property
    def score(self) -> float:
        return sum(self.half_points) / (2 * len(self.games))

    @property
    def forfeits(self) -> list[str]:
        """A line for each game that an outside engine forfeited."""
        ends = enumerate((game.tags.get("Termination", "") for game in self.games), 1)
        return [f"Game {n}: {end.removeprefix(FORFEIT)}" for n, end in ends if FORFEIT in end]

    @property
    def interval(self) -> Interval:
        """At 95%, with an opening's two games as one trial.

        One pair won and one lost are added, so that a match of draws still leaves some doubt.
        """
        points = self.half_points
        pairs = mean(Counter([0, 4, *map(sum, zip(points[::2], points[1::2], strict=True))]))
        assert pairs is not None
        low, high = (end / 4 for end in pairs.interval)
        return Interval(max(0.0, min(low, self.score)), min(1.0, max(high, self.score)))

    @property
    def elo(self) -> float:
        return elo(self.score)

    @property
    def elo_interval(self) -> Interval:
        return Interval(*map(elo, self.interval))

    def to_json(self) -> dict[str, Any]:
        """An infinite rating is null."""
        rating, *ends = (x if math.isfinite(x) else None for x in (self.elo, *self.elo_interval))
        sides = {"game": "checkers", "variant": self.variant, "a": self.a, "b": self.b}
        counts = {name: getattr(self, name) for name in ("wins", "draws", "losses", "score")}
        figures = {"interval": list(self.interval), "elo": rating, "elo_interval": ends}
        return sides | {"games": len(self.games)} | counts | figures | {"forfeits": self.forfeits}

    def __str__(self) -> str:
        (low, high), (least, most) = self.interval, self.elo_interval
        forfeits = "".join(f"{line}, and forfeits.\n" for line in self.forfeits)
        return (
            f"Checkers, {self.variant}: {len(self.games)} games\nA: {self.a}\nB: {self.b}\n\n"
            f"{forfeits}"
            f"A won {self.wins}, drew {self.draws} and lost {self.losses}.\n"
            f"Score: {self.score:.1%} (95% interval {low:.1%} to {high:.1%})\n"
            f"Elo: {self.elo:+.0f} (95% interval {least:+.0f} to {most:+.0f})"
        )
