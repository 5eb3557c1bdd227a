"""Searches and maps on Ray, with workers and nodes that die. Everything runs on the loopback address."""

import os
import signal
import time
from contextlib import contextmanager

import pytest
import ray
from ray.cluster_utils import Cluster

import hashlife
from hashlife import _ray, cluster

# Small soups, because the tests run on an unoptimised build.
SOUPS, SIZE = 150, 4


@pytest.fixture(scope="module", autouse=True)
def home(tmp_path_factory):
    """A user who has never run Ray, and so has no token."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        for name in ("RAY_AUTH_MODE", "RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"):
            patch.delenv(name, raising=False)
        yield


def wants_a_token():
    return ray._raylet.get_authentication_mode() == ray._raylet.AuthenticationMode.TOKEN


@contextmanager
def two_nodes():
    """Gives the cluster, and the node that is not its head. Each has one core."""
    with _ray.loopback_only():
        nodes = Cluster()
        try:
            # Ray otherwise takes half a minute to give a node up.
            patience = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
            options = {"include_dashboard": False, "resources": {"TPU": 0}}
            nodes.add_node(_system_config=patience, **options)
            yield nodes, nodes.add_node(**options)
        finally:
            nodes.shutdown()


def facts(report):
    return list(report), report.soups, report.longest


def busy_nodes():
    return {actor["Address"]["NodeID"] for actor in ray._private.state.actors().values() if actor["State"] == "ALIVE"}


def test_a_search_on_the_workers_devices_equals_one_on_the_processor():
    found = cluster.search("card", SOUPS, size=SIZE, workers=1, device="gpu")
    assert facts(found) == facts(hashlife.search("card", SOUPS, size=SIZE, device="cpu"))


def test_a_search_that_loses_a_worker_and_then_a_node_equals_one_machines(tmp_path):
    events = []
    with two_nodes() as (nodes, second):
        assert wants_a_token()

        def sabotage(done):
            if len(busy_nodes()) < 2 or len(events) == 2:
                return
            if events:
                nodes.remove_node(second, allow_graceful=False)
            else:
                os.kill(
                    next(a["Pid"] for a in ray._private.state.actors().values() if a["State"] == "ALIVE"),
                    signal.SIGKILL,
                )
            events.append(done)

        def progress(done):
            # Holding the search up until both workers run keeps the kills in its middle on a machine of any speed.
            deadline = time.monotonic() + 120
            while len(events) < 2 and done > 20 * (len(events) + 1) and time.monotonic() < deadline:
                sabotage(done)
                time.sleep(0.1)

        options = {"db": tmp_path / "census.db", "task_seconds": 0.001, "progress": progress}
        report = cluster.search("ray_", SOUPS, size=SIZE, address=nodes.address, **options)

    assert len(events) == 2 and events[-1] < SOUPS
    assert facts(report) == facts(hashlife.search("ray_", SOUPS, size=SIZE))
    added = []
    assert facts(hashlife.search("ray_", SOUPS, size=SIZE, db=tmp_path / "census.db", progress=added.append)) == facts(
        report
    )
    assert not added


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system has no affinity")
def test_a_local_ray_keeps_to_our_cores_and_leaves_us_sigterm():
    def ours(number, frame):
        pass

    cores, handler = os.sched_getaffinity(0), signal.signal(signal.SIGTERM, ours)
    os.sched_setaffinity(0, [min(cores)])
    try:
        with cluster.connect():
            assert (ray.cluster_resources()["CPU"], signal.getsignal(signal.SIGTERM)) == (1, ours)
        assert signal.getsignal(signal.SIGTERM) is ours
    finally:
        os.sched_setaffinity(0, cores)
        signal.signal(signal.SIGTERM, handler)


@pytest.fixture(scope="module")
def local_ray():
    with cluster.connect():
        yield
    assert not ray.is_initialized()


@pytest.mark.usefixtures("local_ray")
class TestOnTheDefaultLocalRay:
    def test_it_is_on_the_loopback_address_and_wants_a_token(self):
        assert wants_a_token()
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]

    def test_a_search_goes_on_from_one_machines_database(self, tmp_path):
        settings = {"rule": "B36/S23", "symmetry": "C2_1", "size": 6}
        hashlife.search("k_", range(10, 20), db=tmp_path / "census.db", **settings)
        report = cluster.search("k_", 40, db=tmp_path / "census.db", **settings)
        assert facts(report) == facts(hashlife.search("k_", 40, **settings))

    def test_patterns_and_rules_are_mapped_in_order(self, glider):
        gliders = [glider.shift(10**x, 0) for x in range(50)]
        assert cluster.map(lambda p: p[40], gliders) == [p.shift(10, 10) for p in gliders]
        domino = hashlife.Pattern("2o!")
        assert cluster.map(lambda rule: domino.with_rule(rule)[1].population, ["B3/S23", "B2/S", "B/S1"]) == [0, 4, 2]
        assert cluster.map(str, []) == []

    def test_a_worker_keeps_its_universe_warm(self, gun):
        def misses(pattern):
            assert pattern[2**20].population > 0
            stats = pattern.universe.stats()
            return stats["memo_lookups"] - stats["memo_hits"]

        first, second = cluster.map(misses, [gun.with_rule("B38/S23")] * 2, workers=1)
        assert first <= second < 1.5 * first

    def test_an_item_whose_worker_dies_is_run_again(self, tmp_path):
        def die_once(item):
            if item == 7 and not (tmp_path / "died").exists():
                (tmp_path / "died").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return -item

        assert cluster.map(die_once, range(20)) == [-item for item in range(20)]
        assert (tmp_path / "died").exists()

    def test_a_functions_exception_comes_through(self):
        with pytest.raises(hashlife.RuleError, match="B9"):
            cluster.map(hashlife.Universe, ["B3/S23", "B9/S"])
