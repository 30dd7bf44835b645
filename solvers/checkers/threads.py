"""Search one position on several threads.

Helpers search the same iteration as the main thread, and share its transposition table. Each puts
off a move that another has claimed, as in ABDADA (Weill). Only the main thread's result is used.
"""

from concurrent.futures import ThreadPoolExecutor

from winnable.solvers.checkers.root import deepen
from winnable.solvers.checkers.workspace import Workspace, helper_workspace

_SHARED_DEPTH = 8  # shallower iterations end before a thread could wake
_SETTINGS = ("lines", "wanted", "exact", "horizon", "age", "depth", "root_moves", "trail")


class Team:
    """A workspace and its helpers. No helper runs except within `deepen`."""

    def __init__(self, space: Workspace, jobs: int) -> None:
        self._space = space
        space.state["threaded"] = jobs > 1
        self._helpers = [helper_workspace(space) for _ in range(jobs - 1)]
        self._pool = ThreadPoolExecutor(jobs - 1) if jobs > 1 else None

    def deepen(self, nodes: int) -> tuple[bool, int]:
        """Go on for at most `nodes` in all. Returns whether the iteration ended, and the nodes."""
        state = self._space.state[0]
        if self._pool and state["ply"] == 0:
            self._start_iteration()
        working = [
            helper
            for helper in self._helpers
            if helper.state[0]["depth"] == state["depth"] >= _SHARED_DEPTH
        ][: nodes - 1]
        states = [state, *(helper.state[0] for helper in working)]
        before = sum(int(each["nodes"]) for each in states)
        for each in states:
            each["pause_at"] = each["nodes"] + nodes // len(states)
        futures = [self._pool.submit(deepen, helper) for helper in working] if self._pool else []
        try:
            finished = deepen(self._space)
        finally:
            for each in states[1:]:
                each["pause_at"] = 0
            for future in futures:
                future.result()
        return finished, sum(int(each["nodes"]) for each in states) - before

    def _start_iteration(self) -> None:
        space, moves = self._space, self._space.state[0]["root_moves"]
        space.claims.fill(0)
        for helper in self._helpers:
            for name in _SETTINGS:
                helper.state[name] = space.state[name]
            helper.state["ply"], helper.state["root_index"] = 0, 0
            helper.frames[0], helper.root[:moves] = space.frames[0], space.root[:moves]
