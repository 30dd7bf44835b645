"""The engine's proofs, limits and evaluation."""

import random
from collections import Counter

import numpy as np
import pytest

import winnable
from winnable.games.checkers.formats.fen import read_fen
from winnable.games.checkers.formats.pdn import read_moves
from winnable.rules import checkers
from winnable.rules.checkers import VARIANTS
from winnable.solvers.checkers import weights
from winnable.solvers.checkers.analysis import analyse
from winnable.solvers.checkers.board import encode, variant_flags
from winnable.solvers.checkers.endgames import store
from winnable.solvers.checkers.engine import Engine, table_bytes
from winnable.solvers.checkers.features import survey
from winnable.solvers.checkers.network import FIRST_OUTPUT, MAX_EVALUATION, SUMS, evaluate
from winnable.solvers.core.budget import Budget, Meter

ENGLISH = VARIANTS["english"]


def endings(variant, pieces, count):
    """Positions that random games reach as they come down to this many pieces."""
    rng = random.Random(variant.name)
    while count:
        position = checkers.start(variant)
        while position.pieces > pieces and (moves := checkers.legal_moves(position, variant)):
            position = checkers.after(position, rng.choice(moves))
        if position.pieces == pieces and checkers.legal_moves(position, variant):
            count -= 1
            yield position


def truth(tables, position):
    plies = tables.plies(position)
    return "draw" if plies is None else "win" if plies % 2 else "loss", plies


@pytest.mark.parametrize("name", ["english", "casual"])
@pytest.mark.parametrize("pieces", [0, 3])
def test_whatever_the_pruned_search_proves_is_true(name, pieces):
    variant, seen = VARIANTS[name], Counter()
    whole = store.load(variant)
    tables = store.load(variant, pieces) if pieces else store.NO_TABLES
    engine = Engine(variant, tables, weights.load(variant), 1 << 18)
    for index, position in enumerate(endings(variant, 4, 150)):
        found = analyse(engine, [position], Budget((30, 1000, 30_000)[index % 3]), lines=3)
        claims = [(found.best, position, 0)]
        claims += [(line, checkers.after(position, line.moves[0]), 1) for line in found.others]
        for line, place, played in claims:
            if line.verdict == "unknown":
                assert abs(line.score) <= MAX_EVALUATION
                continue
            verdict, plies = truth(whole, place)
            flipped = {"win": "loss", "loss": "win"}.get(verdict, verdict)
            assert line.verdict == (flipped if played else verdict), position
            if plies is not None:
                assert plies + played == line.plies if line.exact else plies + played <= line.plies
        if found.best.verdict in ("win", "draw"):
            reply, _ = truth(whole, checkers.after(position, found.best.moves[0]))
            assert reply == {"win": "loss", "draw": "draw"}[found.best.verdict]
        seen[found.best.verdict] += 1
    assert min(seen["win"], seen["loss"]) >= 2
    assert seen["draw"] or (name, pieces) != ("casual", 3)


def test_a_shot_is_proved_with_its_exact_distance():
    result = winnable.solve("checkers", variant="english", fen="W:W19,27,31:B5,12,17", depth=10)
    assert (result.verdict, result.best_move, result.plies) == ("win", "19-16", 7)


def test_a_level_score_is_not_a_proved_draw():
    result = winnable.solve("checkers", variant="english", fen="B:WK30,K31,K32:BK1,K2,K3", depth=8)
    assert (result.verdict, result.plies) == ("unknown", None)


def test_a_lost_side_steers_into_a_repetition():
    first = read_fen("B:WK29,K30,K31,K32:BK1", ENGLISH)
    game = checkers.positions(first, read_moves("1-5 32-28 5-1 28-32", first, ENGLISH), ENGLISH)
    engine = Engine(ENGLISH, store.NO_TABLES, weights.load(ENGLISH), 1 << 16)
    assert analyse(engine, game[-1:], Budget(), depth=4).best.score < -100
    best = analyse(engine, game, Budget(), depth=4).best
    assert (best.moves[0].path, best.score, best.verdict) == ((0, 4), 0, "unknown")


@pytest.mark.parametrize("nodes", [1, 10, 5000, 300_000])
def test_the_node_limit_is_kept_and_a_move_still_given(nodes):
    result = winnable.solve("checkers", max_nodes=nodes)
    assert result.nodes == nodes
    assert result.verdict == "unknown"
    assert result.line[0] in checkers.legal_moves(result.deal.position, result.deal.rules)


def test_depth_and_time_limits():
    assert winnable.solve("checkers", depth=7).depth == 7
    assert winnable.solve("checkers", time_limit=0.05).seconds >= 0.05


