"""The deals of a file, read once and set aside on disk, so that its size costs no memory."""

import hashlib
import json
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from winnable.core.files import opened
from winnable.rules.errors import InputError
from winnable.studies.plan import Side
from winnable.studies.shards import SHARD_SEEDS


class DealFile:
    """Its deals are numbered from 1. All are checked before any is played."""

    def __init__(self, source: Any, sides: Sequence[Side]) -> None:
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._starts: list[int] = []  # of each shard's positions in the spool
        self.count = 0
        try:
            self.digest = self._keep(_positions(source, sides), _readers(sides)[-1])
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._spool.close()

    def positions(self, base: int) -> list[Any]:
        """The positions of a shard, each at its offset."""
        self._spool.seek(self._starts[base // SHARD_SEEDS])
        positions: list[Any] = pickle.load(self._spool)
        return positions

    def _keep(self, positions: Iterable[Any], side: Side) -> str:
        """Gives a digest that is the same for the same deals, however their file was written."""
        game, rules, digest, shard = side.game, side.rules, hashlib.sha256(), [None]
        for position in positions:
            if len(shard) == SHARD_SEEDS:
                self._set_aside(shard)
            digest.update(json.dumps(game.position_json(position, rules), sort_keys=True).encode())
            shard.append(position)
            self.count += 1
        if not self.count:
            raise InputError("there are no deals to play")
        self._set_aside(shard)
        return digest.hexdigest()

    def _set_aside(self, shard: list[Any]) -> None:
        self._starts.append(self._spool.tell())
        pickle.dump(shard, self._spool)
        shard.clear()


def _positions(source: Any, sides: Sequence[Side]) -> Iterator[Any]:
    """Every rule set reads them, since a position may be possible under some rules only."""
    source, (*others, last) = opened(source), _readers(sides)
    for side in others:
        for _ in side.game.stream_deals(source, side.rules):
            pass
    return last.game.stream_deals(source, last.rules)


def _readers(sides: Sequence[Side]) -> list[Side]:
    """A side for each set of rules. House rules `adopt` their host's positions, if it is here."""
    distinct = {side.rules: side for side in sides}.values()
    return [side for side in distinct if side.game.listed] or list(distinct)
