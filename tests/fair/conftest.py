import functools

import pytest

from tests.fair.observing import play_fair
from winnable.rules.klondike import named_rules
from winnable.solvers.klondike.fair.planner import Planner
from winnable.solvers.klondike.fair.players import play_greedy
from winnable.solvers.klondike.fair.weights import network_for, shipped

RULES = {
    "classic 1": named_rules("classic", 1),
    "classic 3": named_rules("classic", 3),
    "classic 3 fanned": named_rules("classic", 3, fan=True),
    "standard 1": named_rules("standard", 1),
    "standard 3": named_rules("standard", 3),
    "standard 3 squared": named_rules("standard", 3, fan=False, worry_back=False),
    "standard 7": named_rules("standard", 7),
    "vegas 1": named_rules("vegas", 1),
    "vegas 3": named_rules("vegas", 3),
    "aisleriot 1": named_rules("aisleriot", 1),
    "two passes of 2": named_rules("standard", 2, passes=2),
    "300 passes": named_rules("standard", 3, passes=300),
}


@pytest.fixture(params=RULES.values(), ids=RULES.keys())
def rules(request):
    return request.param


@pytest.fixture(scope="session")
def fair():
    """fair(effort) is a function from a start and rules to the game played."""

    @functools.cache
    def planner(name, effort):
        return Planner(shipped(name), effort)

    return lambda effort: (
        lambda start, rules: play_fair(start, rules, planner(network_for(rules), effort))
    )


@pytest.fixture(params=["greedy", "fair"])
def player(request, fair):
    return play_greedy if request.param == "greedy" else fair(100)
