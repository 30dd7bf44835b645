"""What a game says when it is asked for a hint."""

from typing import Any, NamedTuple


class Choice(NamedTuple):
    """Moves to play before asking again. `estimate` is from 0 to 1, and `payout` in dollars."""

    moves: tuple[Any, ...]
    estimate: float
    payout: float | None = None

    @property
    def figure(self) -> str:
        return percent(self.estimate) if self.payout is None else dollars(self.payout)

    def to_json(self) -> dict[str, Any]:
        moves = [plain(move) for move in self.moves]
        money = {} if self.payout is None else {"payout": round(self.payout, 2)}
        return {"moves": moves, "estimate": round(self.estimate, 4)} | money


class Advice(NamedTuple):
    """The choices, best first, and what their figures mean."""

    choices: tuple[Choice, ...]
    estimate_means: str
    note: str = ""


def plain(move: Any) -> Any:
    """A move as JSON: its own form if it has one, and otherwise its text."""
    return move.to_json() if hasattr(move, "to_json") else str(move)


def percent(share: float) -> str:
    """Only a certainty is rounded to 0% or 100%."""
    return f"{min(max(share, 0.001), 0.999):.1%}" if 0 < share < 1 else f"{share:.0%}"


def dollars(payout: float) -> str:
    return f"{'-' if payout < 0 else '+'}${abs(payout):.2f}"
