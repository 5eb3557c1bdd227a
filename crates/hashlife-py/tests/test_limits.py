"""Long calls: limits, progress, Ctrl-C and other threads."""

import multiprocessing
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hashlife
from hashlife import Pattern, Universe


def explosion():
    """In Seeds this grows chaotically for ever, so no far generation is ever reached."""
    return Pattern("2o$bo$o2bo!", "B2/S")


def noise(side=2000):
    return Pattern.from_array(np.random.default_rng(0).integers(0, 2, (side, side), np.uint8))


def test_a_time_limit_keeps_the_last_generation():
    with pytest.raises(hashlife.TimeLimitError) as caught:
        explosion().advance(2**60, time_limit=0.05)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.pattern == explosion()[error.generations]


def test_a_memory_limit_is_an_exception_and_the_universe_goes_on():
    universe = Universe(memory=1 << 20)
    with pytest.raises(MemoryError):
        noise(4000).with_rule(universe)
    fits_once = noise().with_rule(universe)
    with pytest.raises(hashlife.MemoryLimitError) as caught:
        fits_once.advance(16, engine="hashlife")
    assert (caught.value.pattern, caught.value.generations) == (fits_once, 0)
    assert universe.stats()["collections"] > 0
    assert Pattern("3o!", universe)[1].population == 3


def test_a_progress_callback_can_end_a_run_but_not_deadlock_it():
    seed = explosion()

    def stop(generations):
        raise LookupError(generations)

    with pytest.raises(LookupError):
        seed.advance(2**60, progress=stop)
    with pytest.raises(RuntimeError, match="callback"):
        seed.advance(2**60, progress=lambda _: seed.shift(1, 1))


@pytest.mark.parametrize(
    "call",
    [
        lambda: explosion()[2**60],
        lambda: hashlife.growth(explosion(), 2**60),
        lambda: hashlife.analyze(explosion(), period=2**60),
        lambda: hashlife.search("k_", 10**12),
        lambda: hashlife.evolve(np.ones((400, 256, 256), bool), 60000),
        lambda: noise().convolve(noise(), xor=True),
        lambda: Pattern("o!").grow(2**13 - 1).coords(),
        lambda: Pattern("o!").grow(7000).to_text("csv"),
    ],
    ids=["advance", "growth", "analyze", "search", "evolve", "convolve", "coords", "to_text"],
)
def test_a_long_call_lets_another_thread_run_and_answers_ctrl_c(call):
    # The timer's thread needs the GIL to send the signal.
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def test_threads_may_share_a_universe_or_have_their_own(soup):
    shared = Universe(memory=1 << 22)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda seed: Pattern.from_cells(soup(seed), shared)[300], range(16)))
        apart = list(pool.map(lambda seed: Pattern.from_cells(soup(seed))[300], range(16)))
    assert together == apart == [Pattern.from_cells(soup(seed))[300] for seed in range(16)]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_steps_in_a_universe_whose_threads_have_started():
    start = noise(600).with_rule(Universe(threads=2))
    expected = noise(600)[300].population
    start.advance(100, engine="hashlife")
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()
    child = context.Process(target=lambda: answers.put(start.advance(300, engine="hashlife").population), daemon=True)
    child.start()
    child.join(120)
    assert (child.exitcode, answers.empty() or answers.get()) == (0, expected)


def test_a_search_keeps_to_its_memory():
    with pytest.raises(hashlife.MemoryLimitError):
        hashlife.search("k_", 1, size=1024, memory=2 << 20)
