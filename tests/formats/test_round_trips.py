"""Seeded properties: what is written reads back, and no input raises anything but InputError."""

import contextlib
import json
import random

import pytest

from winnable.core.text import decode
from winnable.games.hopscotch import formats as hopscotch_files
from winnable.games.klondike import formats as klondike_files
from winnable.games.registry import find_game
from winnable.rules import hopscotch, klondike
from winnable.rules.errors import InputError
from winnable.rules.solitaire import REDEAL

pytestmark = pytest.mark.filterwarnings("ignore::winnable.core.text.InputWarning")

GAMES = {
    "klondike": (klondike, klondike_files, klondike.named_rules("standard", 3)),
    "hopscotch": (hopscotch, hopscotch_files, hopscotch.Rules()),
}
each_game = pytest.mark.parametrize(("game", "files", "rules"), GAMES.values(), ids=GAMES)


def adapter(game):
    return find_game(game.__name__.rpartition(".")[2])


def random_game(game, rules, seed):
    chance = random.Random(seed)
    position, moves = game.deal(seed), []
    for _ in range(chance.choice([0, 5, 40, 150])):
        if legal := game.legal_moves(position, rules):
            moves.append(chance.choice(legal))
            position = game.play(position, moves[-1], rules)
    return position, moves


def written(files, position):
    """The position in each format that can hold it."""
    for name in files.FORMATS:
        with contextlib.suppress(InputError):
            yield name, files.write_deal(position, name)


def saved_variants(text, case_matters=False):
    yield text
    yield "My game of 3 March\n\n" + text
    yield "# a comment with 7C in it\n" + text.replace("\n", "  # noted\n\n")
    yield decode(text.replace("\n", "\r\n").encode("utf-8-sig"))
    yield f"```json\n{text}```\n"
    yield decode(text.encode("utf-16"))
    yield decode(text.encode("utf-16-be"))
    yield text.replace("TC", "10C").replace("TH", "10H")
    yield text.replace("7H", "7♥").replace("2S", "2♠\ufe0f")
    if text[0] not in "[{":
        yield text.replace(" ", "\t")
        yield text.replace(" ", ", ") if ". " not in text else text
    if not case_matters:
        yield text.lower()
        yield text.upper()


@each_game
def test_deals_round_trip_however_they_are_saved(game, files, rules):
    seen = set()
    for seed in range(30):
        position, _ = random_game(game, rules, seed)
        for name, text in written(files, position):
            seen.add(name)
            for variant in saved_variants(text, case_matters=name == "solvitaire"):
                read = adapter(game).reader(rules).read_deal(variant)
                assert files.to_json(read) == files.to_json(position), variant
    assert seen == set(files.FORMATS)


@each_game
def test_a_file_of_many_deals_round_trips(game, files, rules):
    positions = [random_game(game, rules, seed)[0] for seed in range(40)]
    expected = [files.to_json(position) for position in positions]
    chance = random.Random(1)
    for names in (("json", "solvitaire"), ("text",), ("text", "pysol", "digits", "cards")):
        texts = [[t for name, t in written(files, p) if name in names] for p in positions]
        batch = "".join(map(chance.choice, texts))
        assert [files.to_json(deal) for deal in adapter(game).read_deals(batch, rules)] == expected
    assert [
        files.to_json(deal) for deal in adapter(game).read_deals(json.dumps(expected), rules)
    ] == expected


@each_game
def test_moves_round_trip_however_they_are_saved(game, files, rules):
    for seed in range(12):
        _, moves = random_game(game, rules, seed)
        for notation in ("text", "json", *adapter(game).notation(rules).notations) if moves else ():
            text = (
                adapter(game).notation(rules).write_moves(game.deal(seed), moves, rules, notation)
            )
            for variant in saved_variants(text):
                read = adapter(game).notation(rules).read_moves(variant, game.deal(seed), rules)
                if notation == "minimal-klondike":  # it puts a redeal off until the next draw
                    assert [m for m in read if m != REDEAL] == [m for m in moves if m != REDEAL]
                else:
                    assert read == moves, variant


PIECES = [
    *'[]{}<>()|#,:"-@\n 0123456789AKTcdhs♥İ²٣',
    *("??", "##", "null", "true", "1e999", "[[]]", "{}", "-1", "9" * 5000, "stock:", "pass"),
    *("waste", "foundations: ", "Game: ", "deck:", "piles:", "t9", "r1", "f2", "DR99", "7C"),
]


def mutated(text, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 1, 2, 3, 4, 30])
        text = text[:start] + chance.choice([*PIECES, *[""] * 20]) + text[end:]
    return text


def mutated_json(value, chance):
    if isinstance(value, dict | list) and value and chance.random() < 0.8:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mutated_json(value[key], chance)
        return value
    return chance.choice([None, True, -1, 3, 1.5, 10**30, "", " ", "??", "7C", [], [[]], {}, [3]])


@each_game
def test_damaged_input_raises_only_the_input_error(game, files, rules):
    chance = random.Random(7)
    messages = []
    for seed in range(40):
        position, moves = random_game(game, rules, seed)
        start = game.deal(seed)
        lines = [
            adapter(game).notation(rules).write_moves(start, moves[:12], rules, name)
            for name in ("text", "json", *adapter(game).notation(rules).notations)
        ]
        cases = [
            (adapter(game).reader(rules).read_deal, text, ())
            for _, text in written(files, position)
        ]
        cases += [
            (adapter(game).notation(rules).read_moves, text, (start, rules)) for text in lines
        ]
        for read, text, arguments in cases * 10:
            if text[:1] in ("[", "{") and chance.random() < 0.5:
                damaged = json.dumps(mutated_json(json.loads(text), chance))
            else:
                damaged = mutated(text, chance)
            try:
                read(damaged, *arguments)
            except InputError as error:
                messages.append(str(error))
    assert len(messages) > 1000
    assert not [message for message in messages if "\n" in message or len(message) > 900]
