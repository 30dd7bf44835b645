"""The game and the rules that a file of card deals states, taken up unless flags override them."""

import contextlib
import functools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from winnable.core.cards.documents import DealSource, Entry, statements
from winnable.core.cards.game import CardGame
from winnable.core.cards.shape import Line
from winnable.core.cards.stated import GAME
from winnable.core.files import as_typed
from winnable.core.game import AnyGame
from winnable.core.patterns import regex
from winnable.core.text import quoted, warn
from winnable.games.registry import all_games, engine_for, find_game
from winnable.rules.errors import InputError

AnyCardGame = CardGame[Any, Any]

_AROUND_A_NAME = regex(
    r"\b(?:my|an?|of|solitaire|deal|game|seed|number|microsoft|ms)\b|[# ]\d+\b", re.I
)
_DRAW = regex(r"\b(?:draw|turn)\W?\d\b", re.I)  # which the reader takes from a title
_CHECKERS = regex(r"\[(?:FEN|GameType|Event) |^[BW]:[BW]K?\w*[,:-]", re.I)
_MOST_NAMED = 3  # of the games that a deal would fit
_BEST_KNOWN = ("freecell", "spider")  # which are named first


def file_game(assumed: AnyCardGame, is_named: bool, source: Any) -> tuple[AnyCardGame, bool]:
    """The game to read a file under, and whether the rules that it states are for that game."""
    with as_typed(source):
        lines = _opening(assumed, source)
    name = statements([_only_game(line) for line in lines]).get(GAME)
    titles = [re.split(r"[,:(]| - ", line.text)[0] for line in lines if line.number]
    named = [name] if name else [_DRAW.sub(" ", title) for title in titles]
    own = next(filter(None, map(_game_called, named)), None)
    if name and own is None and not is_named and not any(line.number for line in lines):
        find_game(name)
    if own is None and any(_CHECKERS.search(line.text) for line in lines):
        raise InputError(
            "this looks like checkers: give it to --pdn or --fen, or add --game checkers"
        )
    if own is None and not is_named:
        _remark_on_titles(assumed, name, lines)
    if own is None or own == assumed:
        return assumed, True
    if not is_named and isinstance(own, CardGame):
        warn(f"the input is a deal of {own.title}; --game would override that")
        return own, True
    if not (isinstance(own, CardGame) and _trial(assumed, source)):
        raise InputError(f"this is a deal of {own.name}, not of {assumed.name}")
    warn(f"the input is a deal of {own.title}, but is played as {assumed.title} as --game asks")
    return assumed, False


def with_stated_rules(
    game: AnyCardGame,
    source: Any,
    given: Mapping[str, Any],
    check: Callable[[Mapping[str, Any]], dict[str, Any]] | None,
) -> tuple[DealSource, dict[str, Any]]:
    """The source, and the rule options to read it under. With no `check`, just those given."""
    lines = _opening(game, source)
    every = {key: value for line in lines for key, value in line.stated}
    settled = {*given, *(every.keys() - game.overridden(every, given).keys())}
    stated = statements(lines, settled)
    rules = {key: value for key, value in stated.items() if key != GAME}
    deals = DealSource(source, stated, given, functools.partial(_other_games, game, source))
    if not (rules and check):
        return deals, dict(given)
    try:
        keywords = check(game.rule_keywords(rules))
        merged = game.overridden(keywords, given)
        theirs = _described(game, keywords)
    except InputError as error:
        raise InputError(f"in the rules that the input states, {error}") from None
    try:
        used, flagged = _described(game, merged), _described(game, given)
    except InputError:  # several values to compare, or one that is refused later
        used, flagged = theirs, ""
    if used != theirs and any(merged.get(key) != value for key, value in keywords.items()):
        warn(f"the input states other rules ({theirs}); the flags make them {used}")
    elif used != flagged:
        warn(
            f"the rules follow the input: {used}; a flag such as {_flag(game, rules)} overrides it"
        )
    return deals, merged


def _opening(game: AnyCardGame, source: Any) -> list[Line]:
    return game.reader(game.rules()).opening(source)


def _only_game(line: Line) -> Line:
    names = (str(value).strip().lower() for key, value in line.stated if key == GAME)
    return line._replace(stated=tuple((GAME, name) for name in names))


def _game_called(words: str) -> "AnyGame | None":
    for name in (words, _AROUND_A_NAME.sub(" ", words[:200])):
        with contextlib.suppress(InputError):
            game = find_game(name)
            return game if game.listed or name == game.name else None
    return None


def _remark_on_titles(assumed: AnyGame, name: str | None, lines: Sequence[Line]) -> None:
    text = " ".join(line.text[:200] for line in lines if line.number).replace(
        "Free Cell", "FreeCell"
    )
    named = (g for g in all_games() if re.search(rf"\b{re.escape(g.title)}\b", text, re.I))
    if other := next((game for game in named if game != assumed), None) if text else None:
        warn(f"this was read as {assumed.title}; for {other.title}, give --game {other.name}")
    elif name:
        warn(f"no game is called {quoted(name)}, so this was read as {assumed.title}")


def _described(game: AnyCardGame, options: Mapping[str, Any]) -> str:
    read = {o.name: o.read(options[o.name]) for o in game.rule_options if o.name in options}
    engine = engine_for(game, read)
    return engine.describe(engine.rules(**read))


def _flag(game: AnyCardGame, rules: Mapping[str, Any]) -> str:
    flags = (option.flag for option in game.rule_options if option.flagged and option.name in rules)
    return next(flags, "--rule")


def _trial(game: AnyCardGame, source: Any) -> Entry[Any] | None:
    try:
        return game.reader(game.rules()).first_entry(source)
    except InputError:
        return None


def _heights(game: AnyCardGame) -> tuple[int, ...]:
    return game.reader(game.rules()).shape.heights


def _other_games(game: AnyCardGame, source: Any) -> str:
    """Words for the games that have another table than `game`, and whose table this is."""
    heights = _heights(game)
    doubts = {}
    for other in all_games():
        if isinstance(other, CardGame) and (theirs := _heights(other)) != heights:
            entry = _trial(other, source)
            if entry and not entry.is_list and not any("unseen" in note for note in entry.notes):
                begun = not other.is_untouched(entry.position, other.rules())
                if not begun or len(theirs) != len(heights):
                    doubts[other] = (begun, len(entry.notes))
    fitting = [other for other in doubts if doubts[other] == min(doubts.values())]
    if not (fitting := sorted(fitting, key=lambda other: other.name not in _BEST_KNOWN)):
        return ""
    first, *rest = fitting[:_MOST_NAMED]
    also = f" (or {' or '.join(other.title for other in rest)})" * bool(rest)
    return f"it looks like {first.title}{also}: give --game {first.name}"
