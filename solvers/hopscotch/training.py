"""Teach the network by self-play, with temporal-difference targets and Adam.

Games are shuffled by NumPy's generator, not dealt from seeds, so no seed's deal is trained on.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from winnable.solvers.core.arrays import Doubles, Floats, Words
from winnable.solvers.core.bits import trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.features import LENGTH, TABLE_GROUP, WIDTH
from winnable.solvers.hopscotch.network import (
    BIAS,
    HIDDEN,
    OUTPUT,
    POOLED,
    ROWS,
    SURE,
    Network,
    chance,
    load,
    log_odds,
    mix_rows,
    new_network,
    spread,
)
from winnable.solvers.hopscotch.plans import (
    OPEN,
    PLAN_WORDS,
    RANK_SLOTS,
    SLOT_RANK,
    SLOTS,
    copy_plan,
    empty_plan,
    place,
    useful_piles,
)
from winnable.solvers.hopscotch.timing import timetable_of
from winnable.solvers.learn.adam import Adam
from winnable.solvers.learn.lanes import Lanes, add_to_row, aligned_rows, gate, store

ROUND_GAMES = 512  # games played between spells of learning
RESERVE_MIX = {"player": (4, 4, 4, 3, 3, 3, 2, 2), "solver": (4, 3, 3, 2, 2, 2, 2, 2)}
BATCH = 512
TRACE = 0.5  # the lambda of TD(lambda)
EXPLORE = 0.1  # the share of turns on which the estimates are blurred
BLUR = 1.0  # by noise of this size, in log-odds
PEAK_RATE = 0.002
EPSILON = 1e-3  # Adam's


class Progress(NamedTuple):
    games: int
    win_rates: dict[int, float]  # in the last round, exploration included, by number of reserves
    weights: Floats


class _Examples(NamedTuple):
    """The plans met in a round, the chance that each should be given, and its game's number."""

    plans: Words
    targets: Doubles
    games: Words


