from winnable.core.game import Deal
from winnable.core.play import play_out
from winnable.core.players import Start
from winnable.games.registry import find_game
from winnable.rules.klondike import replay
from winnable.solvers.klondike.fair.players import FairPolicy, Finished

KLONDIKE = find_game("klondike")


def observe(start, moves, rules):
    """The masked position after these moves."""
    return Deal(KLONDIKE, rules, start, start).after(moves).view().position


def play_fair(start, rules, planner):
    before, policy = planner.nodes, FairPolicy(rules, planner)
    moves = tuple(play_out(KLONDIKE, rules, Start(start), lambda view: policy(view.position)).moves)
    return Finished(moves, replay(start, moves, rules), planner.nodes - before)
