"""Who can play a study of Klondike."""

import functools

from winnable.core.game import AnyGame
from winnable.core.options import Option, count
from winnable.core.play import play_out
from winnable.core.players import Outcome, PlayDeal, Played, Player, PlaySeeds, Start
from winnable.core.solitaire.game import BEST_SCORE, solved, solver_player
from winnable.rules.errors import check_range
from winnable.rules.klondike import Rules, deal
from winnable.solvers.core.budget import Budget

GAME_EFFORT = 10_000
MAX_EFFORT = 10**8


def effort_option(default: int) -> Option:
    return Option(
        "effort", f"Nodes searched for one decision.  [default: {default // 1000}k]", count, "N"
    )


@functools.cache
def players_of(game: AnyGame) -> tuple[Player, ...]:
    return (
        solver_player(_prepare_solver, _prepare_seeds, (BEST_SCORE,)),
        Player("greedy", "greedy player", _prepare_greedy),
        Player(
            "fair",
            "fair player",
            functools.partial(_prepare_fair, game),
            (effort_option(GAME_EFFORT),),
        ),
    )


def _prepare_solver(rules: Rules, budget: Budget, best_score: bool = False) -> PlayDeal:
    from winnable.solvers.klondike.score.solve import solve_best_score
    from winnable.solvers.klondike.shortest import search
    from winnable.solvers.klondike.solve import solve, warm_up

    warm_up()
    if best_score:
        search.warm_up()
        return lambda start: solved(solve_best_score(start.position, rules, budget))
    return lambda start: solved(solve(start.position, rules, budget))


def _prepare_seeds(rules: Rules, budget: Budget, best_score: bool = False) -> PlaySeeds | None:
    if best_score:
        return None
    from winnable.solvers.klondike.batch import KlondikeBatch, warm_up

    warm_up()
    batch = KlondikeBatch(rules, budget)
    return lambda seeds: [Outcome(*row) for row in batch(seeds)]


def _prepare_greedy(rules: Rules, budget: Budget) -> PlayDeal:
    """For speed, a compiled dealer shows it the cards; the referee then takes the whole line."""
    from winnable.solvers.klondike.fair.players import play_greedy

    def play(start: Start) -> Played:
        moves, end, nodes = play_greedy(start.position, rules, start.seen)
        return Played("won" if end.is_won else "lost", moves, nodes, end.score)

    play(Start(deal(0)))
    return play


def _prepare_fair(
    game: AnyGame, rules: Rules, budget: Budget, effort: int = GAME_EFFORT
) -> PlayDeal:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    from winnable.solvers.klondike.fair.planner import Planner
    from winnable.solvers.klondike.fair.players import FairPolicy
    from winnable.solvers.klondike.fair.weights import network_for, shipped

    def play(planner: Planner, start: Start) -> Played:
        before, policy = planner.nodes, FairPolicy(rules, planner)
        played = play_out(game, rules, start, lambda view: policy(view.position))
        return played._replace(nodes=planner.nodes - before)

    network = shipped(network_for(rules))
    play(Planner(network, effort=100), Start(deal(0)))  # compiles
    return functools.partial(play, Planner(network, effort))
