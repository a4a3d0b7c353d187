"""Each feature through the command line, the API and Cypher, on 2,000 of WordNet's words and on all of them.

Training and the slow evaluations are timed on the small selection alone; other suites have them in full.
"""

from statistics import median

import kgembed
from benchmarks.database import NEAREST
from benchmarks.harness import timed
from kgembed import evaluate, graph_files
from kgembed.db import queries
from kgembed.methods import METHODS
from kgembed.methods.rw import write_walks
from kgembed.vector_files import write_vectors

SIZES = {"small": 2000, "large": None}
WORDS = ["dog", "coffee", "cup", "run"]
COSINE = """
MATCH (a:Word {name: 'coffee'}), (b:Word {name: 'cup'}) RETURN 2 * vector.similarity.cosine(a[$model], b[$model]) - 1
"""
_REPEAT_UNDER_SECONDS = 0.3


def run(bench):
    (keep := bench.scratch / "keep.txt").write_text("\n".join(WORDS))
    for size, words in SIZES.items():
        selection = ("--vocab-size", words, "--keep", keep) if words else ()
        restrictions = {"vocab_size": words, "keep": keep} if words else {}
        model = bench.db.train("mf", bench.db.export(**restrictions), name=f"bench_{size}", replace=True)
        features = on_any_size(bench, model, selection, restrictions)
        for name, command, call, *cypher in features + (slow(bench, model, selection, restrictions) if words else []):
            ways = [f"command {bench.command(*command).seconds:.2f} s", f"API {seconds(call):.3f} s"]
            ways += [f"Cypher {seconds(ask):.3f} s" for ask in cypher]
            bench.report(f"{name}, {size}", ", ".join(ways))
        bench.report(f"models remove, {size}", f"command {bench.command('models', 'remove', model.name).seconds:.2f} s")
    for name in ("bench_imported", "bench_trained"):
        bench.db.remove_model(name)


def seconds(call):
    first = timed(call)[1]
    return median(timed(call)[1] for _ in range(5)) if first < _REPEAT_UNDER_SECONDS else first


def on_any_size(bench, model, selection, restrictions):
    """A name, the command, the same in Python, and perhaps in Cypher."""
    db, name, out = bench.db, model.name, bench.scratch / "out"
    text, picture, using = out.with_suffix(".txt"), out.with_suffix(".png"), ("--model", model.name)

    def export(what, write, *options):
        return (
            f"export {what}",
            ("export", what, *selection, "-o", out, *options),
            lambda: write(db.export(**restrictions)),
        )

    def cypher(query, **parameters):
        def ask():
            with db.connection.session(write=False) as session:
                session.run(query, parameters, model=name).data()

        return ask

    imported = {"name": "bench_imported", "write": False, "replace": True}
    return [
        ("export vocabulary", ("export", "vocabulary", *selection, "-o", out), lambda: db.vocabulary(**restrictions)),
        export("triples", lambda graph: graph_files.write_triples(graph, out)),
        export("edges", lambda graph: graph_files.write_edges(graph, out)),
        export("walks", lambda graph: write_walks(graph, out)),
        ("export vectors as text", ("export", "vectors", name, "-o", text), lambda: write_vectors(model.vectors, text)),
        (
            "import text",
            ("import", text, "--name", "bench_imported", "--no-write", "--replace"),
            lambda: db.import_vectors(text, **imported),
        ),
        ("neighbours", ("neighbours", "dog", *using), lambda: db.neighbours("dog", name), cypher(NEAREST, word="dog")),
        ("similarity", ("similarity", *WORDS[1:3], *using), lambda: db.similarity(*WORDS[1:3], name), cypher(COSINE)),
        (
            "explain",
            ("explain", *WORDS[1:3], *using),
            lambda: db.explain(*WORDS[1:3], name),
            cypher(queries.text("explore/path_between_words")),
        ),
        ("plot", ("plot", *WORDS, "-o", picture, *using), lambda: db.plot(WORDS, picture, name)),
        ("query", ("query", "RETURN 1"), lambda: db.query("RETURN 1"), cypher("RETURN 1")),
        ("models", ("models",), db.models),
        *(
            (
                f"evaluate {task}",
                ("evaluate", task, name, *data),
                lambda t=task, d=data: getattr(evaluate, t)(model, *d),
            )
            for task, *data in (("similarity",), ("lexicon", "both"), ("lexsub",), ("retrieval", "cacm"))
        ),
    ]


def slow(bench, model, selection, restrictions):
    db, saving = bench.db, ("--name", "bench_trained", "--no-write", "--replace", "--holdout", 0.05)

    def training(method, minutes=None):
        def call():
            return kgembed.train(db.export(**restrictions), method, holdout=0.05, minutes=minutes)

        bench.warm_up(method)
        more = ("--minutes", minutes) if minutes else ()
        return f"train {method}", ("train", method, "--graph", "wordnet", *selection, *saving, *more), call

    return [
        *(training(method) for method in METHODS if method != "kge"),
        training("kge", 0.5),
        (
            "predict",
            ("predict", "dog", "hypernym", "--model", "bench_trained"),
            lambda: kgembed.predict("dog", "hypernym", "bench_trained"),
        ),
        ("evaluate links", ("evaluate", "links", "bench_trained"), lambda: evaluate.links("bench_trained")),
        (
            "evaluate glue",
            ("evaluate", "glue", model.name, "wnli", "--seeds", 1),
            lambda: evaluate.glue(model, "wnli", seeds=1),
        ),
    ]
