import time

import pytest

from winnable.core.options import Option, whole
from winnable.core.players import PLAYED, PLAYED_OR_DRAWN, PROVED, Outcome, Played, Player
from winnable.games.klondike.game import Klondike
from winnable.rules.cards import RANK


@pytest.fixture
def played(monkeypatch):
    """Add three instant players to Klondike. Returns the stocks that they have been dealt.

    Each goes by the rank of the stock's first card. `prover` needs that many hundred nodes.
    """
    stocks = []

    def player(name, verdicts, judge, *options):
        def prepare(rules, budget, **settings):
            def play(start):
                position = start.position
                stocks.append(position.stock)
                return judge(RANK[position.stock[0]], rules, budget, **settings)

            return play

        return Player(name, f"the {name}", prepare, options, verdicts)

    def prove(rank, rules, budget):
        if 100 * rank > budget.max_nodes:
            return Outcome("unknown", budget.max_nodes)
        won = rank > rules.draw + (not rules.worry_back)
        return Outcome("winnable" if won else "unwinnable", 100 * rank, 90 + rank if won else None)

    def gamble(rank, rules, budget, luck=0):
        return Outcome("won" if rank + luck > 10 else "lost", 0, 50, 4 * rank, 20 * rank - 52)

    def duel(rank, rules, budget):
        return Outcome(("won", "lost", "drawn")[rank % 3], 7, 60 + rank)

    toys = (
        player("prover", PROVED, prove),
        player("gambler", PLAYED, gamble, Option("luck", "", whole)),
        player("duellist", PLAYED_OR_DRAWN, duel),
    )
    scored = Klondike.outcome

    def outcome(game, played, rules):  # the toys make up their own rows
        return scored(game, played, rules) if isinstance(played, Played) else played

    monkeypatch.setattr(Klondike, "players", Klondike().players + toys)
    monkeypatch.setattr(Klondike, "outcome", outcome)
    return stocks


@pytest.fixture
def until():
    """Wait for a condition while a process runs."""

    def wait(condition, process):
        deadline = time.monotonic() + 180  # long enough to compile
        while not condition():
            assert process.poll() is None, process.communicate()
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait
