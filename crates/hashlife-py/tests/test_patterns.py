"""Patterns as values, held to Python's own sets and to published figures."""

import copy
import doctest
from collections import Counter

import numpy as np
import pytest

import hashlife
from hashlife import Pattern, Rect, Universe

FAR = 10**30


def step(cells):
    counts = Counter((x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy)
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in cells)}


def test_the_main_job_is_as_the_package_says():
    assert doctest.testmod(hashlife) == (0, 2)


def test_advancing_equals_a_plain_stepper(soup):
    cells = soup(1)
    pattern = Pattern.from_cells(cells)
    for _ in range(20):
        cells = step(cells)
    assert set(pattern[20]) == cells
    for engine in ("auto", "hashlife", "streamlife", "tiles", "naive"):
        assert set(pattern.advance(np.int64(20), engine=engine)) == cells


def test_integers_have_any_size(glider):
    far = 10**4400
    later = glider[4 * far]
    assert later == glider.shift(far, far)
    assert later.bounds == Rect(far, far, 3, 3)
    assert (later[far + 1, far], later[far, far]) == (1, 0)
    assert repr(later) == "<Pattern B3/S23, population 5, 3 x 3 at (1.000e4400, 1.000e4400)>"


@pytest.mark.parametrize("rule", ["B3/S23", Universe()])
def test_operators_are_those_of_sets(soup, rule):
    a, b = soup(1), soup(2)
    p, q = Pattern.from_cells(a), Pattern.from_cells(b, rule)
    assert [set(p | q), set(p & q), set(p - q), set(p ^ q), set(p.mismatches(q))] == [a | b, a & b, a - b, a ^ b, a ^ b]
    assert p & q < q <= q and p | q > q >= q
    assert not (p <= q or p >= q or q < q)
    assert all(((x, 3) in p) == ((x, 3) in a) for x in range(-30, 30))
    assert p and not p - p


def test_a_subset_has_the_same_states_in_any_rule():
    wire, cell = Pattern("AC!", "WireWorld"), Pattern("o!")
    assert cell < wire
    assert not (cell.shift(1, 0) <= wire or wire <= Pattern("2o!") or cell.shift(9, 0) <= Pattern("o!", "B3/S23:P3,3"))


def test_equal_patterns_are_one_key_in_any_universe(glider):
    elsewhere = glider.with_rule(Universe(memory=1 << 24))
    assert elsewhere.universe != glider.universe == Pattern("o!").universe
    assert len({glider, elsewhere, glider[4].normalized(), copy.deepcopy(glider)}) == 1
    assert glider != glider.with_rule("B36/S23") and glider != glider.shift(1, 0) and glider != "bo$2bo$3o!"
    assert glider.digest == glider.with_rule("B36/S23").digest


def test_subscripts_and_rectangles_select_cells(soup):
    cells = {(x + FAR, y) for x, y in soup(3)}
    p, rect = Pattern.from_cells(cells), (FAR - 3, -5, 10, 7)
    inside = {(x, y) for x, y in cells if FAR - 3 <= x < FAR + 7 and -5 <= y < 2}
    assert set(p[FAR - 3 : FAR + 7, -5:2]) == set(p.crop(rect)) == set(p.cells(rect)) == inside
    assert p.population_in(rect) == len(inside)
    assert set(p.fill(rect, 0)) == cells - inside
    assert p.fill(rect).population == len(cells - inside) + 70
    assert set(p[FAR:, 4]) == {(x, y) for x, y in cells if x >= FAR and y == 4}
    assert p[:, :] == p and not p[: -FAR * FAR, :]
    assert set(p.set(0, 0)) == cells | {(0, 0)}


def test_symmetries_and_forms(glider):
    assert set(Pattern.from_cells([(2, 1)]).transform("rotate90")) == {(-1, 2)}
    turned = [glider.transform(name).shift(FAR, 7) for name in hashlife.SYMMETRIES]
    assert len({p.normalized() for p in turned}) == 8
    assert {p.canonical() for p in turned} == {glider.canonical()}
    assert [glider.placement_onto(p) for p in turned] == [(name, FAR, 7) for name in hashlife.SYMMETRIES]
    assert glider.placement_onto(glider[1]) is None


def test_the_ash_of_the_r_pentomino_is_taken_apart(glider):
    """It leaves 8 blocks, 6 gliders, 4 beehives, 4 blinkers, a boat, a loaf and a ship: 116 cells."""
    ash, block = hashlife.load("r-pentomino")[1103], Pattern("2o$2o!")
    parts = list(ash.components())
    assert Counter(part.apgcode for part in parts).most_common(2) == [("xs4_33", 8), ("xq4_153", 6)]
    blocks = ash.find(block, clear=1)
    assert blocks.population == 8 and blocks * block <= ash
    assert ash.connected_to(blocks) == blocks * block
    assert ash.replace(block, Pattern(), clear=block.grow(1)) == ash - blocks * block
    for phase in (0, 1):
        ash = ash.replace(glider[phase], Pattern(), clear=1, orientations=hashlife.SYMMETRIES)
    assert ash.population == 116 - 30


