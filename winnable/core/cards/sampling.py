"""Hints for a game with no trained player: solve random layouts of the unseen cards."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from winnable.core.advice import Advice, Choice
from winnable.core.cards.unseen import filled
from winnable.core.game import AnyView
from winnable.core.options import Option, count
from winnable.rules.cards import UNKNOWN, Card
from winnable.rules.errors import check_range
from winnable.solvers.core.budget import Budget, Solution

Moves: TypeAlias = tuple[Any, ...]
Search: TypeAlias = Callable[[Any, Budget], Solution]

SAMPLES = 20
CANDIDATES = 4
NODES, MAX_NODES = 50_000, 10**8
EFFORT = Option(
    "effort", f"Nodes searched in each sample.  [default: {NODES // 1000}k]", count, "N"
)

SAMPLED_MEANS = (
    f"Each figure is the share of {SAMPLES} random layouts of the unseen cards in which the solver "
    "found a win after these moves. The solver then knows every card, so a player's chance is "
    "lower; a search that runs out of nodes counts as a loss."
)
EXACT_MEANS = "Every card is known, so 100% is a line that has been replayed to a win."
LOST = "No line of play wins from here."
OUT_OF_NODES = "No win was found, nor ruled out; raise --effort."
NO_SAMPLE_WON = "No sample was won. These are the quickest ways to turn up a card."


def advise_by_sampling(
    view: AnyView, hidden: Sequence[Card], search: Search, effort: int
) -> Advice:
    """Each sample's win proposes its moves up to the first card that they turn up."""
    effort = check_range("--effort", effort, 1, MAX_NODES)
    if not _blanks(view.position):
        found = search(view.position, Budget(max_nodes=effort * SAMPLES * CANDIDATES))
        note = {"unwinnable": LOST, "unknown": OUT_OF_NODES}.get(found.verdict, "")
        return Advice(() if note else (Choice(found.moves, 1.0),), EXACT_MEANS, note)

    budget = Budget(max_nodes=effort)
    samples = _samples(view, hidden)
    solutions = [search(sample, budget) for sample in samples]
    proposals = [_until_news(view, found.moves) for found in solutions]
    if not (votes := Counter(filter(None, proposals))):
        choices = tuple(Choice(moves, 0.0) for moves in _quickest_news(view))
        return Advice(choices, SAMPLED_MEANS, NO_SAMPLE_WON if choices else "No sample was won.")

    def wins(moves: Moves, sample: Any, found: Solution, proposal: Moves) -> bool:
        if proposal == moves or found.verdict == "unwinnable":
            return proposal == moves
        return search(_played(view, sample, moves), budget).verdict == "winnable"

    trials = list(zip(samples, solutions, proposals, strict=True))
    choices = tuple(
        Choice(moves, sum(wins(moves, *trial) for trial in trials) / SAMPLES)
        for moves in sorted(votes, key=lambda moves: (-votes[moves], len(moves)))[:CANDIDATES]
    )
    return Advice(tuple(sorted(choices, key=lambda choice: -choice.estimate)), SAMPLED_MEANS)


def appraise_by_sampling(
    view: AnyView, hidden: Sequence[Card], search: Search, effort: int, line: Sequence[Any]
) -> float:
    """The share of the same samples that are won after any line."""
    ends = (_played(view, sample, line) for sample in _samples(view, hidden))
    return sum(search(end, Budget(effort)).verdict == "winnable" for end in ends) / SAMPLES


def _samples(view: AnyView, hidden: Sequence[Card]) -> list[Any]:
    generator = random.Random(hashlib.sha256(json.dumps(view.to_json()).encode()).digest())
    blanks = _blanks(view.position)
    return [filled(view.position, generator.sample(hidden, blanks)) for _ in range(SAMPLES)]


def _played(view: AnyView, sample: Any, line: Sequence[Any]) -> Any:
    for move in line:
        sample = view.game.play(sample, move, view.rules)
    return sample


def _blanks(position: Any) -> int:
    return sum(card == UNKNOWN for card in position.cards())


def _after(view: AnyView, move: Any) -> tuple[AnyView, bool]:
    """The view after a move, and whether that move shows a card that is not known."""
    game: Any = view.game
    position = game.play(view.position, move, view.rules)
    news = UNKNOWN in game.shown(view.position, move, position, view.rules)
    return type(view)(game, view.rules, position, view.seen), news


def _until_news(view: AnyView, line: Sequence[Any]) -> Moves:
    for length, move in enumerate(line, 1):
        view, news = _after(view, move)
        if news:
            return tuple(line[:length])
    return tuple(line)


def _quickest_news(view: AnyView, most_positions: int = 2000) -> list[Moves]:
    """Short lines that turn up a card, those that leave the stock alone first."""
    found: list[Moves] = []
    waiting: list[tuple[AnyView, Moves]] = [(view, ())]
    reached = {view.position}
    for before, line in waiting:
        for move in before.legal_moves():
            after, news = _after(before, move)
            if news and (move.card or not line):
                found.append((*line, move))
            elif not news and after.position not in reached and len(reached) < most_positions:
                reached.add(after.position)
                waiting.append((after, (*line, move)))
        if len(found) >= CANDIDATES:
            break
    return sorted(found, key=lambda line: line[-1].card is None)[:CANDIDATES]
