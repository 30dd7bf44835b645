"""From a won search to a short line of physical moves.

A *step* is a card and its target, or a row or a turn of the stock. It says nothing of piles, so it
keeps its meaning when other steps are taken out of a line.
"""

from winnable.solvers.core.arrays import Record, Words
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.patience.building.board import (
    apply,
    foundation_tops,
    is_won,
    raise_safe_cards,
    settle,
    survey,
)
from winnable.solvers.patience.building.search import load_start
from winnable.solvers.patience.building.state import (
    FOUNDATIONS,
    HOME,
    IN_CELL,
    IN_RESERVE,
    IN_TALON,
    LONGEST_RUNS,
    MOVE_BITS,
    NO_CARD,
    NO_RUNS,
    RAISES,
    REDEALS,
    REDEALS_FIRST,
    ROW,
    SPACE,
    STEP,
    TURN,
    TURNED,
    TURNED_SHIFT,
    card_of,
    is_among,
    is_face_up,
    move_of,
    rests_on,
    target_of,
    under,
)
from winnable.solvers.patience.building.table import PARENT_SHIFT, holds, link_of, load, store

ILLEGAL = DROPPED = TOO_LONG = -1
MOST_STEPS_A_MOVE = 256
# An edit is given up when so many later steps have failed, or have been tried.
MOST_FAILURES, MOST_TRIED = 4, 64
# The columns of a physical move. A pile is SPACE + its index. TURNS draws and redeals come first.
SOURCE, TARGET, CARD, COUNT, TURNS, COLUMNS = range(6)


@kernel(inline=True)
def _add_carried(board: Record, move: int, steps: Words, count: int) -> int:
    """Spell out a run that is carried through cells and spaces, a card at a time."""
    head = card_of(move)
    card, cells = wide(board.top[board.pile[head]]), board.free_cells
    pile, taken = 0, NO_CARD if board.alike else target_of(move)
    while card != head:
        parking = IN_CELL
        if not cells:
            while board.foot[pile] != NO_CARD or SPACE + pile == taken:
                pile += 1
            parking, pile = SPACE if board.alike else SPACE + pile, pile + 1
        steps[count], count, cells = move_of(card, parking), count + 1, max(cells - 1, 0)
        card = under(board, card)
    steps[count], count = move & STEP, count + 1
    while board.over[card] != NO_CARD:
        steps[count], count = move_of(wide(board.over[card]), card), count + 1
        card = wide(board.over[card])
    return count


@kernel
def trace(game: Record, board: Record, nodes: Words, last: int, steps: Words) -> int:
    """Write the steps that lead to a node, and return their number, or TOO_LONG."""
    first = len(steps)  # the moves wait at the end of `steps`
    while last:
        if first <= MOST_STEPS_A_MOVE:
            return TOO_LONG
        link, first = link_of(game, nodes, last), first - 1
        steps[first], last = link & ((1 << MOVE_BITS) - 1), link >> PARENT_SHIFT
    load_start(game, board)
    count = wide(0)
    for index in range(first, len(steps) + 1):
        if count + MOST_STEPS_A_MOVE > index:
            return TOO_LONG
        settle(game, board)
        raise_safe_cards(game, board)
        for raised in range(board.raised_count):
            steps[count], count = move_of(wide(board.raised[raised]), HOME), count + 1
        if index < len(steps):
            move = steps[index]
            card = card_of(move)
            if game.runs == NO_RUNS and card != NO_CARD and board.over[card] != NO_CARD:
                count = _add_carried(board, move, steps, count)
            else:
                steps[count], count = move & STEP, count + 1
            if move & RAISES:
                steps[count], count = move_of(under(board, card), HOME), count + 1
            apply(game, board, move)
    return count


@kernel(inline=True)
def _turns_to(game: Record, board: Record, card: int) -> tuple[int, int]:
    """The draws and redeals that turn up `card`, or ILLEGAL; and their part of the move.

    For NO_CARD it is one draw or redeal.
    """
    turned, turns, flags = wide(board.state[game.cards + TURNED]), 0, 0
    while not (turns if card == NO_CARD else turned and board.talon[turned - 1] == card):
        if turned < board.talon_size:
            turned = min(turned + game.draw, board.talon_size)
        elif turned and not flags and (game.unlimited or board.state[game.cards + REDEALS]):
            turned, flags = 0, REDEALS_FIRST
        else:
            return ILLEGAL, 0
        turns += 1
    return turns, flags | ((turned - (card != NO_CARD)) << TURNED_SHIFT)


