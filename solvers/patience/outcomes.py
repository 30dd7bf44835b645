"""Why a kernel's search stopped."""

PAUSED, WON, LOST, FULL = range(4)
