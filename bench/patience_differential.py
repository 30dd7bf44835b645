"""Set the patience solver against searches with no pruning, under random rules.

python -m bench.patience_differential [--cases 2000] [--first 0] [--cards 14] [--plain 2000]

A case is a late position with about so many cards in play, under rules drawn at random. It is
searched with every pruning, with none, with a random half, and over the referee's own moves. A win
from one search and a loss from another is a contradiction.
"""

import argparse
import random
from collections import Counter

from winnable.rules import patience
from winnable.rules.cards import KING, RANK, SUITS, card_of
from winnable.rules.errors import InputError
from winnable.rules.patience.building import settled
from winnable.rules.patience.position import STEP, stepped
from winnable.rules.patience.rules import CHOICES, DEFAULTS, Rules, applies
from winnable.solvers.core.budget import Budget
from winnable.solvers.patience.pruning import ALL_PRUNINGS, NO_PRUNING, Pruning
from winnable.solvers.patience.solve import solve

VALUES = CHOICES | {
    "goal": ["foundations"] * 12 + ["suits"] * 3 + ["piles", "hole", "pairs"] * 2,
    "decks": (1, 1, 1, 2),
    "suits": (4, 4, 4, 4, 2, 1),
    "piles": (2, 3, 3, 4, 4, 5, 6),
    "layout": (*CHOICES["layout"], 3, 4),
    "runs": (*CHOICES["runs"], "any"),
    "worry_back": (False, True),
    "cells": (0, 0, 0, 0, 1, 2),
    "reserve": (0, 0, 4, 8),
    "stacked_reserve": (False, True),
    "refill": ("none", *CHOICES["refill"]),
    "stock_size": (8, 20),
    "draw": (1, 1, 2, 3),
    "passes": (1, 2, 3, None, None),
    "deal_on_spaces": (False, True),
    "wrap": (False, True),
}


def random_rules(chance):
    goal = chance.choice(VALUES["goal"])
    while True:
        drawn = argparse.Namespace(**DEFAULTS)
        for key in DEFAULTS:
            if key in VALUES and applies(key, drawn):
                setattr(drawn, key, goal if key == "goal" else chance.choice(VALUES[key]))
        if drawn.layout == "peaks":
            drawn.piles = DEFAULTS["piles"]
        try:
            return Rules(**vars(drawn))
        except InputError:
            continue


def late_position(chance, rules, cards):
    """A position with about so many cards in play, in a random order."""
    position = patience.deal(chance.getrandbits(64), rules)
    if not rules.builds:
        return _played_on(chance, rules, position, cards)
    suits = [card for card in rules.pack if RANK[card] == KING]
    chance.shuffle(suits)
    if rules.goal == "foundations":
        away = Counter(chance.choices(range(len(suits)), k=cards))
        last = [card_of(position.base, SUITS.index(king[1])) for king in suits]
        counts = [min(away[index], KING - 1) for index in range(len(suits))]
        tops = [stepped(card, -1 - count) for card, count in zip(last, counts, strict=True)]
        loose = [
            stepped(top, up) for top in tops for up in range(1, KING - STEP[position.base][top])
        ]
        chunks, done = [[card] for card in loose], []
    else:  # whole suits are cut into runs, since a suit in 13 pieces is too hard already
        in_play = chance.choice((1, 2))
        whole = [[stepped(king, -down) for down in range(KING)] for king in suits]
        chunks = [part for suit in whole[:in_play] for part in _cut(chance, suit, cards // in_play)]
        tops, done = (suits[in_play:], []) if rules.goal == "suits" else ([], whole[in_play:])
    chance.shuffle(chunks)

    def take(most):
        singles = [chunk for chunk in chunks if len(chunk) == 1][: chance.randint(0, most)]
        for chunk in singles:
            chunks.remove(chunk)
        return tuple(card for (card,) in singles)

    talon, reserve = take(min(rules.dealt_stock, cards // 2)), take(min(rules.reserve, cards // 3))
    cells, turned = take(rules.cells), chance.randint(0, len(talon)) * (rules.stock == "waste")
    piles = [[] for _ in range(rules.piles - len(done))]
    for chunk in chunks:
        chance.choice(piles).extend(chunk)
    hidden = [
        chance.randint(0, max(min(most, len(pile) - 1), 0))
        for pile, most in zip(piles, rules.hidden, strict=False)
    ]
    position = patience.make_position(
        rules,
        tuple(map(tuple, piles + done)),
        face_down=(*hidden, *[0] * len(done)),
        stock=talon[turned:],
        waste=talon[:turned],
        cells=cells,
        reserve=(reserve,) if rules.stacked_reserve else tuple((card,) for card in reserve),
        foundations=tuple(tops),
        base=position.base,
        pass_number=chance.randint(1, rules.passes or 1),
    )
    return settled(position, rules)


def _cut(chance, cards, parts):
    cuts = sorted(chance.sample(range(1, len(cards)), min(parts, len(cards)) - 1))
    return [cards[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def _played_on(chance, rules, position, cards):
    """Play at random, clearing when possible, until few cards or moves are left."""
    while position.full_score - position.score > cards or len(position.stock) > cards:
        moves = patience.legal_moves(position, rules)
        clearing = [move for move in moves if move.card]
        after = moves and patience.play(position, chance.choice(clearing or moves), rules)
        if not after or after.pass_number > 2:
            break
        position = after
    return position


def plain_verdict(position, rules, most_states):
    """The verdict of a search over every move of the referee."""
    seen, waiting = {position}, [position]
    while waiting and len(seen) <= most_states:
        position = waiting.pop()
        if position.is_won:
            return "winnable"
        after = [patience.play(position, m, rules) for m in patience.legal_moves(position, rules)]
        for child in sorted(after, key=lambda child: child.score):
            child = child if rules.passes else child._replace(pass_number=1)
            if child not in seen:
                seen.add(child)
                waiting.append(child)
    return "unknown" if waiting else "unwinnable"


def verdicts(case, cards, most_states, nodes):
    """The rules and position of a numbered case, and what each search says of it."""
    chance = random.Random(case)
    rules = random_rules(chance)
    position = late_position(chance, rules, chance.randint(max(cards // 2, 4), cards))
    some = Pruning(chance.getrandbits(len(Pruning)))
    budget = Budget(max_nodes=nodes)
    found = {
        name: solve(position, rules, budget, prunings).verdict
        for name, prunings in (("all", ALL_PRUNINGS), ("none", NO_PRUNING), ("some", some))
    }
    return rules, position, found | {"plain": plain_verdict(position, rules, most_states)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--cards", type=int, default=14)
    parser.add_argument("--plain", type=int, default=2000, help="the plain search's most states")
    parser.add_argument("--nodes", type=int, default=100_000)
    options = parser.parse_args()
    tally, kinds = Counter(), set()
    for case in range(options.first, options.first + options.cases):
        rules, position, found = verdicts(case, options.cards, options.plain, options.nodes)
        kinds.add(rules)
        if {"winnable", "unwinnable"} <= set(found.values()):
            tally["contradictions"] += 1
            print(case, found, rules.settings(), patience.to_data(position), flush=True)
        for name in ("none", "plain"):
            if found[name] == found["all"] != "unknown":
                tally[f"{found[name]}, as by {name}"] += 1
    print(f"{len(kinds)} rule sets, {tally['contradictions']} contradictions")
    print(dict(sorted(tally.items())))
    raise SystemExit(tally["contradictions"] > 0)


if __name__ == "__main__":
    main()
