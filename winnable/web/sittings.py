"""The page's own routes. The page keeps the whole game and sends it each time, so that the
server has nothing to lose in a restart."""

import contextlib
import json
import random
import re
from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from winnable.api import deals, packs
from winnable.core.game import AnyDeal, AnyGame
from winnable.core.options import NUMBERING, RULE, Option, flag_of, settings_in, truth
from winnable.core.table import Table, Viewer, table_of
from winnable.core.text import quoted
from winnable.games.registry import all_games, find_game
from winnable.games.requests import resolve
from winnable.rules.errors import InputError
from winnable.web import coach
from winnable.web.confinement import RULES
from winnable.web.jobs import Json, arguments

RANDOM_SEEDS = 10**6  # short enough to read out
REPLY = "reply"  # the topic that is the opponent's move


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Wish(Strict):
    """A new game. `setup` holds keywords, as for /api/deal."""

    setup: Json
    house: str = ""  # more rules, as name=value
    text: str | None = None
    follow: bool = False
    grade: int | None = None

    @property
    def keywords(self) -> Json:
        more = (
            settings_in(self.house, "The house rules' field", "cells=2")
            if self.house.strip()
            else {}
        )
        rule = self.setup.get(RULE.name, {})
        return (
            self.setup | {RULE.name: rule | more} if more and isinstance(rule, dict) else self.setup
        )


class Correction(Strict):
    old: str
    new: str


class Sitting(Strict):
    """A game, of whose moves the first `at` are on the table."""

    setup: Json
    follow: bool = False
    names: dict[int, str] = Field(default_factory=dict)
    moves: list[Any] = Field(default_factory=list)
    at: int = Field(0, ge=0)
    side: str = ""
    strength: str = ""
    peek: bool = False
    revealed: frozenset[str] = frozenset()
    corrected: Correction | None = None
    topic: str = ""


B = TypeVar("B", bound=BaseModel)


def _read(model: type[B], body: Json) -> B:
    try:
        return model.model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{quoted('.'.join(map(str, first['loc'])))}: {first['msg']}") from None


def _dealt(setup: Json, follow: bool = False) -> AnyDeal:
    game, given = arguments("deal", setup)
    if not follow:
        return deals.deal(game, **given)
    given["seed"] = 0
    sample = deals.deal(game, **given)
    return table_of(sample.game).blank(sample.rules)


def _start(sitting: Sitting) -> tuple[Table, AnyDeal]:
    deal = _dealt(sitting.setup, sitting.follow)
    table = table_of(deal.game)
    return table, table.named(deal.rewound(0), sitting.names)


def _written(table: Table, deal: AnyDeal, moves: Iterable[Any]) -> list[Any]:
    return [table.written(move, deal.rules) for move in moves]


def games(_body: Json) -> Json:
    return {"games": [_about(game) for game in all_games() if game.table and game.listed]}


def _about(game: AnyGame) -> Json:
    table = table_of(game)
    return {
        "name": game.name,
        "title": game.title,
        "rules": [_field(o) for o in game.rule_options if o.flagged and "FILE" not in o.metavar],
        "moreRules": [flag_of(o.name)[2:] for o in game.rule_options if not o.flagged],
        "numberings": NUMBERING.choices if NUMBERING in game.position_options else (),
        "isDealt": table.is_dealt,
        "isGraded": any(option.name == "grade" for option in game.solve_options),
        "pastes": table.pastes,
        "sides": table.sides,
        "strengths": table.strengths,
        "topics": [
            {"name": name, "label": topic.label, "watches": topic.watches}
            | {"needsAllCards": topic.needs_all_cards, "needsMoves": topic.needs_moves}
            for name, topic in coach.topics(table).items()
        ],
    }


def _field(option: Option) -> Json:
    usual = re.search(r"\s*\[default: (.*)\]", option.help)
    return {
        "name": option.name,
        "label": option.name.replace("_", " ").capitalize(),
        "help": option.help.removesuffix(usual[0]) if usual else option.help,
        "usual": usual[1] if usual else "",
        "choices": ("yes", "no") if option.parse is truth else option.choices,
    }


