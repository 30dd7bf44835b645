"""A patience game's rules in words."""

from collections.abc import Iterator
from itertools import groupby

from winnable.games.patience.options import to_json
from winnable.rules.patience import Rules
from winnable.rules.patience.rules import spelled

_BUILDS = {"alternate": "in alternating colours", "suit": "in suit", "any": "in any suit"}
_RUNS = {
    "none": "Cards move one at a time.",
    "any": "A built run, or its tail, moves as a unit.",
    "longest": "Only the whole run at the top of a pile moves, though its top card may go home.",
    "suit": "A run in one suit moves as a unit.",
    "unordered": "Any face-up card moves, with all that lies on it.",
}
_SPACES = {
    "any": "anything that can move may fill a space",
    "kings": "only a king may fill a space",
    "none": "a space is never filled",
}
_REFILLS = {
    "reserve": "The reserve fills a space at once. When it is gone, ",
    "waste": "The waste, or else the stock, fills a space at once. When both are gone, ",
}


def _counted(number: int | None, thing: str, things: str = "") -> str:
    word = thing if number == 1 else things or f"{thing}s"
    return f"{'unlimited' if number is None else number} {word}"


def summary(rules: Rules) -> str:
    """The rules that players tell games apart by."""
    parts = [_counted(len(rules.sizes), "row" if rules.overlaps else "pile")]
    if rules.builds:
        parts += [f"{key} {getattr(rules, key)}" for key in ("build", "spaces", "runs")]
    else:
        parts.append("pairs of 13" if rules.goal == "pairs" else "a hole")
    parts += [_counted(rules.suits, "suit")] * (rules.goal == "suits" or rules.suits != 4)
    parts += [_counted(rules.cells, "cell")] * bool(rules.cells)
    if rules.stock == "waste":
        parts += [f"draw {rules.draw}", _counted(rules.passes, "pass", "passes")]
    return ", ".join(parts + ["worrying back"] * rules.worry_back)


def describe(rules: Rules, base: Rules) -> str:
    """The summary, and every change from the usual rules that it does not show."""
    shown = ("piles", "build", "spaces", "runs", "suits", "draw", "passes")
    usual = to_json(base)
    changes = [
        f"{spelled(key)} {str(value).lower()}"
        for key, value in to_json(rules).items()
        if usual.get(key) != value and key not in shown
        if not (key in ("cells", "worry_back") and value)
    ]
    title = f"{rules.title}: " * (rules.title != base.title)
    return title + ", ".join([summary(rules), *changes])


def explain(rules: Rules) -> str:
    return " ".join(
        [*_deal(rules), *(_building if rules.builds else _clearing)(rules), *_stock(rules)]
    )


def _deal(rules: Rules) -> Iterator[str]:
    suits = f" in {_counted(rules.suits, 'suit')}" * (rules.suits != 4)
    kind = "row" if rules.overlaps else "pile"
    groups = [(len(list(same)), size) for size, same in groupby(rules.sizes)]
    sizes = ", ".join(map(str, rules.sizes))
    if len(groups) <= 2:
        sizes = " and ".join(f"{_counted(count, kind)} of {size}" for count, size in groups)
    else:
        sizes = f"{kind}s of {sizes}"
    yield f"{len(rules.pack)} cards{suits}. The tableau is {sizes}."
    if rules.face_down == "under-tops":
        yield "Only the top card of each is face up, and an uncovered card turns up at once."
    elif any(rules.hidden):
        counts = ", ".join(map(str, rules.hidden))
        yield f"From the left they hide {counts} cards, which turn up when uncovered."
    elif rules.overlaps:
        hidden = ", and face down until then" * (rules.layout == "peaks")
        yield f"A card is free when the two that rest on it have gone{hidden}."


def _building(rules: Rules) -> Iterator[str]:
    yield f"Build down {_BUILDS[rules.build]}."
    yield _RUNS[rules.runs]
    space = _REFILLS.get(rules.refill, "") + _SPACES[rules.spaces]
    yield f"{space[0].upper()}{space[1:]}."
    if rules.cells:
        filled = f", {rules.filled_cells} of them dealt full" * bool(rules.filled_cells)
        yield f"It has {_counted(rules.cells, 'cell')}{filled}. A cell holds any one card."
    if rules.reserve:
        play = "is a pile, whose top card is in play" if rules.stacked_reserve else "is all in play"
        yield f"A reserve of {rules.reserve} {play}."
    if rules.goal == "suits":
        yield "A run from king to ace in one suit lifts off at once."
        yield "The game is won when all have."
    elif rules.goal == "piles":
        yield "The game is won when each suit is a pile from king to ace."
    else:
        yield {
            "empty": "Foundations go up in suit from the ace.",
            "aces": "The aces start the foundations, which go up in suit.",
            "card": "One card starts a foundation and sets the base of all. They go up in suit, "
            "and ranks count from the base, wrapping past the king.",
        }[rules.start]
        yield f"A card {'may' if rules.worry_back else 'may not'} come back from them."
        yield "The game is won when they are full."


def _clearing(rules: Rules) -> Iterator[str]:
    if rules.goal == "pairs":
        yield "Two free cards whose ranks total 13, or a king alone, are removed."
    else:
        first = "the ace of spades" if rules.start == "ace-of-spades" else "one card"
        yield f"The hole starts with {first}."
        yield "It takes a free card one rank above or below its top card."
        yield f"King and ace are {'' if rules.wrap else 'not '}neighbours."
    yield "The game is won when the tableau is clear."


def _stock(rules: Rules) -> Iterator[str]:
    stock = f"The stock of {rules.dealt_stock}"
    if rules.stock == "waste":
        passes = _counted(rules.passes, "pass", "passes")
        yield f"{stock} is turned onto a waste {rules.draw} at a time, in {passes}."
        yield (
            "The waste's top card is in play" + ", and so is the stock's" * (not rules.builds) + "."
        )
    elif rules.stock == "rows":
        when = "at any time" if rules.deal_on_spaces else "but not while a pile is empty"
        yield f"{stock} is dealt in rows, one card to a pile, {when}."
    elif rules.stock == "hole":
        yield f"{stock} may be turned into the hole, a card at a time, at any time."
