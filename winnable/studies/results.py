"""The figures of a study or comparison."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from winnable.core.intervals import Interval, Mean, mean, quantile, wilson
from winnable.studies.plan import Plan
from winnable.studies.rows import Columns, Rows
from winnable.studies.seeds import Seeds, in_words, seed_type
from winnable.studies.tally import Tally

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Record:
    """A run's totals, the seeds that they cover, and a way to go through its rows again."""

    plan: Plan
    tally: Tally
    seeds: Seeds
    read_rows: Callable[[], Iterator[Rows]]  # never a closure, so that results can be pickled
    complete: bool = True

    @property
    def sample(self) -> str:
        """The deals in words."""
        deals = f"{self.tally.deals:,} deal{'s' * (self.tally.deals != 1)}"
        if self.plan.deals_digest or not self.seeds:
            return deals + " from a file" * bool(self.plan.deals_digest)
        kind = "seeds" if self.plan.numbering == "native" else f"{self.plan.numbering} numbers"
        return f"{deals} ({kind} {in_words(self.seeds)})"

    def frame(self, sides: Sequence[int]) -> "pd.DataFrame":
        blocks = (rows._replace(values=rows.values[:, sides]) for rows in self.read_rows())
        frame: pd.DataFrame = Columns.of(self.plan, sides).frame(blocks, seed_type(self.seeds))
        return frame


class Findings:
    """What a study and a comparison share."""

    record: Record
    studies: "tuple[SideFindings, ...]"
    pairs: "tuple[Pair, ...]" = ()

    @property
    def game(self) -> str:
        return self.record.plan.sides[0].game_name

    @property
    def deals(self) -> int:
        return self.record.tally.deals

    @property
    def complete(self) -> bool:
        """False if the run was cut short. It then covers the seeds before the first gap."""
        return self.record.complete

    @functools.cached_property
    def rows(self) -> "pd.DataFrame":
        """A row for each deal, in seed order; in a comparison, one for each deal and `side`."""
        return self.record.frame([study.index for study in self.studies])


class SideFindings(Findings):
    """One player under one set of rules. `rate` is `won / deals`."""

    def __init__(self, record: Record, index: int = 0) -> None:
        self.record = record
        self.index = index
        self.studies = (self,)
        self.side = record.plan.sides[index]
        self.tally = tally = record.tally.sides[index]
        self.label = record.plan.labels[index]
        self.short_label = record.plan.short_labels[index] if record.plan.sides[1:] else self.label
        self.rules = self.side.rules
        self.player = self.side.player_name
        self.won, self.lost, self.unknown, self.drawn = (tally.verdicts[w] for w in tally.words)
        self.rate = self.won / tally.deals if tally.deals else 0.0
        self.interval = wilson(self.won, tally.deals, self.unknown)
        self.score: Mean | None = mean(tally.scores)
        self.payout: Mean | None = mean(tally.payouts)

    def to_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {
            "game": self.game,
            "rules": self.side.game.rules_json(self.rules),
            "label": self.side.label,
            "player": self.player,
            "settings": dict(self.side.settings),
            "numbering": self.record.plan.numbering,
            "seeds": [[span[0], span[-1]] for span in self.record.seeds],
            "complete": self.complete,
            "deals": self.deals,
            "won": self.won,
            "lost": self.lost,
            "unknown": self.unknown,
            "rate": self.rate,
            "interval": list(self.interval),
            "nodes": self.tally.nodes,
        }
        if self.tally.words.drawn:
            document["drawn"] = self.drawn
            document["drawn_interval"] = list(wilson(self.drawn, self.deals))
            document["lost_interval"] = list(wilson(self.lost, self.deals))
        for name, average in (("score", self.score), ("payout", self.payout)):
            if average is not None:
                document[name] = {"mean": average.value, "interval": list(average.interval)}
        if scores := self.tally.scores:
            document["score"]["quartiles"] = [quantile(scores, n / 4) for n in (1, 2, 3)]
            document["score"]["counts"] = {str(score): scores[score] for score in sorted(scores)}
        return document


@dataclass(frozen=True)
class Pair:
    """Side `a` against side `b`. `difference` is a's rate less b's: (only_a - only_b) / deals."""

    a: int
    b: int
    label: str
    difference: float
    interval: Interval
    only_a: int
    only_b: int
    methods: tuple[str, ...] = ()  # of the interval: "Wilson", "Newcombe", or one at each end

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"interval": list(self.interval), "methods": list(self.methods)}


class PairedFindings(Findings):
    """Several sides on the same deals: each one's findings, and the pairs set side by side."""

    def __init__(self, record: Record, side: type[SideFindings] = SideFindings) -> None:
        self.record = record
        self.studies = tuple(side(record, index) for index in range(len(record.plan.sides)))
        self.pairs = tuple(self.pair(a, b) for a, b, _ in record.plan.pairs)

    def pair(self, a: int, b: int) -> Pair:
        """Any two of `studies` against each other. Unknown deals widen the interval both ways."""
        plan, tally = self.record.plan, self.record.tally
        labels = (words for *sides, words in plan.pairs if sides == [a, b])
        label = next(labels, f"{plan.labels[a]} against {plan.labels[b]}")
        _, only_a, only_b, _ = tally.crossed(a, b)
        low = tally.difference(a, b, favoured=b).low
        high = tally.difference(a, b, favoured=a).high
        difference = (only_a - only_b) / max(tally.deals, 1)
        nested = {tally.looser(a, b, favoured) is not None for favoured in (a, b)}
        methods = tuple("Wilson" if one else "Newcombe" for one in sorted(nested, reverse=True))
        return Pair(a, b, label, difference, Interval(low, high), only_a, only_b, methods)

    def to_json(self) -> dict[str, Any]:
        return {
            "studies": [study.to_json() for study in self.studies],
            "pairs": [pair.to_json() for pair in self.pairs],
        }
