"""The peer inside Neo4j: OpenGDS' FastRP and node2vec, on a server of their own."""

from contextlib import contextmanager

import neo4j
import numpy as np

from kgembed.db.connection import Bulk
from tools.maven import throw_away_server

GDS_VERSION, NEO4J_VERSION = "2.13.9", "5.26.30"  # set JAVA_HOME to a Java 17 or 21 for them
ARTIFACTS = ("proc", "proc-sysinfo", "opengds-extension", "open-model-catalog", "open-write-services")
PROJECT = """
UNWIND range(0, size($head) - 1) AS i
RETURN gds.graph.project('words', $head[i], $tail[i], {relationshipProperties: {weight: $weight[i]}}).nodeCount
"""
RUNS = {
    "FastRP, 3 steps": ("fastRP", {"iterationWeights": [1, 1, 1]}),
    "FastRP, 6 steps": ("fastRP", {"iterationWeights": [1] * 6, "normalizationStrength": -0.5}),
    "node2vec, 3 walks of 32": (
        "node2vec",
        {"walksPerNode": 3, "walkLength": 32, "windowSize": 10, "initialLearningRate": 0.05},
    ),
}


@contextmanager
def server():
    """Yield a function that runs a query on a new server with GDS."""
    plugins = {f"org.neo4j.gds:{name}": GDS_VERSION for name in ARTIFACTS}
    with (
        throw_away_server(NEO4J_VERSION, plugins) as (port, password),
        neo4j.GraphDatabase.driver(f"bolt://127.0.0.1:{port}", auth=("neo4j", password)) as driver,
    ):
        yield driver.execute_query


def trained(bench, ask, graph_file, dim, runs):
    """Yield each run's name, its vector file, and the seconds that GDS says it computed for."""
    graph, out = np.load(graph_file), bench.scratch / "gds.npz"
    ask(PROJECT, {column: Bulk(graph[column].tolist()) for column in ("head", "tail", "weight")})
    shared = {"embeddingDimension": dim, "concurrency": bench.cores, "relationshipWeightProperty": "weight"}
    for name, (procedure, settings) in runs.items():
        call = f"CALL gds.{procedure}.mutate('words', $settings) YIELD computeMillis"
        ((milliseconds,),), *_ = ask(call, settings=settings | shared | {"mutateProperty": name.replace(" ", "")})
        stream = """CALL gds.graph.nodeProperty.stream('words', $property) YIELD nodeId, propertyValue
            WITH nodeId / 5000 AS batch, collect(nodeId) AS rows, collect(propertyValue) AS vectors
            RETURN rows, vectors"""
        batches = ask(stream, property=name.replace(" ", "")).records
        rows, vectors = (np.concatenate([batch[column] for batch in batches]) for column in ("rows", "vectors"))
        np.savez(out, keys=graph["keys"][rows], vectors=vectors)
        yield name, out, milliseconds / 1000
    ask("CALL gds.graph.drop('words') YIELD graphName")
