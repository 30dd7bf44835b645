"""What each of `ordering.Features` is worth. bench/klondike_ordering.py writes this file.

The unit is 1/256 in the log odds that a state, and not another at its level, is on the winning
line. The columns are for unlimited passes at draw one, at larger draws, and for limited passes.
"""

WEIGHTS = {
    "dealt": (41, -8, 206),
    "home": (-27, 36, -22),
    "piles": (-3, 104, 52),
    "low_stock": (26, 94, 37),
    "movable_bases": (72, 57, 142),
    "movable_stock": (37, 31, 70),
    "reached": (96, 13, -27),
    "uncovered": (-6, 24, 75),
    "rivals": (-53, -39, -89),
    "bases_next": (19, 76, 120),
    "needed_down": (-26, 12, -98),
    "needed_reached": (15, 74, 71),
    "needed_stock": (6, -101, -126),
    "redeals": (0, 0, 615),
    "last_pass": (0, 0, 276),
    "waste": (0, 0, -37),
    "last_waste": (0, 0, -59),
    "deep": (-134, -79, -95),
    "awkward": (-120, -98, -74),
    "choices": (-18, 104, 154),
    "early": (-46, -30, 20),
    "any_early": (-29, -55, -112),
    "unwanted": (-37, -117, -42),
    "wanted": (-70, -43, 9),
    "astray": (-706, -352, -41),
}
