"""Updating and replacing the model of a graph of 150,000 nodes, while another client polls its index."""

import statistics
import threading

import kgembed
from benchmarks.harness import timed
from benchmarks.size import EDGES, NODES, own_server, write_graph

ADD = """
UNWIND range(0, 99) AS i
CREATE (new:Entity {source: 'big', name: 'new' + $round + '_' + i})
WITH new, i UNWIND range(0, 4) AS j
MATCH (old:Entity {name: 'n' + (i * 1000 + $round * 50 + j)})
CREATE (new)-[:r1]->(old)
"""
SEARCH = "CALL db.index.vector.queryNodes('big', 10, $vector) YIELD node RETURN count(*) AS found"


def run(bench):
    with own_server(bench.scratch / "live"):
        path = bench.scratch / "generated.tsv"
        write_graph(path, NODES, EDGES)
        bench.command("ingest", "triples", path, "--name", "big")
        train = ("train", "--graph", "big", "--dim", 128, "--name", "big")
        bench.report("train 150,000 nodes and index them, command", f"{bench.command(*train).seconds:.1f} s")
        with kgembed.connect() as db:
            times = []
            for number in range(4):
                db.query(ADD, {"round": number}, write=True)
                times.append(bench.command("update", "big").seconds)
            bench.report("update of 100 nodes, command, median", f"{statistics.median(times):.1f} s", "<= 3 s")
            for way, ask in (("API", db.neighbours), ("command", lambda key: bench.command("neighbours", key))):
                seconds = statistics.median(timed(ask, f"n{row}")[1] for row in range(9))
                bench.report(f"neighbours, {way}, median", f"{1000 * seconds:.0f} ms")
            bench.report("duplicates, command", f"{bench.command('duplicates').seconds:.1f} s")
            replace_while_polling(bench, db, train)


def replace_while_polling(bench, db, train):
    vector, answers, stop = kgembed.load_model("big").vectors["n77"].tolist(), [], threading.Event()

    def poll():
        while not stop.wait(0.1):
            try:
                answers.append(db.query(SEARCH, {"vector": vector})[0]["found"])
            except kgembed.KgembedError:
                answers.append(0)

    poller = threading.Thread(target=poll)
    poller.start()
    try:
        seconds = bench.command(*train, "--replace").seconds
    finally:
        stop.set()
        poller.join()
    faults = sum(found != 10 for found in answers)
    bench.report("train --replace, command", f"{seconds:.0f} s; {faults} of {len(answers)} polls failed or short", "0")
