"""A written game under the rules: its variant, how it names the squares, and its moves."""

from collections.abc import Iterator, Sequence

from winnable.core.text import quoted
from winnable.games.checkers.formats.fen import LARGE_BOARD, large_square, read_fen, write_fen
from winnable.games.checkers.formats.moves import UnplayableError, numbered, resolve
from winnable.games.checkers.formats.records import PdnGame, Ply, Variation, result_for
from winnable.games.checkers.formats.squares import (
    FLIP,
    MIRROR,
    TURN,
    Naming,
    namings,
    usual_naming,
)
from winnable.games.checkers.formats.syntax import Written, WrittenGame, WrittenLine
from winnable.games.checkers.formats.tokens import plain_result
from winnable.games.checkers.formats.variants import (
    TEN_BY_TEN,
    GameType,
    read_game_type,
    variant_called,
)
from winnable.rules.checkers import OPPONENT, Position, Variant, after, legal_routes, start
from winnable.rules.errors import InputError

FIRST_TAKEN = "; the first is taken"  # ends the note on a move that fits several

_OWN_TAGS = ("Result", "FEN", "SetUp", "GameType", "Variant")
_GLYPHS = {"$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!"}
_LARGE_OPENINGS = {f"{31 + n // 2}-{26 + (n + 1) // 2}" for n in range(9)}


def stated_variant(game: WrittenGame) -> Variant | None:
    """The variant that a game's tags name. Raises InputError if it is not one of ours."""
    typed = read_game_type(game.tags.get("GameType", "")).variant
    return variant_called(game.tags.get("Variant", "")) or typed


def is_ten_by_ten(game: WrittenGame) -> bool:
    """Judged by the position or several moves, since one square above 32 may be a slip."""
    moves = game.line.moves
    fens = [game.tags.get("FEN", ""), *(setup.fen for setup in game.line.setups)]
    if moves and not any(fens) and "-".join(moves[0].squares) in _LARGE_OPENINGS:
        return True
    large = sum(any(s.isdigit() and int(s) in LARGE_BOARD for s in m.squares) for m in moves)
    return any(map(large_square, fens)) or large > 2


def replay(
    written: WrittenGame,
    variant: Variant,
    text: str,
    first: Position | None = None,
    may_turn: bool = True,
) -> PdnGame:
    """The game that `written`, scanned from `text`, stands for.

    It begins at `first` if it sets up no position. With `may_turn`, a game from the start may
    have its a1 in any corner.
    """
    declared = read_game_type(written.tags.get("GameType", ""))
    if first in (None, start(variant)) and is_ten_by_ten(written):
        raise InputError(f"this looks like {TEN_BY_TEN}")
    failures: list[InputError] = []
    for placing, naming in _namings(written, declared, variant, may_turn):
        reader = _Replay(text, placing, naming)
        try:
            if naming == placing or reader.first(written, first) == start(variant):
                return reader.game(written, declared, first)
        except InputError as error:
            failures.append(error)
    raise max(failures, key=lambda error: getattr(error, "number", 0))


def _namings(
    written: WrittenGame, declared: GameType, variant: Variant, may_turn: bool
) -> Iterator[tuple[Naming, Naming]]:
    """How the position, and the moves, may name the squares, the likeliest first."""
    stated = list(dict.fromkeys(namings(declared, variant)))
    yield from zip(stated, stated, strict=True)
    if may_turn and written.line.moves and written.line.moves[0].text[0].isalpha():
        for change in (TURN, MIRROR, FLIP):
            yield stated[0], stated[0]._replace(letters=stated[0].letters ^ change)


