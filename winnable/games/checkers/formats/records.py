"""A recorded game, and how it is written as PDN 3.0."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from winnable.games.checkers.formats.fen import write_fen
from winnable.games.checkers.formats.moves import move_number, pdn_name
from winnable.rules.checkers import Move, Position, Side, Variant, after, start

ALL = "all"  # the games of a file, in place of one's number
WIDTH = 80


@dataclass(frozen=True)
class Ply:
    """`mark` is such as `?!`, `glyphs` such as `$7`, and each variation replaces this move."""

    move: Move
    mark: str = ""
    glyphs: tuple[str, ...] = ()
    comment: str = ""
    variations: tuple["Variation", ...] = ()


@dataclass(frozen=True)
class Variation:
    plies: tuple[Ply, ...]
    comment: str = ""  # before its first move


@dataclass(frozen=True)
class PdnGame:
    """`tags` leaves out those that the other fields stand for. `1-0` is the first player's win."""

    variant: Variant = field(repr=False)
    start: Position = field(repr=False)
    plies: tuple[Ply, ...] = field(default=(), repr=False)
    tags: Mapping[str, str] = field(default_factory=dict)
    result: str = "*"
    comment: str = field(default="", repr=False)  # before the first move
    number: int = field(default=1, compare=False)  # its place in its file
    notes: tuple[str, ...] = field(default=(), compare=False)  # what its reader had to assume

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(ply.move for ply in self.plies)

    @property
    def title(self) -> str:
        """The players, the first to move first, and the event."""
        sides = ("Black", "White") if self.variant.first == "black" else ("White", "Black")
        players = [self.tags.get(side, "").strip("? ") for side in sides]
        parts = (" v ".join(players) * all(players), self.tags.get("Event", "").strip("? "))
        return "".join(filter(str.isprintable, ", ".join(filter(None, parts))))


def result_for(winner: Side | None, variant: Variant) -> str:
    return "1/2-1/2" if winner is None else "1-0" if winner == variant.first else "0-1"


def write_pdn(games: PdnGame | Iterable[PdnGame]) -> str:
    """Games as PDN 3.0, in which the result is a tag and `*` ends a game."""
    return "".join(map(_write, [games] if isinstance(games, PdnGame) else games))


def _write(game: PdnGame) -> str:
    variant, tags = game.variant, {**game.tags, "Result": game.result}
    if variant.game_type is None:
        tags["Variant"] = variant.name
    else:
        tags["GameType"] = str(variant.game_type)
    if game.start != start(variant):
        tags |= {"SetUp": "1", "FEN": write_fen(game.start, variant)}
    header = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())
    words = _words(Variation(game.plies, game.comment), game.start, game.start, 0, variant)
    body = textwrap.wrap(
        " ".join([*words, "*"]), WIDTH, break_long_words=False, break_on_hyphens=False
    )
    # In a comment, a line that began with [ would look like the next game.
    return header + "\n" + "\n".join(body).replace("\n[", " [") + "\n\n"


def _escaped(value: str) -> str:
    return " ".join(value.splitlines()).replace("\\", "\\\\").replace('"', '\\"')


def _comment(words: str) -> list[str]:
    return [f"{{{words.replace('}', ')')}}}"] if words else []


def _words(
    line: Variation, first: Position, position: Position, ply: int, variant: Variant
) -> Iterator[str]:
    yield from _comment(line.comment)
    interrupted = True
    for index, entry in enumerate(line.plies, ply):
        if interrupted or position.turn == variant.first:
            yield move_number(first, index, variant)
        yield pdn_name(entry.move, position, variant) + entry.mark
        yield from (*entry.glyphs, *_comment(entry.comment))
        for variation in entry.variations:
            yield f"({' '.join(_words(variation, first, position, index, variant))})"
        interrupted = bool(entry.comment or entry.variations)
        position = after(position, entry.move)
