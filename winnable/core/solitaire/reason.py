"""Why a deal is lost."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple


class Reason(NamedTuple):
    """A proved claim in a sentence or two, and the cards that it is about."""

    kind: Literal["knot", "buried", "stranded", "best_score", "exchange", "search"]
    cards: tuple[str, ...]
    text: str

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "cards": list(self.cards), "text": self.text}


EXHAUSTED = Reason("search", (), "Every line of play was searched, and none wins.")


def in_words(things: Sequence[str], joint: str = "and") -> str:
    """`a`, `a and b`, or `a, b and c`."""
    return f" {joint} ".join(filter(None, (", ".join(things[:-1]), *things[-1:])))


def some_cards(cards: Sequence[str], most: int = 6) -> str:
    """For "no line turns up ...": `the 5H, 6C or 3 other cards`."""
    others = [f"{len(cards) - most + 1} other cards"] if len(cards) > most else []
    return f"the {in_words([*cards[: most - len(others)], *others], 'or')}"
