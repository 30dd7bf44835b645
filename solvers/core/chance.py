"""Random numbers inside kernels, the same on every machine."""

from winnable.solvers.core.arrays import Words
from winnable.solvers.core.kernel import kernel


@kernel(inline=True)
def random_below(generator: Words, limit: int) -> int:
    """A number from 0 to `limit - 1`. The generator is one int64, stepped as in Knuth's MMIX."""
    generator[0] = generator[0] * 6364136223846793005 + 1442695040888963407
    number: int = (((generator[0] >> 33) & 0x7FFF_FFFF) * limit) >> 31
    return number
