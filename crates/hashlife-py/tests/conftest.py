import random

import pytest

import hashlife


@pytest.fixture(autouse=True)
def journal(tmp_path_factory, monkeypatch):
    """Keeps the viewers' edits out of the user's own journal."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state"))


@pytest.fixture
def glider():
    return hashlife.Pattern("bo$2bo$3o!")


@pytest.fixture
def gun():
    return hashlife.load("gun")


@pytest.fixture
def soup():
    """Makes a seeded set of cells around the origin."""

    def make(seed, side=40):
        dice = random.Random(seed)
        return {
            (x, y) for x in range(-side // 2, side // 2) for y in range(-side // 2, side // 2) if dice.random() < 0.4
        }

    return make
