"""Fuzz the card readers: nothing but InputError may come out, and none may take long.

python -m bench.fuzz_readers text --seconds 120
"""

import argparse
import json
import random
import signal
import time
import traceback
import warnings
from collections.abc import Iterator
from typing import Any

import winnable
from winnable.core.cards.game import CardGame
from winnable.games import stated
from winnable.games.registry import all_games

PIECES = (
    *"[]{}<>()|#,:;=\"'-+*/@\n\t 0123456789AKTcdhs♥İ²٣ſ🂡",
    *("??", "##", "--", "null", "true", "1e999", "[[]]", "{}", "-1", "9" * 5000, " " * 3000, "x99"),
    *("stock:", "pass", "waste", "foundations: ", "Game: ", "deck:", "piles:", "cells: ", "hole:"),
    *("base: ", "row 1:", "seen:", "t9", "r1", "f2", "DR99", "7C", "\n1 2 3 4 5 6 7\n", "H-7 "),
    *("\nRules: ", "\ndraw: 3\n", "top card first", " of clubs", "3 hidden", "\nnaloT: ", "(2)"),
    *(
        "\nMoves: ",
        "turning up ",
        " and ",
        "(3 cards)",
        "Pile 1,Pile 2,Pile 3",
        "--- Stock | Waste",
    ),
)
VALUES = (None, True, -1, 0, 3, 1.5, 10**30, "", "??", "--", "7C", "standard", [], [[]], {}, [3])
KEYS = ("rules", "game", "moves", "draw", "deal", "deals", "seen", "base", "tableau piles", "with")
SLOW = 1.0  # CPU seconds


def mutated(text: str, chance: random.Random) -> str:
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 0, 1, 2, 3, 4, 30, 200])
        piece = chance.choice([chance.choice(PIECES), "", text[start:end] * 2])
        text = text[:start] + piece + text[end:]
    return text


def mutated_json(value: Any, chance: random.Random) -> Any:
    if isinstance(value, dict) and chance.random() < 0.3:
        made = chance.choice([*VALUES, {chance.choice([*KEYS, *value]): chance.choice(VALUES)}])
        return value | {chance.choice(KEYS): made}
    if isinstance(value, dict | list) and value and chance.random() < 0.85:
        key: Any = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value = value.copy()
        value[key] = mutated_json(value[key], chance)
        return value
    return chance.choice(VALUES)


def cases(reader: str, chance: random.Random) -> Iterator[tuple[Any, dict[str, str]]]:
    """Games with damaged keywords for `winnable.deal`."""
    names = [game.name for game in all_games() if isinstance(game, CardGame)]
    while True:
        name = chance.choice(["klondike", "hopscotch", chance.choice(names), chance.choice(names)])
        deal = winnable.deal(name, seed=chance.randrange(10**6))
        for _ in range(chance.choice([0, 3, 12, 60])):
            deal = deal.play(chance.choice(moves)) if (moves := deal.legal_moves()) else deal
        game, line = deal.game, deal.played[:12]
        sound: list[Any] = {
            "text": [deal.text(), deal.view().text(), game.write_deal(deal, "text")],
            "json": [
                deal.to_json(),
                deal.view().to_json() | {"rules": game.rules_json(deal.rules)},
            ],
            "moves": [
                "\n".join(game.move_lines(deal.start, line, deal.rules)),
                [m.to_json() for m in line],
                "DR2 W6 @@AK",
            ],
        }[reader]
        for given in sound * 10:
            if not isinstance(given, str):
                given = json.dumps(mutated_json(given, chance))
            text = (
                mutated(given, chance) if given[:1] not in "[{" or chance.random() < 0.3 else given
            )
            key = "moves" if reader == "moves" else "deal"
            yield deal.rewound(0) if reader == "moves" else name, {key: text + "\n"}


def too_slow(*_: object) -> None:
    raise RuntimeError(f"it took more than {SLOW} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=("text", "json", "moves"))
    parser.add_argument("--seconds", type=float, default=120, help="of CPU time")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    stated._other_games = lambda game, source: ""  # it would read each bad input thirty times
    signal.signal(signal.SIGVTALRM, too_slow)
    faults: dict[str, str] = {}
    for count, (game, keywords) in enumerate(cases(given.reader, random.Random(given.seed)), 1):
        fault = ""
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW)
        try:
            winnable.deal(game, **keywords)  # type: ignore[arg-type]
        except winnable.InputError as error:
            fault = "a message of several lines" * ("\n" in str(error))
        except Exception:
            fault = traceback.format_exc(limit=-3)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if fault and (place := fault.rstrip().rpartition("\n")[0] or fault) not in faults:
            faults[place] = fault
            print(fault, ascii(keywords)[:600], flush=True)
        if time.process_time() > given.seconds:
            print(f"{count:,} inputs, {len(faults)} kinds of fault")
            raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