def train(name: str, games: int, seed: int = 0) -> Iterator[Progress]:
    """Teach the player's or the solver's network from scratch, reporting after each round."""
    random = np.random.default_rng(seed)
    weights = aligned_rows(ROWS[name], WIDTH)
    weights[:] = random.normal(0, 0.01, weights.shape)
    weights[: OUTPUT + 1] = random.normal(0, WIDTH**-0.5, (OUTPUT + 1, WIDTH))
    known = len(RANK_SLOTS) if name == "solver" else 0  # the words of a timetable
    network = new_network(weights, np.zeros(known, np.int64))
    reserves = np.resize(RESERVE_MIX[name], ROUND_GAMES)
    starts = np.array([empty_plan((0, 0, 0, 0), count) for count in reserves])
    plans = np.zeros((ROUND_GAMES * SLOTS + 1, PLAN_WORDS), np.int64)
    examples = _Examples(plans, np.zeros(len(plans)), np.zeros(len(plans), np.int64))
    adam, work, won = Adam(weights, EPSILON), aligned_rows(1, WIDTH), np.zeros(ROUND_GAMES)
    rounds = -(-games // ROUND_GAMES)
    for done in range(rounds):
        stocks = random.permuted(np.tile(SLOT_RANK, (ROUND_GAMES, 1)), axis=1)
        noise = random.gumbel(0, BLUR, (*stocks.shape, 16))
        noise *= random.random((*stocks.shape, 1)) < EXPLORE
        timetables = np.array([timetable_of(stock)[:known] for stock in stocks])
        count = _self_play(network, starts, stocks, timetables, noise, examples, won)
        order = random.permutation(count)
        rate = PEAK_RATE * min((done + 1) / 10, 1 - done / rounds)
        for batch in np.array_split(order, max(1, count // BATCH)):
            transposed = weights[:BIAS].T.copy()
            _add_gradients(network, transposed, examples, timetables, batch, adam.gradient, work)
            adam.step(rate)
        rates = {count: float(won[reserves == count].mean()) for count in RESERVE_MIX[name]}
        yield Progress((done + 1) * ROUND_GAMES, rates, weights)


@kernel(inline=True)
def _set_timetable(network: Network, timetable: Words) -> None:
    for rank in range(len(timetable)):
        network.timetable[rank] = timetable[rank]


@kernel
def _choose(
    network: Network, plan: Words, rank: int, noise: Doubles, child: Words
) -> tuple[float, bool]:
    """Make `child` the best placement as blurred by `noise`.

    Gives the best unblurred chance, 0 if every placement loses, and whether that one was chosen.
    """
    best, blurred_best, chosen_odds, choice, tried = -np.inf, -np.inf, 0.0, -1, 0
    slots = RANK_SLOTS[rank] & plan[OPEN]
    while slots:
        slot = trailing_zeros(slots)
        slots &= slots - 1
        piles = useful_piles(plan, slot, False)
        while piles:
            pile = trailing_zeros(piles)
            piles &= piles - 1
            place(child, plan, slot, pile)
            odds = log_odds(network, child)
            best = max(best, odds)
            if odds + noise[tried] > blurred_best:
                blurred_best, chosen_odds, choice = odds + noise[tried], odds, slot * 4 + pile
            tried += 1
    if choice < 0:
        return 0.0, True
    place(child, plan, choice >> 2, choice & 3)
    return chance(best), chosen_odds == best


@kernel
def _self_play(
    network: Network,
    starts: Words,
    stocks: Words,
    timetables: Words,
    noise: Doubles,
    examples: _Examples,
    won: Doubles,
) -> int:
    """Play each stock, keeping every plan reached and its target. Gives the number kept."""
    plans, targets, games = examples
    count = 0
    for game in range(len(stocks)):
        _set_timetable(network, timetables[game])
        first, on_policy, outcome = count, 0, 0.0
        copy_plan(plans[count], starts[game])
        for turn in range(SLOTS):
            rank = stocks[game, turn]
            outcome, best = _choose(
                network, plans[count], rank, noise[game, turn], plans[count + 1]
            )
            targets[count], games[count] = outcome, game
            on_policy |= best << turn
            count += 1
            if outcome == 0:
                break
        won[game] = outcome >= chance(SURE)
        for index in range(count - 2, first - 1, -1):
            if (on_policy >> (index - first)) & 1:
                targets[index] += TRACE * (targets[index + 1] - targets[index])
    return count


@kernel(inline=True)
def _add_to_group(gradient: Floats, group: Words, addend: Lanes) -> None:
    for index in range(group[LENGTH]):
        add_to_row(gradient, group[index], addend)


@kernel
def _add_gradients(
    network: Network,
    transposed: Floats,
    examples: _Examples,
    timetables: Words,
    batch: Words,
    gradient: Floats,
    work: Floats,
) -> None:
    """Add the gradient of the cross-entropy of each plan in `batch` against its target."""
    weights, sums, scratch, _ = network
    plans, targets, games = examples
    for index in batch:
        _set_timetable(network, timetables[games[index]])
        error = spread(chance(log_odds(network, plans[index])) - targets[index])
        hidden = load(sums, HIDDEN) + load(weights, BIAS)
        add_to_row(gradient, OUTPUT, error * gate(hidden, hidden))
        by_hidden = gate(error * load(weights, OUTPUT), hidden)
        add_to_row(gradient, BIAS, by_hidden)
        for unit in range(WIDTH):
            add_to_row(gradient, unit, spread(sums[POOLED, unit]) * by_hidden)
        store(work, 0, by_hidden)
        by_pooled, by_table = mix_rows(work[0], transposed), spread(0.0)
        for group in range(TABLE_GROUP):
            by_sum = gate(by_pooled, load(sums, group))
            _add_to_group(gradient, scratch[group], by_sum)
            by_table += by_sum
        _add_to_group(gradient, scratch[TABLE_GROUP], by_table)
