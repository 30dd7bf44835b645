"""The compiled path from a seed to a row, held equal to `rules` and to the single-deal path."""

import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import winnable
from bench.klondike_differential import RULES, make_case
from winnable.rules import klondike
from winnable.rules.cards import DECK
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.klondike import Position, Rules, named_rules
from winnable.rules.shuffle import MAX_SEED, shuffled
from winnable.rules.solitaire import line_length
from winnable.solvers.core.batch import AUDIT_EVERY
from winnable.solvers.core.budget import Budget, before_slice
from winnable.solvers.core.shuffle import shuffle
from winnable.solvers.klondike import batch
from winnable.solvers.klondike import referee as compiled
from winnable.solvers.klondike.batch import KlondikeBatch
from winnable.solvers.klondike.referee import NO_CARD, NOT_A_WIN, PILE_NAMES, REFEREE
from winnable.solvers.klondike.solve import decide, solve

STANDARD = named_rules("standard", 3)


def coded(move):
    card = DECK.index(move.card) if move.card else NO_CARD
    return PILE_NAMES.index(move.source), PILE_NAMES.index(move.target), card


def replayed(referee, moves):
    line = np.array(moves, np.uint8).reshape(-1, 3)
    return compiled.replay(referee, line, len(line))


def position_of(referee, first_pass):
    piles = zip(referee["cards"].tolist(), referee["sizes"].tolist(), strict=True)
    *tableau, _, waste, stock = (tuple(DECK[card] for card in pile[:size]) for pile, size in piles)
    face_down, foundations = (
        tuple(referee[name].tolist()) for name in ("face_down", "foundations")
    )
    number = first_pass + int(referee["pass_number"]) - 1
    return Position(tuple(tableau), stock[::-1], face_down, waste, foundations, number)


def test_the_shuffle_and_the_deal_are_those_of_the_rules():
    chance, deck, referee = random.Random(1), np.zeros(52, np.uint8), np.zeros(1, REFEREE)[0]
    for seed in (0, 1, 2**63, MAX_SEED, *(chance.getrandbits(64) for _ in range(200))):
        shuffle(np.uint64(seed), deck)
        assert tuple(DECK[card] for card in deck) == shuffled(seed)
        compiled.deal_out(referee, deck)
        assert position_of(referee, 1) == klondike.deal(seed)


def test_the_referees_agree_on_legal_and_illegal_moves():
    referee, kinds = np.zeros(1, REFEREE)[0], set()
    for number in range(len(RULES)):
        chance, (position, rules) = random.Random(number), make_case(number)
        compiled.lay_out(referee, position, rules)
        first_pass = position.pass_number
        for _ in range(200):
            # A move that looser rules allow, often with some of its three parts changed.
            loose = klondike.legal_moves(position, Rules(rules.draw, None, True))
            move = list(coded(chance.choice(loose))) if loose else [0, 0, 0]
            for part in range(3):
                if chance.random() < 0.2:
                    move[part] = chance.randrange(NO_CARD + 1 if part == 2 else len(PILE_NAMES))
            (named,) = compiled.as_moves([move])
            try:
                position, is_legal = klondike.play(position, named, rules), True
            except IllegalMoveError:
                is_legal = False
            assert compiled.play(referee, *move) == is_legal, (position, named)
            assert position_of(referee, first_pass) == position
            kinds.add((is_legal, *(max(pile, 6) for pile in move[:2])))
    assert len(kinds) == 16 + 7  # every kind of move has been refused, and each legal kind made


def test_the_referees_agree_on_every_move_of_a_position():
    referee = np.zeros(1, REFEREE)
    for number in range(0, 3 * len(RULES), 23):
        position, rules = make_case(number)
        compiled.lay_out(referee[0], position, rules)
        moves = itertools.product(range(len(PILE_NAMES) - 1), range(len(PILE_NAMES) - 1), range(53))
        allowed = {move for move in moves if compiled.play(referee.copy()[0], *move)}
        assert allowed == {coded(m) for m in klondike.legal_moves(position, rules) if m.card}


def test_a_line_that_is_cut_or_spoilt_is_no_win():
    start, referee = klondike.deal(3), np.zeros(1, REFEREE)[0]
    line = solve(start, STANDARD, Budget()).moves
    moves = [coded(move) for move in line]
    for changed, length in [
        (moves, line_length(line)),
        (moves[:-1], NOT_A_WIN),
        ([*moves, moves[-1]], NOT_A_WIN),
        ([moves[-1], *moves], NOT_A_WIN),
    ]:
        compiled.lay_out(referee, start, STANDARD)
        assert replayed(referee, changed) == length


