"""Any text: the speed of embed, senses and search, the cost of training with an encoder, and their scores."""

import os
from statistics import median

import kgembed
from benchmarks.harness import timed
from kgembed.evaluate.reverse_dictionary.sets import read_descriptions
from kgembed.evaluate.word_senses.sets import read_tagged_text
from kgembed.semantics.sentence_encoder import SentenceEncoder

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_ENCODED_SENTENCES = 300


def run(bench):
    bench.warm_up("fuse")
    os.environ["KGEMBED_CACHE"] = str(bench.scratch / "cache")  # so that nothing is encoded yet
    joined = ("fuse", "--graph", "wordnet", "--with", ENCODER)
    try:
        bench.report_training("fuse with MiniLM, the first time", "<= 5 min, < 6 GB", *joined)
        with_encoder = bench.report_training("the same again", "mean >= 80.5, SimLex >= 72, <= 1 min", *joined)
    finally:
        del os.environ["KGEMBED_CACHE"]
    alone = bench.report_training("fuse alone", "mean >= 76, SimLex >= 71", "fuse", "--graph", "wordnet")
    report_speed(bench, alone)
    for model, title, limit in ((alone, "alone", 50), (with_encoder, "with MiniLM", 150)):
        report_scores(bench, model, title)
        bench.db.write(model, name="bench", replace=True)
        report_search(bench, "bench", title, limit)


def report_speed(bench, model):
    """On the text of the unified sense set. Each figure includes reading every word for the first time."""
    documents = read_tagged_text(bench.data / "senses" / "ALL.data.xml.xz").documents
    documents = [[" ".join(token.text for token in sentence) for sentence in document] for document in documents]
    sentences = [sentence for document in documents for sentence in document]
    words = sum(len(sentence.split()) for sentence in sentences)
    model.senses(" ".join(["a mispelt word"] * 3))  # this builds the look-up tables
    model.embed("a mispelt wordd")

    _, seconds = timed(lambda: [model.senses(" ".join(document)) for document in documents])
    bench.report("senses, a document to a call", f"{words / seconds:,.0f} words/s", ">= 20,000")
    _, seconds = timed(lambda: [model.senses(sentence) for sentence in sentences])
    bench.report("senses, a sentence to a call, again", f"{words / seconds:,.0f} words/s")

    encoder, sample = SentenceEncoder.open(ENCODER), sentences[:: len(sentences) // _ENCODED_SENTENCES]
    encoder.encode(sample[:8])
    theirs = len(sample) / timed(encoder.encode, sample)[1]
    ours = len(sentences) / timed(model.embed, sentences, strict=False)[1]
    bench.report("embed", f"{ours:,.0f} sentences/s; MiniLM {theirs:,.0f}; {ours / theirs:.0f}x", ">= 20x")


def report_search(bench, name, title, limit):
    texts = read_descriptions(bench.data / "descriptions" / "tuning.tsv").texts
    _, first = timed(bench.db.search, texts[0], name)
    seconds = median(timed(bench.db.search, text, name)[1] for text in texts[1:])
    bench.report(f"search, {title}", f"median {1000 * seconds:.0f} ms; the first {first:.1f} s", f"<= {limit} ms")


def report_scores(bench, model, title):
    ours, first, *_ = kgembed.evaluate.senses(model, bench.data / "senses" / "ALL.data.xml.xz")
    bench.report(f"senses, {title}", f"F1 {100 * ours.value:.1f}; first sense {100 * first.value:.1f}", "70.5; 72")
    scores = kgembed.evaluate.descriptions(model, bench.data / "descriptions" / "hill200.tsv")
    bench.report(f"descriptions, {title}", ", ".join(f"{s.metric} {s.value:.3g}" for s in scores), "0.55; 0.75")
