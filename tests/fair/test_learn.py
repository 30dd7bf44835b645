"""The vector instructions, Adam and files of weights, against plain NumPy."""

import numpy as np
import pytest

from winnable.rules.errors import InputError
from winnable.solvers.core.kernel import kernel
from winnable.solvers.learn.adam import Adam
from winnable.solvers.learn.files import read_rows, write_rows
from winnable.solvers.learn.lanes import add_to_row, gate, loader, spreader, store, total

load, spread = loader(8), spreader(8)


def test_lanes_equal_numpy():
    @kernel
    def mix(floats, integers):
        store(integers, 0, load(integers, 0) * load(integers, 1) - load(integers, 2))
        add_to_row(floats, 0, gate(load(floats, 1) * spread(3), load(floats, 2)))
        return total(load(floats, 1) + load(floats, 2))

    integers = np.random.default_rng(1).integers(-9, 9, (3, 8), np.int16)
    floats, (a, b, c) = integers.astype(np.float32), integers.copy()
    assert mix(floats, integers) == (b + c).sum()
    assert (integers[0] == a * b - c).all()
    assert (floats[0] == a + np.where(c > 0, 3 * b, 0)).all()


def test_adam_finds_the_bottom_of_a_bowl():
    bottom = np.random.default_rng(2).normal(size=(3, 8))
    adam = Adam(np.zeros((3, 8), np.float32), 1e-6, debias=True)
    for _ in range(500):
        adam.gradient += adam.weights - bottom
        adam.step(0.05)
    assert adam.weights == pytest.approx(bottom, abs=1e-3)
    assert not adam.gradient.any()


@pytest.mark.parametrize("wanted", [(2, 3, 8), (1, 4, 8), (1, 3, 4)])
def test_another_networks_file_is_refused(tmp_path, wanted):
    write_rows(file := tmp_path / "net.npz", 1, np.ones((3, 8), np.float32))
    assert read_rows(file, 1, 3, 8) == pytest.approx(np.ones((3, 8)))
    with pytest.raises(InputError, match="not a weights file"):
        read_rows(file, *wanted)
