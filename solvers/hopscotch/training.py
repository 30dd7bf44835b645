"""Teach the network by self-play, with temporal-difference targets and Adam.

Games are shuffled by NumPy's generator, not dealt from seeds, so no seed's deal is trained on.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from winnable.solvers.core.bits import trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.features import LENGTH, TABLE_GROUP
from winnable.solvers.hopscotch.network import (
    BIAS,
    HIDDEN,
    OUTPUT,
    POOLED,
    ROWS,
    SURE,
    Network,
    Odds,
    chance,
    log_odds,
    new_network,
)
from winnable.solvers.hopscotch.plans import (
    OPEN,
    PLAN_WORDS,
    RANK_SLOTS,
    SLOT_RANK,
    SLOTS,
    Words,
    copy_plan,
    empty_plan,
    place,
    useful_piles,
)
from winnable.solvers.hopscotch.timing import timetable_of
from winnable.solvers.hopscotch.vectors import WIDTH, Floats, add_to_rows, aligned_rows, mix_rows

ROUND_GAMES = 512  # games played between spells of learning
RESERVE_MIX = {"player": (4, 4, 4, 3, 3, 3, 2, 2), "solver": (4, 3, 3, 2, 2, 2, 2, 2)}
BATCH = 512
TRACE = 0.5  # the lambda of TD(lambda)
EXPLORE = 0.1  # the share of turns on which the estimates are blurred
BLUR = 1.0  # by noise of this size, in log-odds
PEAK_RATE = 0.002
MOMENTUM, SPREAD_MEMORY = np.float32(0.9), np.float32(0.998)

_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-8)


class Progress(NamedTuple):
    games: int
    win_rates: dict[int, float]  # in the last round, exploration included, by number of reserves
    weights: Floats


class _Record(NamedTuple):
    """The plans met in a round, the chance that each should be given, and its game's number."""

    plans: Words
    targets: Odds
    games: Words


def train(name: str, games: int, seed: int = 0) -> Iterator[Progress]:
    """Teach the player's or the solver's network from scratch, reporting after each round."""
    random = np.random.default_rng(seed)
    weights, gradient, mean, spread = (aligned_rows(ROWS[name]) for _ in range(4))
    weights[:] = random.normal(0, 0.01, weights.shape)
    weights[: OUTPUT + 1] = random.normal(0, WIDTH**-0.5, (OUTPUT + 1, WIDTH))
    known = len(RANK_SLOTS) if name == "solver" else 0  # the words of a timetable
    network = new_network(weights, np.zeros(known, np.int64))
    reserves = np.resize(RESERVE_MIX[name], ROUND_GAMES)
    starts = np.array([empty_plan((0, 0, 0, 0), count) for count in reserves])
    plans = np.zeros((ROUND_GAMES * SLOTS + 1, PLAN_WORDS), np.int64)
    record = _Record(plans, np.zeros(len(plans)), np.zeros(len(plans), np.int64))
    work, won = aligned_rows(3), np.zeros(ROUND_GAMES)
    rounds = -(-games // ROUND_GAMES)
    for done in range(rounds):
        stocks = random.permuted(np.tile(SLOT_RANK, (ROUND_GAMES, 1)), axis=1)
        noise = random.gumbel(0, BLUR, (*stocks.shape, 16))
        noise *= random.random((*stocks.shape, 1)) < EXPLORE
        timetables = np.array([timetable_of(stock)[:known] for stock in stocks])
        count = _self_play(network, starts, stocks, timetables, noise, record, won)
        order = random.permutation(count)
        rate = np.float32(PEAK_RATE * min((done + 1) / 10, 1 - done / rounds))
        for batch in np.array_split(order, max(1, count // BATCH)):
            transposed = weights[:BIAS].T.copy()
            _add_gradients(network, transposed, record, timetables, batch, gradient, work)
            _adam_step(weights.ravel(), gradient.ravel(), mean.ravel(), spread.ravel(), rate)
        rates = {count: float(won[reserves == count].mean()) for count in RESERVE_MIX[name]}
        yield Progress((done + 1) * ROUND_GAMES, rates, weights)


@kernel(inline=True)
def _set_timetable(network: Network, timetable: Words) -> None:
    for rank in range(len(timetable)):
        network.timetable[rank] = timetable[rank]


@kernel
def _choose(
    network: Network, plan: Words, rank: int, noise: Odds, child: Words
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
    noise: Odds,
    record: _Record,
    won: Odds,
) -> int:
    """Play each stock, keeping every plan reached and its target. Gives the number kept."""
    plans, targets, games = record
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
            if on_policy >> index - first & 1:
                targets[index] += TRACE * (targets[index + 1] - targets[index])
    return count


@kernel
def _add_gradients(
    network: Network,
    transposed: Floats,
    record: _Record,
    timetables: Words,
    batch: Words,
    gradient: Floats,
    work: Floats,
) -> None:
    """Add the gradient of the cross-entropy of each plan in `batch` against its target."""
    weights, sums, scratch, _ = network
    plans, targets, games = record
    by_hidden, by_pooled, by_sum = work[0], work[1], work[2]
    for index in batch:
        _set_timetable(network, timetables[games[index]])
        error = np.float32(chance(log_odds(network, plans[index])) - targets[index])
        for unit in range(WIDTH):
            hidden = max(sums[HIDDEN, unit] + weights[BIAS, unit], _ZERO)
            gradient[OUTPUT, unit] += error * hidden
            by_hidden[unit] = error * weights[OUTPUT, unit] if hidden > 0 else _ZERO
        for unit in range(WIDTH):
            gradient[BIAS, unit] += by_hidden[unit]
        for source in range(WIDTH):
            pooled, row = sums[POOLED, source], gradient[source]
            for unit in range(WIDTH):
                row[unit] += pooled * by_hidden[unit]
        mix_rows(by_pooled, transposed, by_hidden, WIDTH)
        for group in range(TABLE_GROUP):
            for unit in range(WIDTH):
                active = sums[group, unit] + sums[TABLE_GROUP, unit] > 0
                by_sum[unit] = by_pooled[unit] * np.float32(active)
            add_to_rows(gradient, scratch[group], scratch[group, LENGTH], by_sum)
            add_to_rows(gradient, scratch[TABLE_GROUP], scratch[TABLE_GROUP, LENGTH], by_sum)


@kernel
def _adam_step(
    weights: Floats, gradient: Floats, mean: Floats, spread: Floats, rate: np.float32
) -> None:
    """Move the weights and clear the gradient. _TINY keeps the averages from going subnormal."""
    for index in range(len(weights)):
        slope = gradient[index]
        gradient[index] = _ZERO
        mean[index] += (_ONE - MOMENTUM) * (slope + _TINY * _TINY - mean[index])
        spread[index] += (_ONE - SPREAD_MEMORY) * (slope * slope + _TINY - spread[index])
        weights[index] -= rate * mean[index] / (np.sqrt(spread[index]) + np.float32(1e-3))
