"""Klondike's rules as options, as JSON and in words."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

from winnable.core.options import Option, truth, whole
from winnable.rules import klondike
from winnable.rules.errors import InputError
from winnable.rules.klondike import Rules

HOUSE = {"spaces": "kings", "build": "alternate", "runs": "any", "piles": 7}  # as usually played
NEARBY_PASSES = (2, 3, None)
NEARBY_DRAWS = (1, 3)


def _passes(text: str) -> int | str:
    if text.lower() == "unlimited":
        return "unlimited"
    try:
        return int(text)
    except ValueError:
        raise ValueError("a whole number or 'unlimited'") from None


def _passes_in_words(passes: int | None) -> str:
    return "1 pass" if passes == 1 else f"{passes or 'unlimited'} passes"


OPTIONS = (
    Option("rules", "A named rule set.  [default: classic]", choices=tuple(klondike.RULE_SETS)),
    Option("draw", "Cards turned by a draw, 1 to 7.  [default: 1]", whole, "N"),
    Option("passes", "Passes through the stock.", _passes, "N|unlimited"),
    Option("worry_back", "Let cards come back from the foundations.", truth, negatable=True),
    Option("fan", "Show a player every card of a draw.", truth, negatable=True),
    Option("vegas", "Score in money.", truth, flagged=False),
    *(Option(name, "", str.lower, flagged=False) for name in ("spaces", "build", "runs")),
    Option("piles", "", whole, flagged=False),
)


def rules_of(rules: str = "classic", vegas: bool | None = None, **changes: Any) -> Rules:
    if house := house_rules(changes):
        raise InputError(f"the rule {min(house)} needs the general engine")
    named = klondike.named_rules(rules, **{k: v for k, v in changes.items() if k not in HOUSE})
    return named if vegas is None else dataclasses.replace(named, vegas=vegas)


def house_rules(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that depart from the one tableau that the tuned solver knows."""
    return {key: options[key] for key, usual in HOUSE.items() if options.get(key, usual) != usual}


def to_json(rules: Rules) -> dict[str, Any]:
    """Every rule set that worries back also fans, so `fan` is written only where the two part."""
    document = {"draw": rules.draw, "passes": rules.passes, "worry_back": rules.worry_back}
    fan = {"fan": rules.fan} if rules.fan != rules.worry_back else {}
    return document | fan | ({"vegas": True} if rules.vegas else {})


def keywords(document: Mapping[str, Any]) -> dict[str, Any]:
    """The options for what `to_json` wrote: the nearest rule set, and how these rules differ."""
    if "rules" in document or not {"draw", "passes", "worry_back"} <= document.keys():
        unlimited = "passes" in document and document["passes"] is None
        return dict(document) | ({"passes": "unlimited"} if unlimited else {})
    wanted = {"fan": document["worry_back"], "vegas": False, **document}

    def changes(name: str) -> dict[str, Any]:
        named = dataclasses.asdict(klondike.named_rules(name, document["draw"]))
        differing = {key: value for key, value in wanted.items() if named.get(key, ()) != value}
        return keywords({"rules": name, "draw": document["draw"]} | differing)

    return min(map(changes, klondike.RULE_SETS), key=len)


def describe(rules: Rules) -> str:
    worry = "worrying back" if rules.worry_back else "no worrying back"
    money = ", Vegas scoring" * rules.vegas
    return f"draw {rules.draw}, {_passes_in_words(rules.passes)}, {worry}{money}"


def explain(rules: Rules) -> str:
    return (
        "52 cards. The tableau is piles of 1 to 7. Only the top card of each is face up, and an "
        "uncovered card turns up at once. Build down in alternating colours. A built run, or its "
        "tail, moves as a unit. Only a king may fill a space. Foundations go up in suit from the "
        f"ace. A card may{' not' * (not rules.worry_back)} come back from them. The game is won "
        f"when they are full. The stock of 24 is turned onto a waste {rules.draw} at a time, in "
        f"{_passes_in_words(rules.passes)}. The waste's top card is in play."
    )


def nearby(rules: Rules) -> Iterator[list[tuple[str, Rules]]]:
    """For each kind of change, the rules to try and their words, the nearest first."""
    yield [
        (f"with {_passes_in_words(passes)}", dataclasses.replace(rules, passes=passes))
        for passes in NEARBY_PASSES
        if rules.passes is not None and (passes is None or passes > rules.passes)
    ]
    if not rules.worry_back:
        yield [("with worrying back", dataclasses.replace(rules, worry_back=True))]
    for draw in NEARBY_DRAWS:
        if draw != rules.draw:
            # The printed rules go from one pass at draw one to three at a larger draw.
            passes = 3 if (rules.draw, rules.passes) == (1, 1) else rules.passes
            words = f"at draw {draw} with {_passes_in_words(passes)}"
            yield [(words, dataclasses.replace(rules, draw=draw, passes=passes))]
