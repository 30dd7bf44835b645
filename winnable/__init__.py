"""Solver and game-analysis toolkit for Klondike, other patience games and checkers.

Names are imported on first use, so that a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from winnable.core.version import VERSION

__version__ = VERSION

# Each public name and its module. The block below repeats them for type checkers.
_HOMES = {
    "Verification": "winnable.api.deals",
    "deal": "winnable.api.deals",
    "playout": "winnable.api.deals",
    "review": "winnable.api.deals",
    "solve": "winnable.api.deals",
    "verify": "winnable.api.deals",
    "Comparison": "winnable.api.findings",
    "Interrupted": "winnable.api.findings",
    "Study": "winnable.api.findings",
    "Hint": "winnable.api.hints",
    "hint": "winnable.api.hints",
    "pack": "winnable.api.packs",
    "compare": "winnable.api.studies",
    "load": "winnable.api.studies",
    "report": "winnable.api.studies",
    "study": "winnable.api.studies",
    "FairReview": "winnable.core.cards.fair_review",
    "Deal": "winnable.core.game",
    "Result": "winnable.core.game",
    "View": "winnable.core.game",
    "Option": "winnable.core.options",
    "StrategyError": "winnable.core.play",
    "Solitaire": "winnable.core.solitaire.game",
    "SolitaireResult": "winnable.core.solitaire.result",
    "Review": "winnable.core.solitaire.review",
    "PdnFile": "winnable.games.checkers.formats.pdn",
    "read_pdn": "winnable.games.checkers.formats.pdn",
    "PdnGame": "winnable.games.checkers.formats.records",
    "write_pdn": "winnable.games.checkers.formats.records",
    "Match": "winnable.games.checkers.matches",
    "match": "winnable.games.checkers.matches",
    "CheckersEngine": "winnable.games.checkers.players",
    "CheckersResult": "winnable.games.checkers.results",
    "CheckersReview": "winnable.games.checkers.review",
    "Endgames": "winnable.games.checkers.tools",
    "endgames": "winnable.games.checkers.tools",
    "fit": "winnable.games.checkers.tools",
    "perft": "winnable.games.checkers.tools",
    "register": "winnable.games.registry",
    "IllegalMoveError": "winnable.rules.errors",
    "InputError": "winnable.rules.errors",
    "PackedDeal": "winnable.studies.packs",
    "Pair": "winnable.studies.results",
    "replay_page": "winnable.views.replay.page",
}
__all__ = sorted(_HOMES)

if TYPE_CHECKING:
    from winnable.api.deals import Verification as Verification
    from winnable.api.deals import deal as deal
    from winnable.api.deals import playout as playout
    from winnable.api.deals import review as review
    from winnable.api.deals import solve as solve
    from winnable.api.deals import verify as verify
    from winnable.api.findings import Comparison as Comparison
    from winnable.api.findings import Interrupted as Interrupted
    from winnable.api.findings import Study as Study
    from winnable.api.hints import Hint as Hint
    from winnable.api.hints import hint as hint
    from winnable.api.packs import pack as pack
    from winnable.api.studies import compare as compare
    from winnable.api.studies import load as load
    from winnable.api.studies import report as report
    from winnable.api.studies import study as study
    from winnable.core.cards.fair_review import FairReview as FairReview
    from winnable.core.game import Deal as Deal
    from winnable.core.game import Result as Result
    from winnable.core.game import View as View
    from winnable.core.options import Option as Option
    from winnable.core.play import StrategyError as StrategyError
    from winnable.core.solitaire.game import Solitaire as Solitaire
    from winnable.core.solitaire.result import SolitaireResult as SolitaireResult
    from winnable.core.solitaire.review import Review as Review
    from winnable.games.checkers.formats.pdn import PdnFile as PdnFile
    from winnable.games.checkers.formats.pdn import read_pdn as read_pdn
    from winnable.games.checkers.formats.records import PdnGame as PdnGame
    from winnable.games.checkers.formats.records import write_pdn as write_pdn
    from winnable.games.checkers.matches import Match as Match
    from winnable.games.checkers.matches import match as match
    from winnable.games.checkers.players import CheckersEngine as CheckersEngine
    from winnable.games.checkers.results import CheckersResult as CheckersResult
    from winnable.games.checkers.review import CheckersReview as CheckersReview
    from winnable.games.checkers.tools import Endgames as Endgames
    from winnable.games.checkers.tools import endgames as endgames
    from winnable.games.checkers.tools import fit as fit
    from winnable.games.checkers.tools import perft as perft
    from winnable.games.registry import register as register
    from winnable.rules.errors import IllegalMoveError as IllegalMoveError
    from winnable.rules.errors import InputError as InputError
    from winnable.studies.packs import PackedDeal as PackedDeal
    from winnable.studies.results import Pair as Pair
    from winnable.views.replay.page import replay_page as replay_page


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'winnable' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
