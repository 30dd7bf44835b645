"""What each of `ordering.Features` is worth. bench/klondike_ordering.py writes this file.

The columns are for unlimited passes at draw one, at larger draws, and for limited passes.
"""

WEIGHTS = {
    "dealt": (41, -23, 198),
    "home": (-27, 29, 13),
    "piles": (-3, 156, 45),
    "low_stock": (26, 2, -42),
    "movable_bases": (72, 100, 97),
    "movable_stock": (37, 31, 66),
    "reached": (96, -78, -34),
    "uncovered": (-6, 66, 89),
    "rivals": (-53, -138, -112),
    "bases_next": (19, 186, 101),
    "needed_down": (-26, 37, -71),
    "needed_reached": (15, 77, 136),
    "needed_stock": (6, -182, -94),
    "redeals": (0, 0, 1136),
    "last_pass": (0, 0, 321),
    "waste": (0, 0, -63),
    "last_waste": (0, 0, -71),
    "deep": (-134, -111, -155),
    "awkward": (-120, -128, -57),
    "choices": (-18, 152, 179),
    "early": (-46, -27, -24),
    "any_early": (-29, -11, -100),
    "unwanted": (-37, -186, -36),
    "wanted": (-70, -72, -25),
    "astray": (-706, -495, -138),
}
