"""What a game says about its rules, positions and moves. `Game` adds deals and answers."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

from winnable.core.files import contents
from winnable.core.players import PLAYED, Outcome, Played, Verdicts
from winnable.core.scene import Scene, text_scene
from winnable.core.text import MAX_BATCH_BYTES
from winnable.rules.errors import InputError
from winnable.rules.numberings import parse_number
from winnable.rules.solitaire import positions

R = TypeVar("R")  # rules
P = TypeVar("P")  # position
M = TypeVar("M")  # move


class GameRules(ABC, Generic[R, P, M]):
    name: str
    endings: Verdicts = PLAYED  # of a game that is played out

    # Rules

    @abstractmethod
    def rules(self, **options: Any) -> R: ...

    @abstractmethod
    def rules_json(self, rules: R) -> dict[str, Any]: ...

    @abstractmethod
    def describe(self, rules: R) -> str:
        """The rules in a few words, fit for a label: "draw 3, 3 passes, no worrying back"."""

    def explain(self, rules: R) -> str:
        """The rules in full, as a paragraph."""
        return self.describe(rules)

    def house_rules(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Those of these options that only the general engine can play."""
        return {}

    def rule_keywords(self, whole: Any) -> dict[str, Any]:
        """The options that make these rules again, given as an object or as their JSON."""
        written = whole.to_json() if hasattr(whole, "to_json") else whole
        if isinstance(written, Mapping):
            return dict(written)
        if type(whole) is not type(self.rules()):
            raise InputError(f"{repr(whole)[:40]} is not a set of rules for {self.name}")
        return self.rules_json(whole)

    def overridden(self, stated: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """The rule options that a deal or a file carries, under those that the user gave."""
        return {**stated, **given}

    def conditions(self, rules: R) -> tuple[str, ...]:
        """Words for what matters to a player but changes no verdict, such as "fanned"."""
        return ()

    def is_looser(self, rules: R, other: R) -> bool:
        """Whether whatever a solver wins under `other` can be won under `rules`."""
        return False

    # Play

    def deal_number(self, written: Any, numbering: str, rules: R) -> Any:
        """A seed as `start` takes it, from the way that a user wrote it."""
        return parse_number(written, numbering)

    def deal_name(self, seed: Any, numbering: str) -> str:
        return f"seed {seed}" if numbering == "native" else f"{numbering} deal {seed}"

    @abstractmethod
    def start(self, seed: int, numbering: str, rules: R) -> P:
        """The position that a seed names. Refuses a seed or numbering that the game lacks."""

    def adopt(self, position: Any, rules: R) -> P:
        """A position that was read for this game under other rules."""
        own: P = position
        return own

    @abstractmethod
    def legal_moves(self, position: P, rules: R) -> Sequence[M]: ...

    @abstractmethod
    def play(self, position: P, move: M, rules: R) -> P:
        """The position after `move`. Raises IllegalMoveError if the rules forbid it."""

    @abstractmethod
    def is_won(self, position: P, rules: R) -> bool:
        """Whether the game has ended in a win."""

    def ending(self, position: P, seen: Any, rules: R) -> str | None:
        """One of `endings` if the game has ended by itself; a player who stops sooner loses."""
        return self.endings.won if self.is_won(position, rules) else None

    def score(self, position: P, rules: R) -> int | None:
        return None

    def payout(self, score: int, rules: R) -> int | None:
        """What a score pays, under rules that are played for money."""
        return None

    def features(self, position: P, rules: R) -> dict[str, int]:
        """Plain facts about a deal, for a study's rows. Every deal has the same names."""
        return {}

    def line_length(self, moves: Sequence[M]) -> int:
        return len(moves)

    def outcome(self, played: Played, rules: R) -> Outcome:
        """A game as a study's row."""
        verdict, moves, nodes, score = played
        length = None if verdict in ("unwinnable", "unknown") else self.line_length(moves)
        payout = None if score is None else self.payout(score, rules)
        return Outcome(verdict, nodes, length, score, payout)

    # What a player knows. By default nothing is hidden, and nothing needs remembering.

    def seen_at(self, position: P, rules: R) -> Any:
        """What a player who comes to this position must have been shown."""
        return None

    def remember(self, seen: Any, before: P, move: M, after: P, rules: R) -> Any:
        return seen

    def masked(self, position: P, seen: Any, rules: R) -> P:
        """The position without what the player has not seen."""
        return position

    def known(self, position: P) -> P:
        """Return `position` if nothing in it is unknown, as solving needs; refuse it otherwise."""
        return position

    # Writing and drawing

    @abstractmethod
    def position_json(self, position: P, rules: R) -> dict[str, Any]: ...

    def deal_json(self, position: P, seen: Any, rules: R) -> dict[str, Any]:
        """A position together with what has been seen."""
        return self.position_json(position, rules)

    def read_deals(self, text: str, rules: R) -> Sequence[P]:
        """The positions of a file that a study is to play."""
        raise InputError(f"{self.name} has no file format")

    def stream_deals(self, source: Any, rules: R) -> Iterator[P]:
        """The positions of a file, a text or a list of deals, one at a time."""
        text = contents(source, MAX_BATCH_BYTES)
        if not isinstance(text, str):
            text = [text] if isinstance(text, Mapping) or hasattr(text, "to_json") else text
            text = json.dumps([d.to_json() if hasattr(d, "to_json") else d for d in text])
        return iter(self.read_deals(text, rules))

    def move_texts(self, start: P, moves: Sequence[M], rules: R) -> list[str]:
        """Each move of a line in words."""
        return list(map(str, moves))

    def move_lines(self, start: P, moves: Sequence[M], rules: R) -> list[str]:
        """The numbered lines that `solve` prints."""
        texts = self.move_texts(start, moves, rules)
        return [f"{number:3}. {text}" for number, text in enumerate(texts, 1)]

    def steps(self, start: P, moves: Sequence[M], rules: R) -> list[str]:
        """A line as it would be told to a player, with repeated moves taken together."""
        return self.move_texts(start, moves, rules)

    def spoken(self, text: str) -> str:
        """Advice without the details that do not matter in this game."""
        return text

    def draw(self, position: P, rules: R, fancy: bool) -> str:
        """The table or board. `fancy` adds ANSI colour and symbols; otherwise it is ASCII."""
        return str(position)

    def scene(self, start: P, moves: Sequence[M], rules: R) -> Scene:
        """A line of play, for a page. By default its frames are what `draw` gives."""
        line = positions(self.play, start, moves, rules)
        tables = [self.draw(position, rules, False) for position in line]
        return text_scene(tables, self.move_texts(start, moves, rules))