@pytest.mark.parametrize("memory", [1 << 20, 20 << 20, 1 << 30])
def test_tables_fit_in_the_memory_limit(memory):
    budget = Budget(memory=memory)
    assert 2 * table_bytes(budget) + store.largest(ENGLISH, memory).values.nbytes <= memory


def test_pausing_does_not_change_the_search():
    class Halting(Meter):
        def next_slice(self, most):
            return super().next_slice(7)

    found = []
    for meter in (Meter(Budget()), Halting(Budget())):
        engine = Engine(ENGLISH, store.NO_TABLES, weights.load(ENGLISH), 1 << 18)
        assert [*engine.iterations([checkers.start(ENGLISH)], meter, 9, 2)][-1] == 9
        found.append((meter.nodes, engine.root_moves()))
    assert found[0] == found[1]


def test_threads_keep_the_limits_and_prove_only_what_is_true():
    whole, proved = store.load(ENGLISH), 0
    engine = Engine(ENGLISH, store.load(ENGLISH, 2), weights.load(ENGLISH), 1 << 16, jobs=3)
    for position in endings(ENGLISH, 4, 40):
        found = analyse(engine, [position], Budget(50_000))
        assert found.nodes <= 50_000
        assert found.best.verdict in ("unknown", truth(whole, position)[0])
        proved += found.best.verdict != "unknown"
    assert proved >= 5
    assert winnable.solve("checkers", jobs=2, depth=12).depth == 12
    assert winnable.solve("checkers", jobs=2, max_nodes=300_001).nodes == 300_001
    with pytest.raises(winnable.InputError, match="jobs"):
        winnable.solve("checkers", jobs=0)


def test_weights_of_the_first_format_give_the_scores_that_they_did(tmp_path):
    rng, path = np.random.default_rng(1), tmp_path / "old.npz"
    shapes = {"inputs": (128, 128), "biases": (128,), "outputs": (7, 128)}
    old = {name: rng.integers(-99, 99, shape, np.int16) for name, shape in shapes.items()}
    np.savez(path, format=1, **old)
    network, sums = weights.load(ENGLISH, path), np.zeros(1, SUMS)[0]
    for pieces in (20, 13, 8, 5):
        for position in endings(ENGLISH, pieces, 5):
            words = encode(position)
            bits = np.unpackbits(np.array(words).view(np.uint8), bitorder="little").astype(int)
            units = (old["biases"] + bits @ old["inputs"]).clip(0, 255) ** 2 >> 8
            material = bits.reshape(4, 32).sum(axis=1) @ [100, -100, 130, -130]
            expected = material + (units @ old["outputs"][pieces // 4] >> 12)
            assert evaluate(network, sums, *words, 0, *survey(*words, 0)[::2]) == expected


@pytest.mark.parametrize("name", ["english", "italian", "casual", "russian"])
def test_threats_and_safe_steps_are_the_referees(name):
    variant, rules = VARIANTS[name], variant_flags(VARIANTS[name])

    def can_capture(position):
        return any(move.captured for move in checkers.legal_moves(position, variant))

    for position in (*endings(variant, 16, 40), *endings(variant, 7, 40)):
        _, safe, threatened = survey(*encode(position), rules)
        assert threatened == can_capture(position._replace(turn=checkers.OPPONENT[position.turn]))
        for move in () if can_capture(position) else checkers.legal_moves(position, variant):
            square = move.path[-1] ^ (31 * (position.turn == "white"))
            short = abs(move.path[0] // 4 - move.path[-1] // 4) == 1
            if short and name != "italian" and not can_capture(checkers.after(position, move)):
                assert (safe >> square) & 1


@pytest.mark.parametrize("name", VARIANTS)
def test_the_fitted_evaluation_beats_counting_material(name):
    played = winnable.match(b="weights=material", variant=name, games=20, max_nodes=1000, tables=3)
    assert played.score > 0.7


def test_fitting_is_repeatable_and_its_file_is_used(tmp_path):
    paths = [winnable.fit(tmp_path / name, "english", games=20, max_nodes=100) for name in "ab"]
    first, second = (weights.load(ENGLISH, path) for path in paths)
    assert np.array_equal(first, second)
    assert first[FIRST_OUTPUT:].any()
    own, usual = (winnable.solve("checkers", depth=8, weights=w) for w in (paths[0], None))
    assert own.nodes != usual.nodes
    paths[0].write_bytes(paths[0].read_bytes()[:999])
    with pytest.raises(winnable.InputError, match="not a weights file"):
        winnable.solve("checkers", weights=paths[0])
