"""The rules of a patience game, as data.

Each field of `Rules` is a key of a game's TOML file and of `--rule`, with `-` for `_`. A rule that
is unknown, has no meaning beside the others or is not supported is refused by name.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, TypeAlias

from winnable.rules.cards import KING, RANKS, SUITS, Pile
from winnable.rules.errors import InputError, check_range

Goal: TypeAlias = Literal["foundations", "suits", "piles", "hole", "pairs"]

MAX_PILES = 20
MAX_CELLS = 12
MAX_DRAW = 7
MAX_CARDS = 104
PEAK_ROWS = (3, 6, 9, 10)
SUITS_IN_PLAY = {1: "S", 2: "HS", 4: SUITS}

CHOICES: dict[str, tuple[str, ...]] = {
    "goal": ("foundations", "suits", "piles", "hole", "pairs"),
    "layout": ("even", "stairs", "yukon", "pyramid", "peaks"),
    "face_down": ("none", "under-tops", "stairs"),
    "build": ("alternate", "suit", "any"),
    "spaces": ("any", "kings", "none"),
    "runs": ("none", "any", "longest", "suit", "unordered"),
    "refill": ("none", "reserve", "waste"),
    "start": ("empty", "aces", "ace-of-spades", "card"),
    "stock": ("none", "waste", "rows", "hole"),
}
FLAGS = ("worry_back", "stacked_reserve", "deal_on_spaces", "wrap")
_RANGES = {
    "decks": (1, 2),
    "piles": (1, MAX_PILES),
    "cells": (0, MAX_CELLS),
    "filled_cells": (0, MAX_CELLS),
    "reserve": (0, MAX_CARDS // 2),
    "stock_size": (0, MAX_CARDS - 1),
    "draw": (1, MAX_DRAW),
}


@dataclass(frozen=True)
class Rules:
    """One game. Two games with the same rules are equal, whatever they are called.

    goal: `foundations` are built up in suit, card by card; whole `suits` lift off; whole suits are
        left as `piles`; the table is cleared into a `hole`, or in `pairs` that total 13.
    layout: a named shape, the number of cards in every pile, or the number in each.
    face_down: a named pattern, or the number in each pile from the left.
    start: what lies on the foundations or in the hole. A `card` on a foundation sets their base.
    refill: where the card comes from that fills a space at once. `spaces` holds when none is left.
    stock_size: cards held back from an `even` or `yukon` layout. Other layouts leave the rest.
    passes: None when unlimited.
    """

    goal: Goal = "foundations"
    decks: int = 1
    suits: int = 4
    piles: int = 8
    layout: str | int | tuple[int, ...] = "even"
    face_down: str | tuple[int, ...] = "none"
    build: str = "alternate"
    spaces: str = "any"
    runs: str = "none"
    worry_back: bool = False
    cells: int = 0
    filled_cells: int = 0
    reserve: int = 0
    stacked_reserve: bool = False
    refill: str = "none"
    start: str = "empty"
    stock: str = "none"
    stock_size: int = 0
    draw: int = 1
    passes: int | None = 1
    deal_on_spaces: bool = True
    wrap: bool = False
    name: str = field(default="patience", compare=False)
    title: str = field(default="Patience", compare=False)

    def __post_init__(self) -> None:
        for key in KEYS:
            object.__setattr__(self, key, checked_value(key, getattr(self, key)))
        for key in KEYS:
            if getattr(self, key) != DEFAULTS[key]:
                check_applies(key, self)
        for broken, reason in _conflicts(self):
            if broken:
                raise InputError(reason)
        _check_deal(self)

    @property
    def builds(self) -> bool:
        """Whether cards are built on the tableau, rather than only taken from it."""
        return _builds(self)

    @property
    def overlaps(self) -> bool:
        """Whether the tableau is rows of cards that each rest on two, rather than piles."""
        return _overlaps(self)

    @property
    def copies(self) -> int:
        """How many of each card the pack holds."""
        return self.decks * len(SUITS) // self.suits

    @cached_property
    def pack(self) -> Pile:
        """Every card, in the order that the native shuffle starts from."""
        suits = SUITS_IN_PLAY[self.suits] * self.copies
        return tuple(rank + suit for suit in suits for rank in RANKS)

    @property
    def started(self) -> int:
        """How many cards begin on the foundations or in the hole."""
        return {"empty": 0, "aces": len(self.pack) // KING}.get(self.start, 1)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The cards dealt to each pile, or to each row if they overlap."""
        if isinstance(self.layout, tuple):
            return self.layout
        if isinstance(self.layout, int):
            return (self.layout,) * self.piles
        if self.layout == "peaks":
            return PEAK_ROWS
        stairs = tuple(range(1, self.piles + 1))
        if self.layout == "pyramid":
            return stairs
        cards = self._to_deal - self.stock_size
        if self.layout == "even":
            return _spread(cards, self.piles)
        if self.layout == "yukon" and self.piles > 1 and cards >= sum(stairs):
            extra = (0, *_spread(cards - sum(stairs), self.piles - 1))
            return tuple(map(sum, zip(stairs, extra, strict=True)))
        sizes = [0] * self.piles
        order = [pile for row in range(self.piles) for pile in range(row, self.piles)]
        for pile in order[: max(cards, 0)]:
            sizes[pile] += 1
        return tuple(sizes)

    @cached_property
    def hidden(self) -> tuple[int, ...]:
        """The cards dealt face down to each pile. Overlapping rows list none."""
        if self.overlaps:
            return ()
        if isinstance(self.face_down, tuple):
            return self.face_down + (0,) * (self.piles - len(self.face_down))
        if self.face_down == "stairs":
            return tuple(min(pile, size - 1) for pile, size in enumerate(self.sizes))
        return tuple(size - 1 if self.face_down == "under-tops" else 0 for size in self.sizes)

    @property
    def dealt_stock(self) -> int:
        """The number of cards in the stock of a fresh deal."""
        return self._to_deal - sum(self.sizes)

    @property
    def full_score(self) -> int:
        """The score of a won game."""
        return len(self.pack) if self.builds else sum(self.sizes)

    @property
    def _to_deal(self) -> int:
        return len(self.pack) - self.started - self.filled_cells - self.reserve

    def settings(self) -> dict[str, Any]:
        """The rules that have a meaning in this game, as a TOML or JSON file would give them."""
        values = {key: getattr(self, key) for key in KEYS if applies(key, self)}
        return {spelled(key): _written(value) for key, value in values.items()}