def row_alone(seed, rules, budget):
    found = solve(klondike.deal(seed), rules, budget)
    length = line_length(found.moves) if found.verdict == "winnable" else None
    return found.verdict, found.nodes, length, None


@pytest.mark.parametrize("budget", [Budget(), Budget(max_nodes=400)])
@pytest.mark.parametrize("name", ["standard", "classic", "vegas"])
@pytest.mark.parametrize("draw", [1, 3])
def test_a_batch_gives_the_rows_of_single_deals(name, draw, budget):
    rules, seeds = named_rules(name, draw), [*range(40, 0, -1), 0, MAX_SEED]
    assert KlondikeBatch(rules, budget)(seeds) == [row_alone(s, rules, budget) for s in seeds]


@pytest.mark.parametrize("rules", [STANDARD, named_rules("classic", 1)])
def test_a_hard_deal_is_resumed_to_the_same_row(monkeypatch, rules):
    whole = KlondikeBatch(rules, Budget())(range(60))
    monkeypatch.setattr(batch, "SLICE", 300)
    assert KlondikeBatch(rules, Budget())(range(60)) == whole
    assert KlondikeBatch(rules, Budget(time_limit=1000))(range(60)) == whole
    assert {verdict for verdict, nodes, *_ in whole if nodes > 600} == {"winnable", "unwinnable"}


def test_batches_and_single_deals_can_take_turns():
    sets = [STANDARD, Rules(), named_rules("vegas", 3)]
    solvers = [KlondikeBatch(rules, Budget()) for rules in sets]
    for seed in range(3, 9):
        alone = [[row_alone(seed, rules, Budget())] for rules in sets]
        assert [solver([seed]) for solver in (*solvers, solvers[0])] == [*alone, alone[0]]


def test_threads_can_share_a_solver():
    solver = KlondikeBatch(named_rules("standard", 1), Budget())
    parts = [range(first, first + 200) for first in range(0, 800, 200)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solver, parts)) == list(map(solver, parts))


def test_a_fixed_share_of_wins_goes_through_the_rules(monkeypatch):
    audited, replay = [], klondike.replay
    batch.warm_up()
    monkeypatch.setattr(klondike, "replay", lambda *how: audited.append(how[0]) or replay(*how))
    solver = KlondikeBatch(STANDARD, Budget(max_nodes=1000))
    rows = solver(range(150)) + solver(range(150, 500))
    wins = [klondike.deal(seed) for seed, row in enumerate(rows) if row[0] == "winnable"]
    assert len(audited) >= 3
    assert audited == wins[::AUDIT_EVERY]


def test_a_line_that_either_referee_refuses_is_an_error(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            batch, "adopt_rules", lambda referee, _: compiled.adopt_rules(referee, Rules())
        )
        with pytest.raises(RuntimeError, match="refused"):
            KlondikeBatch(STANDARD, Budget())([3])
    monkeypatch.setattr(klondike, "deal", lambda seed: klondike.deal_rows(shuffled(seed + 1)))
    with pytest.raises(RuntimeError, match="illegal"):
        KlondikeBatch(STANDARD, Budget())([3])


def test_a_long_batch_can_be_stopped():
    slices = []

    def stop():
        slices.append(None)
        if len(slices) == 3:
            raise KeyboardInterrupt

    token = before_slice.set(stop)
    try:
        with pytest.raises(KeyboardInterrupt):
            KlondikeBatch(named_rules("classic", 3, passes=1), Budget())(range(100_000))
    finally:
        before_slice.reset(token)


def test_a_batch_keeps_to_a_time_limit_and_to_the_seeds():
    assert {row[0] for row in KlondikeBatch(STANDARD, Budget(time_limit=1e-9))([3, 4])} == {
        "unknown"
    }
    with pytest.raises(InputError, match="seed"):
        KlondikeBatch(STANDARD, Budget())([1, -1])


def test_a_bare_verdict_is_the_solvers():
    for number in range(len(RULES)):
        position, rules = make_case(number)
        bare, whole = decide(position, rules, Budget()), solve(position, rules, Budget())
        assert (bare.verdict, bare.nodes, bare.moves) == (whole.verdict, whole.nodes, ())


def test_verdict_only():
    won = winnable.solve("klondike", seed=42, draw=3, verdict_only=True)
    assert (won.verdict, won.moves, won.to_json()["verdict_only"]) == ("winnable", (), True)
    assert won.text().splitlines()[-1].startswith("Winnable (")
    lost = winnable.solve("klondike", seed=42, verdict_only=True)
    assert lost.text().splitlines()[-1].startswith("Unwinnable")
    with pytest.raises(InputError, match=r"verdict_only.*shortest"):
        winnable.solve("klondike", seed=42, verdict_only=True, shortest=True)