@kernel(inline=True)
def _lifted(game: Record, board: Record, card: int, to_pile: bool) -> int:
    """How many cards move with `card`, counting itself, or 0 if it cannot be moved."""
    place, face = under(board, card), game.face[card]
    if place == HOME:
        on_top = is_among(game, card, foundation_tops(game, board))
        return int(game.worry_back and to_pile and on_top)
    if place >= IN_CELL:
        return int(place != IN_RESERVE or not game.stacked or board.over[place] == card)
    part = game.runs == LONGEST_RUNS and rests_on(game, board, card, game.carriers[face])
    if not is_face_up(board, card) or (part and to_pile):
        return 0
    count = 1
    while board.over[card] != NO_CARD:
        card, count = wide(board.over[card]), count + 1
        if not (to_pile and rests_on(game, board, card, game.carriers[game.face[card]])):
            return 0
    return count


@kernel
def follow(game: Record, board: Record, step: int, physical: Words) -> bool:
    """Take a step on a settled board if the rules allow it, and describe it in `physical`."""
    card, target = card_of(step), target_of(step)
    source, named_target, count, turns, flags = IN_TALON, target, 1, 0, 0
    if step == ROW:
        if not (game.rows and board.talon_size and (game.deal_on_spaces or not board.spaces)):
            return False
    elif step != TURN:
        source, count = under(board, card), _lifted(game, board, card, target < IN_CELL)
        if source < IN_CELL:
            source = SPACE + board.pile[card]
        if target == HOME:
            fits = game.goal == FOUNDATIONS and is_among(game, card, board.ready)
        elif target == IN_CELL:
            fits = board.free_cells > 0
        elif target < SPACE:
            named_target = SPACE + board.pile[target]
            fits = under(board, target) < IN_CELL and board.over[target] == NO_CARD
            fits = fits and is_among(game, target, game.parents[game.face[card]])
        else:
            pile = 0 if board.alike else target - SPACE
            while board.alike and pile < game.piles - 1 and board.foot[pile] != NO_CARD:
                pile += 1
            named_target = SPACE + pile
            target = named_target if board.named or not board.alike else SPACE
            fits = board.foot[pile] == NO_CARD and is_among(game, card, game.fills)
        if not (count and fits) or source == named_target:
            return False
    if source == IN_TALON and step != ROW:
        turns, flags = _turns_to(game, board, card)
        if game.rows or turns == ILLEGAL:
            return False
    physical[SOURCE], physical[TARGET], physical[CARD] = source, named_target, card
    physical[COUNT], physical[TURNS] = count, turns
    apply(game, board, move_of(card, target) | flags)
    settle(game, board)
    return True


@kernel
def spell(game: Record, board: Record, steps: Words, physical: Words) -> bool:
    """Play the steps on real piles, writing COLUMNS numbers for each. Return whether they win.

    This is the compiled referee: it takes nothing from the lists of moves that found the win.
    """
    load_start(game, board)
    board.named, index = True, 0
    settle(game, board)
    while index < len(steps) and follow(game, board, steps[index], physical[COLUMNS * index :]):
        index += 1
    board.named = False
    return index == len(steps) and is_won(game, board)


@kernel
def _edit(
    game: Record, board: Record, steps: Words, states: Words, first: int, step: int, keep: bool
) -> bool:
    """Whether the line is shorter with `step` in place of step `first`, less those that then fail.

    Node k of `states` is the state before step k. With `keep`, the edit is made.
    """
    scratch = states[len(states) - COLUMNS :]
    load(game, board, states, first)
    survey(game, board)
    failures = tried = 0
    for index in range(first, len(steps)):
        if keep:
            store(game, board, states, index)
        if index > first:
            step = steps[index]
        if steps[index] != DROPPED:
            taken = step != DROPPED and follow(game, board, step, scratch)
            if keep:
                steps[index] = step if taken else DROPPED
            failures, tried = failures + (not taken), tried + 1
            if failures > MOST_FAILURES or tried > MOST_TRIED:
                return False
        if holds(game, board, states, index + 1):
            return failures > 0
    return failures > 0 and is_won(game, board)


@kernel
def shorten(game: Record, board: Record, steps: Words, states: Words) -> int:
    """Drop steps that a win does not need, in one sweep. Return how many steps are left.

    Each step is tried left out, and then with its card sent straight to where it next goes.
    `states` has room for a node for each step, and three more.
    """
    load_start(game, board)
    settle(game, board)
    for index in range(len(steps)):
        store(game, board, states, index)
        follow(game, board, steps[index], states[len(states) - COLUMNS :])
    store(game, board, states, len(steps))

    count = 0
    for first in range(len(steps)):
        card, later = card_of(steps[first]), first + 1
        while later < len(steps) and card_of(steps[later]) != card:
            later += 1
        direct = steps[later] if later < len(steps) and card != NO_CARD else DROPPED
        for step in (wide(DROPPED), direct):
            if step != steps[first] != DROPPED:
                for keep in range(2):
                    if not _edit(game, board, steps, states, first, step, keep == 1):
                        break
    for step in steps:
        if step != DROPPED:
            steps[count], count = step, count + 1
    return count