class _Replay:
    """One attempt at a game. `notes` gathers what has to be assumed."""

    def __init__(self, text: str, placing: Naming, naming: Naming) -> None:
        self.text, self.placing, self.naming, self.variant = text, placing, naming, naming.variant
        self.notes: list[str] = []

    def first(self, written: WrittenGame, otherwise: Position | None) -> Position:
        if fen := written.tags.get("FEN", "").strip():
            return read_fen(fen, self.variant, self.placing)
        return otherwise or start(self.variant)

    def game(self, written: WrittenGame, declared: GameType, otherwise: Position | None) -> PdnGame:
        first = self.first(written, otherwise)
        if written.fault:
            raise InputError(written.fault)
        first, line = self._last_stretch(written.line, first)
        tags = {name: value for name, value in written.tags.items() if name not in _OWN_TAGS}
        if self.naming.swapped:
            tags = {_other_colour(name): value for name, value in tags.items()}
        self._note_naming(written, declared)
        self._note_tags(written, declared)
        result = self._result(written, first, line)
        notes = tuple(dict.fromkeys([*written.notes, *self.notes]))
        return PdnGame(self.variant, first, line.plies, tags, result, line.comment, notes=notes)

    def _last_stretch(self, line: WrittenLine, first: Position) -> tuple[Position, Variation]:
        """A game is one line of play, so moves that a later setup breaks off become a comment."""
        comments, begin = list(line.comments), 0
        for plies, fen in line.setups:
            reached = first
            moves = [move for move, _ in resolve(first, line.moves[begin:plies], self.naming)[0]]
            for move in moves:
                reached = after(reached, move)
            if (placed := self._set_up(fen, reached)) != reached:
                if moves:
                    comments += ["Before", "the", "setup:", *numbered(first, moves, self.variant)]
                    comments += (word for move in line.moves[begin:plies] for word in move.comments)
                    self.notes.append(
                        "the game is read from its last /FEN/ setup, and numbered from there; "
                        "the moves before it are kept as a comment"
                    )
                first, begin = placed, plies
        return first, Variation(self._plies(line.moves[begin:], first), " ".join(comments))

    def _set_up(self, fen: str, reached: Position) -> Position:
        if fen.replace(" ", "").upper() in ("B::", "W::"):  # a null move
            white = (fen[0].upper() == "W") != self.placing.swapped
            passed = reached._replace(turn="white" if white else "black")
            return read_fen(write_fen(passed, self.variant), self.variant)  # if it can occur
        return read_fen(fen, self.variant, self.placing)

    def _plies(self, line: Sequence[Written], position: Position) -> tuple[Ply, ...]:
        plies = []
        moves, doubt = resolve(position, line, self.naming)
        if doubt:
            self.notes.append(f"{doubt}{FIRST_TAKEN}")
        for move, written in moves:
            comments, variations = list(written.comments), []
            for branch in written.variations:
                try:
                    variations.append(self._variation(branch, position))
                except InputError as error:
                    cause = f"at {error}" if isinstance(error, UnplayableError) else str(error)
                    self.notes.append(f"a variation is kept only as a comment, for {cause}")
                    words = f"({self.text[branch.start : branch.end]})"
                    comments += words.replace("}", ")").replace("{", "(").split()
            mark, glyphs = _marks(written.marks)
            plies.append(Ply(move, mark, glyphs, " ".join(comments), tuple(variations)))
            position = after(position, move)
        return tuple(plies)

    def _variation(self, line: WrittenLine, position: Position) -> Variation:
        if any(plies or self._set_up(fen, position) != position for plies, fen in line.setups):
            raise InputError("it sets up another position")
        return Variation(self._plies(line.moves, position), " ".join(line.comments))

    def _note_naming(self, written: WrittenGame, declared: GameType) -> None:
        naming, usual, side = self.naming, usual_naming(self.variant), self.variant.first.title()
        tag = f"GameType {written.tags.get('GameType')}"
        if declared.corner is not None and naming != namings(declared, self.variant)[0]:
            self.notes.append(f"the squares do not fit {tag} as PDN 3.0 defines it; play decides")
        elif declared.corner is not None and naming._replace(swapped=False) != usual:
            self.notes.append(f"{tag} is read as PDN 3.0 defines it, and the squares are renamed")
        elif naming != self.placing:
            self.notes.append(
                f"the first move shows where {side} sits, and the squares are renamed"
            )
        if naming.swapped:
            colour = OPPONENT[self.variant.first].title()
            self.notes.append(f"the file's {colour} moves first, and so is called {side} here")

    def _note_tags(self, written: WrittenGame, declared: GameType) -> None:
        tags = written.tags
        if declared.variant not in (None, self.variant) and stated_variant(written) == self.variant:
            self.notes.append(f"the Variant tag is taken over GameType {tags['GameType']}")
        if tags.get("SetUp") == "1" and not (tags.get("FEN", "").strip() or written.line.setups):
            self.notes.append("SetUp promises a FEN and there is none, so the usual start is taken")

    def _result(self, written: WrittenGame, position: Position, line: Variation) -> str:
        said = written.tags.get("Result", "").strip("*?- ")
        result = plain_result(said)
        if result == "*":
            result = written.result
            if said and result == "*":
                self.notes.append(f"the result {quoted(said)} is not understood")
        elif written.result not in ("*", result):
            self.notes.append(f"the Result tag's {result} is taken over the last {written.result}")
        for ply in line.plies:
            position = after(position, ply.move)
        stuck = position.turn
        if result == result_for(stuck, self.variant) and not legal_routes(position, self.variant):
            self.notes.append(
                f"{result} is kept, and means that {stuck.title()} won, who is left with no move"
            )
        return result


def _other_colour(tag: str) -> str:
    if tag.startswith("White"):
        return tag.replace("White", "Black", 1)
    return tag.replace("Black", "White", 1) if tag.startswith("Black") else tag


def _marks(written: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """A move's mark and its other glyphs. `! $1` says one thing twice."""
    mark = "".join(dict.fromkeys(sign for sign in written if sign[0] != "$"))
    mark = mark or next((_GLYPHS[sign] for sign in written if sign in _GLYPHS), "")
    return mark, tuple(sign for sign in written if sign[0] == "$" and _GLYPHS.get(sign) != mark)
