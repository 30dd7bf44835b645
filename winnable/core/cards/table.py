"""Any card game on the page."""

import dataclasses
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from winnable.core.advice import plain
from winnable.core.cards import entries
from winnable.core.cards.game import CardGame
from winnable.core.cards.move_lists import check_count
from winnable.core.cards.offers import Offers
from winnable.core.cards.scene import Felt, Spot
from winnable.core.game import AnyDeal
from winnable.core.table import Names, Picture, Table, Viewer
from winnable.core.text import quoted
from winnable.rules.cards import UNKNOWN, Card
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.solitaire import STOCK, WASTE, CardMove, Move, card_move, positions

WON, STUCK = "You won", "No move is left"
_CARD_MEMBERS = ("card", "with")


class CardTable(Table):
    game: CardGame[Any, Any]
    is_dealt = True
    move_kinds: tuple[type[CardMove], ...] = (Move,)  # that its referee takes
    pastes = "A deal or a game in progress, as text or JSON. ?? is a card that you have not seen."

    def pasted(self, text: str) -> dict[str, Any]:
        return {"deal": text}

    def record(self, deal: AnyDeal) -> tuple[str, str]:
        if isinstance(deal, entries.EnteredDeal) and self._to_name(deal):
            raise InputError("name the cards that show before saving")
        rules, moves = self.game.rules_json(deal.rules), list(map(plain, deal.played))
        document = deal.rewound(0).to_json() | {"rules": rules, "moves": moves}
        return "json", json.dumps(document) + "\n"

    def replayed(self, deal: AnyDeal, written: Sequence[Any]) -> AnyDeal:
        check_count(len(written))
        moves = list(map(self._move, written))
        if not isinstance(deal, entries.EnteredDeal):
            return deal.after(moves)
        unnamed, position = bool(deal.unnamed), deal.start
        for number, move in enumerate(moves, 1):
            if unnamed:
                raise IllegalMoveError("the cards that show must be named first", number)
            before, position = position, self.game.play(position, move, deal.rules)
            unnamed = UNKNOWN in self.game.shown(before, move, position, deal.rules)
        return deal.after(moves)

    def picture(self, deal: AnyDeal, viewer: Viewer) -> Picture:
        game, rules, view = self.game, deal.rules, deal.view().position
        whole = game.layout(deal.position, rules)
        spots = zip(game.layout(view, rules).spots, whole.spots, strict=True)
        shown = [_as_shown(known, real, viewer.revealed) for known, real in spots]
        layout = whole if viewer.peeks else whole._replace(spots=shown)
        felt = Felt([layout])
        scene = felt.scene([layout], ())
        if isinstance(deal, entries.EnteredDeal) and (gaps := self._to_name(deal)):
            return Picture(scene, (), questions=entries.questions(gaps, whole))
        if deal.is_won:
            return Picture(scene, (), WON)
        offers = Offers(game, view, rules, felt, layout).all(self.shortcuts(view, rules))
        return Picture(scene, offers, "" if offers else STUCK, finish=self._finish(view, rules))

    def shortcuts(self, position: Any, rules: Any) -> Iterable[tuple[CardMove, Sequence[CardMove]]]:
        """Gestures that take several moves: what each looks like, and those moves."""
        return ()

    def as_dealt(self, position: Any, rules: Any) -> Any:
        """A new deal, with whatever follows from the cards that have been entered."""
        return position

    def _to_name(self, deal: entries.EnteredDeal) -> Sequence[Card]:
        if not deal.played:
            return deal.unnamed
        *_, before, after = positions(self.game.play, deal.start, deal.played, deal.rules)
        shown = self.game.shown(before, deal.played[-1], after, deal.rules)
        return [card for card in shown if card == UNKNOWN]

    def _finish(self, position: Any, rules: Any) -> list[CardMove]:
        """With every card known, a win by only sending cards home and turning the stock."""
        if UNKNOWN in position.cards():
            return []
        line, passed = list[CardMove](), set[tuple[Any, ...]]()
        while not position.is_won:
            legal = self.game.legal_moves(position, rules)
            homeward = (
                m for m in legal if self.game.play(position, m, rules).score > position.score
            )
            turns = (move for move in legal if move.target in (STOCK, WASTE))
            move = next(homeward, None) or next(turns, None)
            if move is None or (stage := (position.score, len(position.stock))) in passed:
                return []
            passed.add(stage)
            line.append(move)
            position = self.game.play(position, move, rules)
        return line

    def blank(self, rules: Any) -> AnyDeal:
        return entries.blank_deal(self.game, rules)

    def named(self, deal: AnyDeal, names: Names) -> AnyDeal:
        def settled(deal: AnyDeal) -> AnyDeal:
            start = self.as_dealt(deal.start, deal.rules)
            return dataclasses.replace(deal, start=start, position=start)

        if deal.name != entries.NAME:
            return entries.with_names(deal, names, self.unseen(deal))
        return settled(entries.with_names(deal, names, self.unseen(settled(deal))))

    def unseen(self, deal: AnyDeal) -> list[str]:
        if UNKNOWN not in deal.start.cards():
            return []
        return self.game.unseen_cards(deal.start, deal.seen_before or frozenset(), deal.rules)

    def corrected(self, deal: AnyDeal, written: Sequence[Any], swap: tuple[str, str]) -> list[Any]:
        other, position, rules = dict((swap, swap[::-1])), deal.start, deal.rules
        kept: list[Any] = []
        for old in map(self._move, written):
            legal = self.game.legal_moves(position, rules)
            cards = {key: plain(old).get(key) for key in _CARD_MEMBERS}
            new = self._move(plain(old) | {key: other.get(c, c) for key, c in cards.items()})
            # With two decks, the move may have been of the card's twin.
            if not (move := next((move for move in (new, old) if move in legal), None)):
                break
            before, position = position, self.game.play(position, move, rules)
            kept.append(plain(move))
            if UNKNOWN in self.game.shown(before, move, position, rules):
                break
        return kept

    def _move(self, written: Any) -> CardMove:
        """A move's own JSON, read without a look at the position so that a long game is quick."""
        if isinstance(written, Mapping):
            source, target, count = written.get("from"), written.get("to"), written.get("count", 1)
            card, partner = map(written.get, _CARD_MEMBERS)
            cards = isinstance(card, str | None) and isinstance(partner, str | None)
            if isinstance(source, str) and isinstance(target, str) and type(count) is int and cards:
                move = card_move(source, target, card, count, partner)
                if isinstance(move, self.move_kinds):
                    return move
        raise InputError(f"{quoted(written)} is not a move of this game")


def _as_shown(known: Spot, real: Spot, revealed: Collection[Card]) -> Spot:
    """A face-down card is withheld even if it was seen on an earlier pass."""
    showing = (UNKNOWN,) * known.hidden + known.cards[known.hidden :]
    pairs = zip(real.cards, showing, strict=True)
    return known._replace(cards=tuple(card if card in revealed else face for card, face in pairs))
