"""A game with a solver of its own, under house rules that only the general engine can play."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from winnable.core.cards.documents import DealReader
from winnable.core.cards.game import CardGame
from winnable.core.game import AnyGame
from winnable.games.patience import options
from winnable.games.patience.game import Patience
from winnable.rules import patience
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.rules import KEYS


@dataclass(frozen=True)
class HouseRules(Rules):
    """`host` is the game's own rules object, which holds what changes no verdict."""

    host: Any = None
    document: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        return dict(self.document)


class House(Patience):
    """It takes its host's options, deal numbers and files, and gives its host's JSON."""

    def __init__(self, host: AnyGame) -> None:
        super().__init__(host.name)
        self.host, self.rule_options, self.listed = host, host.rule_options, False

    def rules(self, **given: Any) -> Rules:
        house = self.host.house_rules(given)
        own = self.host.rules(**{key: value for key, value in given.items() if key not in house})
        document = self.host.rules_json(own)
        shared = {key: value for key, value in document.items() if key in KEYS}
        plain = patience.with_rules(self.usual, shared | house)
        return HouseRules(**options.fields_of(plain), host=own, document=document | house)

    def rules_json(self, rules: Any) -> dict[str, Any]:
        return dict(rules.document)

    def rule_keywords(self, whole: Any) -> dict[str, Any]:
        return self.host.rule_keywords(whole)

    def overridden(self, stated: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        return self.host.overridden(stated, given)

    def describe(self, rules: Any) -> str:
        house = (f"{key} {value}" for key, value in self.host.house_rules(rules.document).items())
        return ", ".join([self.host.describe(rules.host), *house])

    def conditions(self, rules: Any) -> tuple[str, ...]:
        return self.host.conditions(rules.host)

    def payout(self, score: int, rules: Any) -> int | None:
        return self.host.payout(score, rules.host)

    def is_fanned(self, rules: Any) -> bool:
        return bool(rules.host.fan or rules.draw == 1)

    def deal_number(self, written: Any, numbering: str, rules: Any) -> Any:
        return self.host.deal_number(written, numbering, rules.host)

    def start(self, seed: int, numbering: str, rules: Any) -> Position:
        if numbering == "native" or rules.sizes != self.usual.sizes:
            return super().start(seed, numbering, rules)
        return self.adopt(self.host.start(seed, numbering, rules.host), rules)

    def reader(self, rules: Any) -> DealReader[Position]:
        ours, host = super().reader(rules), cast(CardGame[Any, Any], self.host)
        theirs = host.reader(rules.host).shape
        return replace(
            ours, shape=replace(ours.shape, rewrite=theirs.rewrite, dialect=theirs.dialect)
        )

    def adopt(self, position: Any, rules: Any) -> Position:
        if isinstance(position, Position):
            return position
        return self.reader(rules).read_deal(self.host.position_json(position, rules.host))


@functools.cache
def under_house_rules(host: AnyGame) -> House:
    return House(host)
