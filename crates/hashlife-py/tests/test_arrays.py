"""Arrays, and a simulation that keeps its state, against Life written in NumPy."""

import numpy as np
import pytest

import hashlife
from hashlife import Pattern, Simulation, evolve, populations


def life(cells, generations, mode="wrap"):
    for _ in range(generations):
        padded = np.pad(cells.astype(int), [(0, 0)] * (cells.ndim - 2) + [(1, 1)] * 2, mode)
        count = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (-2, -1)).sum((-2, -1))
        cells = (count == 3) | (count == 4) & (cells == 1)
    return cells


def noise(*shape):
    return np.random.default_rng(0).random(shape) < 0.4


@pytest.mark.parametrize(("edge", "mode"), [(None, "wrap"), ("torus", "wrap"), ("dead", "constant")])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32])
def test_arrays_keep_their_shape_and_type(edge, mode, dtype):
    cells = noise(5, 70, 30).astype(dtype).transpose(0, 2, 1)
    expected = np.stack([life(cells, t, mode) for t in (9, 0, 9, 2)])
    result = evolve(cells, [9, 0, 9, 2], edge=edge)
    assert result.dtype == dtype and np.array_equal(result, expected)
    assert np.array_equal(evolve(cells[3], np.int64(9), edge=edge, threads=1), expected[0, 3])
    assert np.array_equal(populations(cells, np.array([9, 0, 9, 2]), edge=edge), expected.sum((2, 3)))
    assert populations(cells[1], 2, edge=edge) == expected[3, 1].sum()


def test_bad_arrays_are_refused_by_name():
    for array, keywords, cause in [
        (noise(4), {}, "dimensions"),
        (noise(4, 4) * 2, {}, "state"),
        (noise(4, 4), {"edge": "wrap"}, "torus"),
        (noise(4, 4), {"rule": "B3/S23:T5,4"}, "4 rows"),
    ]:
        with pytest.raises(ValueError, match=cause):
            evolve(array, 1, **keywords)
    assert evolve(noise(0, 4, 4), [1, 2]).shape == (2, 0, 4, 4)


def test_a_simulation_steps_and_measures_in_any_order():
    cells = noise(50, 61)
    run = Simulation(cells)
    for generation in range(1, 60):
        cells = life(cells, 1)
        assert (run.step().population, run.generation) == (cells.sum(), generation)
        assert generation % 13 or np.array_equal(run.to_array(), cells)
    gun = Simulation(hashlife.load("gun")).step(2**40)
    assert (gun.population, gun.states, gun.bounds) == (183251938004, [183251938004], gun.pattern.bounds)


def test_an_array_fills_a_torus_and_a_shift_wraps_round_it():
    cells = noise(7, 10)
    torus = Pattern.from_array(cells, "B3/S23:T10,7")
    assert np.array_equal(torus.shift(3, -9).to_array(), np.roll(cells, (-9, 3), (0, 1)))
    assert torus[500].to_array().shape == (7, 10)


def test_random_boards_and_soups_have_any_size():
    board = hashlife.load("random:1500x40,percentage=25,seed=3")
    assert (board.population, board.bounds) == (15000, (0, 0, 1500, 40))
    assert hashlife.soup("k_1", size=1100).bounds[2:] == (1100, 1100)
