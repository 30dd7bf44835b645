"""One referee for every patience game that is described by data. Each game is a file in games/."""

from winnable.rules.patience.checks import check_position
from winnable.rules.patience.data import from_data, to_data
from winnable.rules.patience.deals import deal, deal_number, numbered_deal, numberings
from winnable.rules.patience.files import GAMES, named_rules, parse_rules, with_rules
from winnable.rules.patience.position import Position, make_position
from winnable.rules.patience.referee import is_looser, legal_moves, play, replay
from winnable.rules.patience.rules import Rules

__all__ = [
    "GAMES",
    "Position",
    "Rules",
    "check_position",
    "deal",
    "deal_number",
    "from_data",
    "is_looser",
    "legal_moves",
    "make_position",
    "named_rules",
    "numbered_deal",
    "numberings",
    "parse_rules",
    "play",
    "replay",
    "to_data",
    "with_rules",
]