def test_shapes_are_stamped():
    pair, diagonal = Pattern("2o!"), Pattern("o$bo!")
    assert pair * pair == Pattern("3o!") and pair.convolve(pair, xor=True) == Pattern("obo!")
    assert len(list(diagonal.components(Pattern("bo$o!")))) == 2
    assert diagonal.connected_to(pair, Pattern("bo$o!")) == Pattern("o!")
    tiles = [Pattern("o!", "B36/S23"), Pattern("2o!", "B36/S23")]
    assert diagonal.substitute(tiles, 3, 2) == Pattern("2obo2$o2b2o!", "B36/S23")


@pytest.mark.parametrize("name", ["glider", "lwss", "copperhead"])
def test_each_ship_of_a_stream_arrives_after_its_delay(name):
    ship, delays = hashlife.load(name), [-300, 0, 401, 802, FAR + 3]
    ships = hashlife.stream(ship, delays)
    assert all(ship <= ships[delay] for delay in delays[1:]) and ship[300] <= ships
    assert hashlife.destream(ship, ships | ship.shift(500, -500)) == delays


def test_arrays_go_in_and_out():
    states = np.random.default_rng(1).integers(0, 4, (50, 70))
    p = Pattern.from_array(states, "WireWorld", x=-3, y=9)
    assert np.array_equal(p.to_array(), states)
    assert p.population_by_state() == [0, *np.bincount(states.ravel())[1:]]
    coords = p.coords(states=True)
    assert coords.dtype == np.int64 and np.array_equal(states[coords[:, 1] - 9, coords[:, 0] + 3], coords[:, 2])
    assert Pattern.from_cells(coords, p.universe) == p
    assert list(p.cells(states=True)) == list(map(tuple, coords))
    heads = p.map_states(lambda state: state == 1).shift(3, -9).with_rule("Life")
    for array in (states == 1, (states == 1).astype(float), np.asfortranarray(states == 1), (states == 1).tolist()):
        assert Pattern.from_array(array) == heads
    assert (Pattern().to_array().shape, Pattern().coords().shape) == ((0, 0), (0, 2))
    assert p.to_array((FAR, 0, 3, 2)).tolist() == [[0] * 3] * 2


def test_a_huge_pattern_is_read_in_part(gun):
    huge = gun[2**40]
    assert next(iter(huge)) in huge
    assert len(huge.coords((2**30, 2**30, 300, 300))) == huge.to_array((2**30, 2**30, 300, 300)).sum() > 0


def test_pictures(glider, gun):
    assert str(glider) == ".O.\n..O\nOOO"
    for pattern in (glider, gun[2**40], Pattern()):
        assert pattern._repr_png_().startswith(b"\x89PNG")
    assert glider.to_png((0, 0, 4, 2), size=(40, 40))[16:24] == (40).to_bytes(4, "big") + (20).to_bytes(4, "big")
    assert "<svg" in glider.to_svg()
    assert hashlife.to_gif(glider[t] for t in range(4)).startswith(b"GIF89a")


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (hashlife.PatternError, lambda p: p[-1]),
        (hashlife.PatternError, lambda p: p.set(0, 0, 2)),
        (hashlife.PatternError, lambda p: p.set(0, 0, -1)),
        (hashlife.PatternError, lambda p: p.find(Pattern())),
        (hashlife.PatternError, lambda p: p.substitute([], 1, 1)),
        (hashlife.PatternError, lambda p: p.shift(9, 0).with_rule("B3/S23:P5,5")),
        (hashlife.PatternError, lambda p: p.to_array((0, 0, FAR, FAR))),
        (hashlife.PatternError, lambda p: Pattern.from_array([1, 0])),
        (hashlife.PatternError, lambda p: Pattern.from_array([[256]])),
        (hashlife.PatternError, lambda p: Pattern.from_array([[0.5, np.nan]])),
        (hashlife.RuleError, lambda p: p.with_rule("B9/S")),
        (hashlife.RuleError, lambda p: Universe("NoSuchRule")),
        (hashlife.RuleError, lambda p: Pattern("o!", "NoSuchRule")),
        (hashlife.TooLargeError, lambda p: p[1 << 100_000]),
        (hashlife.TooLargeError, lambda p: p.shift(FAR, 0).coords()),
        (hashlife.TooLargeError, lambda p: p.grow(2**20).coords()),
        (TypeError, lambda p: p[1e12]),
        (TypeError, lambda p: p[1, 2, 3]),
        (TypeError, lambda p: p | {(0, 0)}),
        (TypeError, lambda p: p.crop((0, 0, 1))),
        (TypeError, lambda p: Pattern.from_cells([(1.5, 2)])),
        (ValueError, lambda p: p[::2, :]),
        (ValueError, lambda p: p.crop((0, 0, -1, 1))),
        (ValueError, lambda p: p.transform("sideways")),
        (ValueError, lambda p: p.advance(1, engine="warp")),
        (ValueError, lambda p: p.advance(1, time_limit=-1)),
        (ValueError, lambda p: p.components(-1)),
        (ValueError, lambda p: Universe(memory=4000)),
    ],
)
def test_a_bad_argument_raises(glider, error, call):
    with pytest.raises(error):
        call(glider)


@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.uint64, object])
def test_an_array_of_cells_gives_what_its_list_does(dtype):
    cells = [[3, 100, 1], [0, 0, 2], [3, 100, 0], [7, 1, 1]]
    assert Pattern.from_cells(np.array(cells, dtype), "B2/S/C3") == Pattern.from_cells(cells, "B2/S/C3")
    assert list(Pattern.from_cells(np.array(cells, dtype)[3:, :2])) == [(7, 1)]
