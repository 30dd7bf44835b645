"""An unpruned search that knows only the referee, and seeded positions small enough for it."""

import functools
import random

from winnable.rules import hopscotch
from winnable.rules.cards import DECK, RANK
from winnable.rules.hopscotch import BASES, SEQUENCES, Position, Rules
from winnable.solvers.core.budget import Budget
from winnable.solvers.hopscotch.solve import solve


def best_score(position, rules):
    @functools.cache
    def best(position):
        moves = hopscotch.legal_moves(position, rules)
        children = (hopscotch.play(position, move, rules) for move in moves)
        return max(map(best, children), default=position.score)

    return best(position)


def small_case(seed, most_to_come=(10, 6, 4, 3)):
    """A late position and its rules. `most_to_come` limits the stock, by the number of reserves."""
    chance = random.Random(seed)
    rules = Rules(chance.choice((1, 1, 2, 2, 2, 3, 4)))
    to_come = max(chance.randint(0, most_to_come[rules.reserves - 1]) for _ in range(2))
    laid = chance.randint(0, 3 + 2 * rules.reserves)
    free = [card for card in DECK if card not in BASES]
    chance.shuffle(free)
    foundations = [[base] for base in BASES]
    while len(free) > to_come + laid:
        number = chance.choice([n for n, pile in enumerate(foundations) if len(pile) < 13])
        rank = SEQUENCES[number][len(foundations[number])]
        foundations[number].append(card := next(card for card in free if RANK[card] == rank))
        free.remove(card)
    chance.shuffle(free)
    reserves = [[], [], [], []]
    for card in free[:laid]:
        reserves[chance.randrange(rules.reserves)].append(card)
    drawn = laid + chance.randint(0, 1)
    piles = (tuple(map(tuple, group)) for group in (foundations, reserves))
    return Position(tuple(free[drawn:]), tuple(free[laid:drawn]), *piles), rules


@functools.cache
def scored_cases():
    return [(*case, best_score(*case)) for case in map(small_case, range(150))]


def middle_game(seed, to_come):
    """A game that the solver has played well for a while, with the rest of its stock reshuffled."""
    rules = Rules(3 if seed % 4 == 0 else 2)
    position = hopscotch.deal(seed)
    for move in solve(position, rules, Budget(2000), best_score=True).moves:
        if len(position.stock) > to_come:
            position = hopscotch.play(position, move, rules)
    stock = random.Random(seed).sample(position.stock, len(position.stock))
    return position._replace(stock=tuple(stock)), rules
