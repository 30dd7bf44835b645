"""Who can play a study of Hopscotch."""

import functools
from collections.abc import Callable, Sequence

from winnable.core.game import AnyGame, AnyView
from winnable.core.options import Option, count
from winnable.core.play import play_out
from winnable.core.players import Outcome, PlayDeal, Played, Player, PlaySeeds, Start
from winnable.core.solitaire.game import BEST_SCORE, solved, solver_player
from winnable.rules.errors import check_range
from winnable.rules.hopscotch import Rules, deal
from winnable.rules.solitaire import DRAW, Move
from winnable.solvers.core.budget import Budget
from winnable.solvers.hopscotch.greedy import greedy_moves
from winnable.solvers.hopscotch.view import View, view_of

GAME_EFFORT = 32
MAX_EFFORT = 1024


def effort_option(default: int) -> Option:
    return Option("effort", f"Readings of the reserves kept.  [default: {default}]", count, "N")


@functools.cache
def players_of(game: AnyGame) -> tuple[Player, ...]:
    return (
        solver_player(_prepare_solver, _prepare_batch, (BEST_SCORE,)),
        Player("greedy", "greedy player", functools.partial(_prepare_greedy, game)),
        Player(
            "fair",
            "fair player",
            functools.partial(_prepare_fair, game),
            (effort_option(GAME_EFFORT),),
        ),
    )


def play_by(
    game: AnyGame, rules: Rules, start: Start, choose: Callable[[View], Sequence[Move]]
) -> Played:
    """A whole game. Whenever `choose` has no move, the next card is drawn."""

    def policy(view: AnyView) -> Sequence[Move]:
        position = view.position
        return choose(view_of(position, rules)) or (DRAW,)[: len(position.stock)]

    return play_out(game, rules, start, policy)


def _prepare_solver(rules: Rules, budget: Budget, best_score: bool = False) -> PlayDeal:
    from winnable.solvers.hopscotch.solve import solve, warm_up

    warm_up()
    return lambda start: solved(solve(start.position, rules, budget, best_score))


def _prepare_batch(rules: Rules, budget: Budget, best_score: bool = False) -> PlaySeeds:
    from winnable.solvers.hopscotch.batch import HopscotchBatch

    batch = HopscotchBatch(rules, budget, best_score)
    return lambda seeds: [Outcome(*row) for row in batch(seeds)]


def _prepare_greedy(game: AnyGame, rules: Rules, budget: Budget) -> PlayDeal:
    return lambda start: play_by(game, rules, start, greedy_moves)


def _prepare_fair(
    game: AnyGame, rules: Rules, budget: Budget, effort: int = GAME_EFFORT
) -> PlayDeal:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    from winnable.solvers.hopscotch.fair import FairPlayer

    def play(start: Start) -> Played:
        player = FairPlayer(effort, budget)
        return play_by(game, rules, start, player)._replace(nodes=player.nodes)

    play_by(game, Rules(), Start(deal(0)), FairPlayer(2))  # compiles
    return play
