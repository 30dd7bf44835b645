"""Where the search spends less. Scores are in hundredths of a man.

Each rule and margin was chosen by self-play: see docs/checkers-engine.md.
"""

import math

import numpy as np

from winnable.solvers.checkers.workspace import MAX_DEPTH, NO_ESTIMATE
from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount
from winnable.solvers.core.kernel import kernel

# A leaf after a quiet step is not evaluated if the step had to gain more than this.
STEP_GAIN = 12
# A threatened leaf gets a ply to answer, unless it is this far below alpha anyway.
THREAT_MARGIN = 10
# Near the leaves, a quiet position this far above beta for each ply left is not searched.
FUTILITY_DEPTH, FUTILITY_MARGIN = 6, 25
# From this depth, a position well above beta is first probed at about half the depth, against a
# beta that is higher by a margin. Any other that has no move from the table loses a ply.
PROBE_DEPTH, PROBE_LEAD, PROBE_PERCENT, PROBE_MARGIN = 4, 20, 48, 6

# What is taken off a quiet move after the first, in hundredths of a ply.
_PLY, _LATEST = 100, 15
_BY_DEPTH_AND_PLACE = np.array(
    [
        [
            85 + int(45 * math.log(max(depth, 1)) * math.log(tried + 1))
            for tried in range(_LATEST + 1)
        ]
        for depth in range(MAX_DEPTH + 1)
    ],
    np.int16,
)
_A_POINT_BELOW_ALPHA, _BY_SCORE = 2, (-100, 200)  # and the limits of that term
_FOR_A_SACRIFICE = 70
_HISTORY_A_HUNDREDTH = 273


@kernel(inline=True)
def is_futile_step(parent: Record, frame: Record) -> bool:
    """Whether the move to a quiet leaf can hardly have raised the parent's score to its alpha."""
    return bool(
        parent.estimate + STEP_GAIN <= -frame.beta
        and not parent.threatened
        and popcount(frame.kings) == popcount(parent.kings)
    )


@kernel(inline=True)
def stands(frame: Record) -> bool:
    """Whether a quiet position's estimate will do for its score."""
    if frame.depth < 0:
        return True
    if frame.threatened:
        return bool(frame.depth == 0 and frame.estimate + THREAT_MARGIN <= frame.alpha)
    futile = frame.estimate - FUTILITY_MARGIN * frame.depth >= frame.beta
    return bool(frame.depth == 0 or (futile and frame.depth <= FUTILITY_DEPTH))


@kernel(inline=True)
def reduction(frame: Record, child: Record, history: int) -> int:
    """The plies to take off a late quiet move."""
    hundredths = _BY_DEPTH_AND_PLACE[frame.depth, min(frame.tried, _LATEST)]
    hundredths += _FOR_A_SACRIFICE * (child.movers != 0) - history // _HISTORY_A_HUNDREDTH
    if frame.estimate != NO_ESTIMATE:
        least, most = _BY_SCORE
        hundredths += max(least, min(most, _A_POINT_BELOW_ALPHA * (frame.alpha - frame.estimate)))
    return int(max(0, hundredths // _PLY - (frame.beta > frame.alpha + 1)))
