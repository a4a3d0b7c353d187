"""A study on a Ray cluster of two nodes on this machine, of which one is killed."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from ray._private import ray_constants
from ray.cluster_utils import Cluster
from study_fixtures import scores, write_study

import kgembed

NODE = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 100 << 20}


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """Its nodes have no home, data or database of ours."""
    monkeypatch.setattr(ray_constants, "ENABLE_RAY_CLUSTER", False)  # keeps to the loopback address
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        # Without this file, Ray asks the clouds' metadata addresses where it runs, even with its statistics off.
        (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        patch.setenv("HOME", str(tmp_path))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        for name in ("KGEMBED_HOME", "KGEMBED_DATA"):
            patch.setenv(name, str(tmp_path / "nowhere"))
        cluster = Cluster(initialize_head=True, head_node_args=NODE | {"include_dashboard": False})
        cluster.add_node(**NODE)
    yield cluster
    cluster.shutdown()


def cells_on(node):
    with suppress(psutil.Error):
        family = psutil.Process(node.all_processes["raylet"][0].process.pid).children(recursive=True)
        return [process for process in family if "kgembed.study.worker" in process.cmdline()]
    return []


def test_losing_a_node_changes_no_result(mini, cluster, tmp_path):
    study, (doomed,) = write_study(tmp_path), cluster.worker_nodes
    with ThreadPoolExecutor() as pool:
        on_ray = pool.submit(kgembed.study.run, study, tmp_path / "ray", ray=cluster.address)
        while not (cells := cells_on(doomed)):
            with suppress(TimeoutError):
                pytest.fail(f"it ended without using the second node: {on_ray.result(0.02).rows}")
        for process in (*cells[0].parents()[:1], *cells):
            process.kill()
        cluster.remove_node(doomed, allow_graceful=False)
    assert {row["state"] for row in on_ray.result().rows} == {"done"}
    assert scores(on_ray.result()) == scores(kgembed.study.run(study, tmp_path / "local"))
    for model in (tmp_path / "local" / "cells").glob("*.npz"):
        here, there = (kgembed.load_model(path) for path in (model, tmp_path / "ray" / "cells" / model.name))
        assert (here.vectors.matrix == there.vectors.matrix).all()
    assert not (tmp_path / "nowhere").exists()


def test_an_address_without_a_cluster(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(kgembed.KgembedError, match="no Ray cluster answers"):
            kgembed.study.run(write_study(tmp_path), tmp_path / "out", ray=f"127.0.0.1:{closed.getsockname()[1]}")
