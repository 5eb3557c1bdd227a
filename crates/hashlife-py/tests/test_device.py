"""The `device` keyword. These need a Vulkan device, which may be one in software."""

import multiprocessing

import numpy as np
import pytest
from test_arrays import life, noise

import hashlife
from hashlife import Simulation, evolve, populations


@pytest.mark.parametrize(("edge", "mode"), [("torus", "wrap"), ("dead", "constant")])
def test_arrays_on_the_device_are_those_of_numpy(edge, mode):
    cells = noise(5, 30, 131)
    expected = np.array([life(cells, t, mode) for t in (19, 0, 3)])
    assert (evolve(cells, [19, 0, 3], edge=edge, device="gpu") == expected).all()
    assert (populations(cells, [19, 0, 3], edge=edge, device="gpu") == expected.sum((2, 3))).all()


def test_patterns_and_simulations_take_a_device(gun):
    assert gun.advance(2**40, device="gpu").population == 183_251_938_004
    cells = noise(40, 50)
    assert Simulation(cells, device="gpu").step(21).population == life(cells, 21).sum()


def test_a_search_has_the_report_of_the_processor():
    gpu, cpu = (hashlife.search("card", 100, size=6, device=device) for device in ("gpu", "cpu"))
    assert (list(gpu), gpu.longest) == (list(cpu), cpu.longest)


def test_an_unknown_device_is_refused(gun):
    with pytest.raises(ValueError, match="auto"):
        gun.advance(1, device="cuda")


def _in_a_fork(device):
    return evolve(noise(8, 8), 2, device=device)


def test_a_fork_keeps_off_its_parents_driver():
    expected = _in_a_fork("gpu")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (pool.apply(_in_a_fork, ["auto"]) == expected).all()
        with pytest.raises(ValueError, match="spawn"):
            pool.apply(_in_a_fork, ["gpu"])
