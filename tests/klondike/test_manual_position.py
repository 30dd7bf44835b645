"""What docs/pruning.md says of its worked position and its count of rules."""

import numpy as np

from bench.klondike_differential import RULES
from winnable.rules.klondike import Position, Rules
from winnable.solvers.core.budget import Budget
from winnable.solvers.klondike.cardsets import BIT, CARD
from winnable.solvers.klondike.relaxation import Relaxed, relax
from winnable.solvers.klondike.relaxed_moves import OPTIONS, list_options
from winnable.solvers.klondike.solve import solve
from winnable.solvers.klondike.state import DEAL, describe

WORKED = Position(
    (("KC", "QH", "JC"), ("KS",), (), (), ("QS", "TH", "TD", "JH", "JD"), (), ()),
    ("TS", "JS", "QC", "KD", "QD", "KH"),
    face_down=(0, 0, 0, 0, 4, 0, 0),
    foundations=(10, 9, 9, 9),
)


def names(cards):
    return {card for card in CARD if (cards >> BIT[card]) & 1}


def test_the_worked_position_is_lost_as_the_page_says():
    assert solve(WORKED, Rules(3, None, True), Budget()).verdict == "unwinnable"
    deal, options = np.zeros(1, DEAL)[0], np.zeros(1, OPTIONS)[0]
    describe(deal, WORKED, Rules(3, None, True))
    list_options(deal, options, relax(deal, deal["key"], 0, 0))
    assert options["count"] == 1
    after = Relaxed(*options["words"][0, :4].tolist())
    assert (names(after.held), names(after.pinned)) == ({"QC", "KD"}, {"QC", "KC"})
    list_options(deal, options, after)
    assert options["count"] == 0


def test_the_count_of_rule_combinations(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "pruning.md").read_text(encoding="utf-8")
    assert f"one of {len(set(RULES))} combinations" in page
