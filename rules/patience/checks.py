"""Refusing a position that does not belong to its rules."""

from collections import Counter

from winnable.rules.cards import ACE, KING, RANK, UNKNOWN, Pile
from winnable.rules.errors import InputError, check_range
from winnable.rules.patience.building import settled
from winnable.rules.patience.position import GAP, Position, is_covered
from winnable.rules.patience.rules import Rules


def check_position(position: Position, rules: Rules) -> None:
    """Refuse a position with the wrong piles or cards. Unknown cards may lie where they can hide.

    It need not be one that play can reach: a pile may hold its cards in any order.
    """
    if (position.goal, position.full_score) != (rules.goal, rules.full_score):
        raise InputError(f"the position belongs to another game than {rules.title}")
    if rules.overlaps:
        _check_rows(position, rules)
    else:
        _check_piles(position, rules)
    _check_other_piles(position, rules)
    _check_cards(position, rules)
    if rules.builds and settled(position, rules) != position:
        space = not all(position.tableau) and rules.refill != "none"
        raise InputError(
            f"a space is left that the {rules.refill} fills at once"
            if space
            else "a whole suit is left on the tableau, but lifts off at once"
        )


def _check_piles(position: Position, rules: Rules) -> None:
    if len(position.tableau) != rules.piles:
        raise InputError(f"the tableau needs {rules.piles} piles, not {len(position.tableau)}")
    if len(position.face_down) != rules.piles:
        raise InputError(f"each of the {rules.piles} piles needs a face-down count")
    for index, (pile, hidden) in enumerate(zip(position.tableau, position.face_down, strict=True)):
        name = f"pile {index + 1}"
        check_range(f"the face-down count of {name}", hidden, 0, rules.hidden[index])
        if hidden and hidden >= len(pile):
            raise InputError(f"{name} is short: {len(pile)} cards, with {hidden} face down")
        if UNKNOWN in pile[hidden:]:
            raise InputError(f"{name} has an unknown card face up")
        if GAP in pile:
            raise InputError(f"{name} has a gap, which only overlapping rows can have")
        if not rules.builds and len(pile) > rules.sizes[index]:
            raise InputError(f"{name} has {len(pile)} cards, but is dealt {rules.sizes[index]}")


def _check_rows(position: Position, rules: Rules) -> None:
    if tuple(map(len, position.tableau)) != rules.sizes:
        sizes = ", ".join(map(str, rules.sizes))
        raise InputError(f"the tableau needs rows of {sizes}, with {GAP} for a card that has gone")
    if any(position.face_down):
        raise InputError("overlapping rows take no face-down counts")
    for row, cards in enumerate(position.tableau):
        for place, card in enumerate(cards):
            covered = is_covered(position, rules, row, place)
            if card == GAP and covered:
                raise InputError(f"card {place + 1} of row {row + 1} has gone, but is covered")
            if card == UNKNOWN and not (covered and rules.layout == "peaks"):
                raise InputError(f"row {row + 1} has an unknown card face up")


def _check_other_piles(position: Position, rules: Rules) -> None:
    talon = len(position.stock) + len(position.waste)
    reserved = sum(map(len, position.reserve))
    for what, held, most in (
        ("the stock and waste" if position.waste else "the stock", talon, rules.dealt_stock),
        ("the waste", len(position.waste), talon if rules.stock == "waste" else 0),
        ("the cells", len(position.cells), rules.cells),
        ("the reserve", reserved, rules.reserve),
    ):
        if held > most:
            raise InputError(f"{what} can hold {most} cards in this game, not {held}")
    if rules.stacked_reserve and len(position.reserve) > 1:
        raise InputError(f"the reserve is one pile in this game, not {len(position.reserve)}")
    if not rules.stacked_reserve and any(len(pile) > 1 for pile in position.reserve):
        raise InputError("the reserve is loose cards in this game: give each as a pile of one")
    if (position.hole is None) == (rules.goal == "hole"):
        raise InputError("this game has no hole" if position.hole else "the hole needs a card")
    if position.foundations and rules.goal not in ("foundations", "suits"):
        raise InputError("this game lists no foundations")

    shown: Pile = (*position.cells, *position.foundations, *position.waste[-1:])
    shown += tuple(card for pile in position.reserve for card in pile[-1:])
    for card in shown if position.hole is None else (*shown, position.hole):
        if card not in RANK:
            raise InputError(f"{card} lies face up, where a known card is needed")
    if any(GAP in pile for pile in (position.stock, position.waste, *position.reserve)):
        raise InputError("only overlapping rows can have a gap")
    if rules.goal == "suits" and any(RANK[top] != KING for top in position.foundations):
        raise InputError("only whole suits go home in this game: give each by its king")
    check_range("the base", position.base, ACE, KING)
    if position.base != ACE and (rules.goal, rules.start) != ("foundations", "card"):
        raise InputError("this game has no base other than the ace")
    if rules.start == "card" and rules.builds and not (position.foundations or rules.worry_back):
        raise InputError("this game starts with a card on a foundation, but none is given")
    check_range("the pass", position.pass_number, 1, rules.passes)


def _check_cards(position: Position, rules: Rules) -> None:
    counts, pack = Counter(position.cards()), Counter(rules.pack)
    total, unknown = counts.total(), counts.pop(UNKNOWN, 0)
    # Cards that have been paired off or buried in the hole are not listed.
    gone = 0 if rules.builds else position.score
    if not rules.builds:
        gone += rules.dealt_stock - len(position.stock) - len(position.waste)
    faults = []
    if total + gone != len(rules.pack):
        faults.append(f"{total} cards instead of {len(rules.pack) - gone}")
    if repeated := [card for card in counts - pack if card in pack]:
        faults.append("repeated: " + " ".join(repeated))
    if foreign := [str(card) for card in counts if card not in pack]:
        faults.append("out of place: " + " ".join(foreign))
    if (missing := pack - counts) and not unknown and not gone:
        faults.append("missing: " + " ".join(missing.elements()))
    if faults:
        raise InputError("the cards do not make this game's pack: " + "; ".join(faults))