DEFAULTS = {each.name: each.default for each in fields(Rules) if each.compare}
KEYS = tuple(DEFAULTS)


def spelled(key: str) -> str:
    """A field's name as users write it."""
    return key.replace("_", "-")


def _written(value: object) -> object:
    return "unlimited" if value is None else list(value) if isinstance(value, tuple) else value


def _spread(cards: int, piles: int) -> tuple[int, ...]:
    return tuple(cards // piles + (pile < cards % piles) for pile in range(piles))


def checked_value(key: str, value: object) -> object:
    """`value` in the form that `Rules` keeps, if this rule can take it in some game."""
    name = spelled(key)
    if key in _RANGES:
        return check_range(name, value, *_RANGES[key])
    if key == "passes":
        if isinstance(value, str) and value != "unlimited":
            raise InputError(f"passes must be a whole number or unlimited, not {value[:40]!r}")
        return None if value in (None, "unlimited") else check_range(name, value, 1)
    if key in ("layout", "face_down") and isinstance(value, list | tuple):
        least = int(key == "layout")
        return tuple(check_range(f"each count in {name}", n, least, MAX_CARDS) for n in value)
    if key == "layout" and not isinstance(value, str):
        return check_range(name, value, 1, MAX_CARDS)
    if key in FLAGS:
        allowed, known = "true or false", isinstance(value, bool)
    elif key == "suits":
        allowed, known = "1, 2 or 4", type(value) is int and value in SUITS_IN_PLAY
    else:
        more = {"layout": ", a number or a list", "face_down": " or a list"}.get(key, "")
        allowed, known = f"one of {', '.join(CHOICES[key])}{more}", value in CHOICES[key]
    if not known:
        raise InputError(f"{name} must be {allowed}, not {repr(value)[:40]}")
    return value


# These take anything with the fields of `Rules`, so that rules can be checked before they are made.
def _builds(rules: Any) -> bool:
    return rules.goal not in ("hole", "pairs")


def _overlaps(rules: Any) -> bool:
    return rules.layout in ("pyramid", "peaks")


_BUILDING = (_builds, "a game that builds on the tableau")
_NEEDS: dict[str, tuple[Callable[[Any], bool], str]] = {
    **dict.fromkeys(("decks", "suits", "face_down", "build", "spaces", "runs"), _BUILDING),
    **dict.fromkeys(("cells", "reserve", "refill"), _BUILDING),
    "piles": (lambda rules: rules.layout != "peaks", "a layout other than peaks"),
    "worry_back": (lambda rules: rules.goal == "foundations", "goal=foundations"),
    "filled_cells": (lambda rules: rules.cells > 0, "cells"),
    "stacked_reserve": (lambda rules: rules.reserve > 0, "a reserve"),
    "start": (lambda rules: rules.goal in ("foundations", "hole"), "foundations or a hole"),
    "stock_size": (
        lambda rules: rules.stock != "none" and rules.layout in ("even", "yukon"),
        "a stock, and layout=even or layout=yukon",
    ),
    "draw": (
        lambda rules: rules.stock == "waste" and _builds(rules),
        "stock=waste in a game that builds on the tableau",
    ),
    "passes": (lambda rules: rules.stock == "waste", "stock=waste"),
    "deal_on_spaces": (lambda rules: rules.stock == "rows", "stock=rows"),
    "wrap": (lambda rules: rules.goal == "hole", "goal=hole"),
}


def applies(key: str, rules: Any) -> bool:
    """Whether this rule has a meaning beside the others."""
    return key not in _NEEDS or _NEEDS[key][0](rules)


def check_applies(key: str, rules: Any) -> None:
    if not applies(key, rules):
        raise InputError(f"{spelled(key)} has no meaning in this game: it needs {_NEEDS[key][1]}")


def _conflicts(rules: Rules) -> list[tuple[bool, str]]:
    goal = f"goal={rules.goal}"
    stocks = {"hole": ("none", "hole"), "pairs": ("none", "waste")}
    starts = ("ace-of-spades", "card") if rules.goal == "hole" else ("empty", "aces", "card")
    listed = len(rules.layout) if isinstance(rules.layout, tuple) else rules.piles
    return [
        (
            rules.stock not in stocks.get(rules.goal, ("none", "waste", "rows")),
            f"stock={rules.stock} contradicts {goal}",
        ),
        (rules.start not in starts, f"{goal} needs start={' or '.join(starts)}"),
        (rules.overlaps and rules.builds, f"layout={rules.layout} needs goal=hole or goal=pairs"),
        (
            rules.build == "alternate" and rules.suits == 1,
            "build=alternate contradicts suits=1: there is only one colour",
        ),
        (
            rules.build == "alternate" and rules.goal in ("suits", "piles"),
            f"build=alternate contradicts {goal}: no suit could be put together",
        ),
        (
            rules.goal == "piles" and rules.piles < len(rules.pack) // KING,
            f"{goal} needs piles={len(rules.pack) // KING} or more, one for each suit",
        ),
        (
            rules.filled_cells > rules.cells,
            f"filled-cells={rules.filled_cells} is more than cells={rules.cells}",
        ),
        (
            rules.refill == "reserve" and not rules.stacked_reserve,
            "refill=reserve needs a reserve, and stacked-reserve=true",
        ),
        (rules.refill == "waste" and rules.stock != "waste", "refill=waste needs stock=waste"),
        (listed != rules.piles, f"layout lists {listed} piles, but piles={rules.piles}"),
        (
            isinstance(rules.face_down, tuple) and len(rules.face_down) > rules.piles,
            f"face-down lists more piles than piles={rules.piles}",
        ),
    ]


def _check_deal(rules: Rules) -> None:
    """Refuse a layout that the pack does not fill exactly."""
    layout = f"layout={_written(rules.layout)} with piles={rules.piles}"
    left = rules.dealt_stock
    if left < 0 or min(rules.sizes) < 1:
        raise InputError(f"the pack has too few cards for {layout}")
    if left and rules.stock == "none":
        raise InputError(f"{layout} leaves {left} cards over, but stock=none")
    if applies("stock_size", rules) and left != rules.stock_size:
        raise InputError(f"{layout} leaves {left} cards, but stock-size={rules.stock_size}")
    if not left and rules.stock != "none":
        hint = "; give stock-size" if applies("stock_size", rules) else ""
        raise InputError(f"{layout} leaves no card for stock={rules.stock}{hint}")
    for pile, (hidden, size) in enumerate(zip(rules.hidden, rules.sizes, strict=False), 1):
        if hidden >= size:
            raise InputError(f"face-down hides {hidden} cards of pile {pile}, which has {size}")