def begin(body: Json) -> Json:
    """A sitting with every rule spelt out, so that a link means the same game for ever."""
    wish = _read(Wish, body)
    setup = wish.keywords
    if wish.text is not None:
        setup = _pasted(setup, wish.text)
    elif "seed" not in setup and not wish.follow and _table(setup).is_dealt:
        setup = setup | {"seed": random.randrange(RANDOM_SEEDS)}
    deal = _dealt(setup, wish.follow)
    game, table = deal.game, table_of(deal.game)
    fixed: Json = {"game": game.name, RULES: game.rules_json(deal.rules)}
    if "seed" in setup and not deal.played:
        fixed |= {name: str(setup[name]) for name in ("seed", NUMBERING.name) if name in setup}
    elif not wish.follow:
        fixed["deal"] = deal.rewound(0).to_json()
    return {"setup": fixed, "follow": wish.follow, "moves": _written(table, deal, deal.played)}


def _table(setup: Json) -> Table:
    return table_of(resolve(*arguments("deal", setup))[0])


def _pasted(setup: Json, text: str) -> Json:
    """A saved game brings its own game, rules and moves."""
    with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
        saved = json.loads(text)
        game, rules, moves = find_game(saved["game"]), saved.pop(RULES), saved.pop("moves")
        return {"game": game.name, RULES: rules, "deal": saved, "moves": moves}
    return setup | _table(setup).pasted(text)


def graded(body: Json) -> Json:
    """A sitting with a winnable deal of the grade wished for."""
    wish = _read(Wish, body)
    game, given = arguments("deal", wish.keywords)
    first = random.randrange(RANDOM_SEEDS)
    found = packs.pack(game, deals=1, grade=wish.grade, first_seed=first, jobs=1, **given)
    return begin({"setup": wish.keywords | {"seed": found[0].seed}})


def show(body: Json) -> Json:
    """All that the page draws."""
    sitting = _read(Sitting, body)
    (table, start), moves = _start(sitting), sitting.moves
    if sitting.corrected:
        moves = table.corrected(start, moves, (sitting.corrected.old, sitting.corrected.new))
    whole = table.replayed(start, moves)
    deal = whole if sitting.at >= len(moves) else whole.rewound(sitting.at)
    viewer = Viewer(sitting.side, sitting.peek, sitting.revealed)
    picture, game = table.picture(deal, viewer), deal.game
    texts = game.move_texts(whole.start, whole.played, whole.rules)
    return {
        "title": start.title,
        "rules": game.describe(deal.rules),
        "explanation": game.explain(deal.rules),
        "scene": picture.scene.to_json(),
        "offers": [
            offer._asdict() | {"moves": _written(table, deal, offer.moves)}
            for offer in picture.offers
        ],
        "ending": picture.ending,
        "won": deal.is_won,
        "turn": picture.turn,
        "finish": _written(table, deal, picture.finish),
        "questions": [question._asdict() for question in picture.questions],
        "unseen": table.unseen(start),
        "rows": list(zip(table.numbers(whole), texts, strict=True)),
    } | ({"moves": moves} if sitting.corrected else {})


def _on_table(sitting: Sitting) -> tuple[Table, AnyDeal]:
    table, start = _start(sitting)
    return table, table.replayed(start, sitting.moves[: sitting.at])


def save(body: Json) -> Json:
    table, deal = _on_table(_read(Sitting, body))
    suffix, text = table.record(deal)
    stem = "-".join(re.findall(r"\w+", deal.rewound(0).title.lower()))
    return {"name": f"{stem}.{suffix}", "text": text}


def ask(body: Json) -> Json:
    """The coach's answer, or the opponent's."""
    sitting = _read(Sitting, body)
    table, deal = _on_table(sitting)
    if sitting.topic == REPLY:
        answer = coach.Answer("", play=[table.reply(deal, sitting.strength)])
    elif topic := coach.topics(table).get(sitting.topic):
        answer = topic.answer(deal)
    else:
        raise InputError(f"the coach has no topic {quoted(sitting.topic)}")
    lines = [line._replace(moves=_written(table, deal, line.moves)) for line in answer.lines]
    return vars(answer) | {
        "lines": [line._asdict() for line in lines],
        "play": _written(table, deal, answer.play),
        "better": {index: _written(table, deal, line) for index, line in answer.better.items()},
    }
