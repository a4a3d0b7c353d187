import json
import math
import shutil

import bm25s
import numpy as np
import pytest
from evaluation_fixtures import by_metric, listing, on_circle, write
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from kgembed import KgembedError, evaluate
from kgembed.evaluate.query_expansion.collections import collection_paths, read_collection
from kgembed.evaluate.query_expansion.expansions import Synonyms, Weighted, from_model, unexpanded
from kgembed.evaluate.query_expansion.judgments import read_judgments
from kgembed.evaluate.query_expansion.scoring import measure
from kgembed.evaluate.query_expansion.search_index import Index, Pool
from kgembed.vector_files import write_vectors

DOCUMENTS = {"1": "The dog barks", "2": "Puppies and a puppy", "3": "Geese fly", "4": "A cat & food", "5": "happy dogs"}
QUERIES = {"1": "dog", "2": "the goose", "3": "cat"}
RELEVANT = {"1": {"1", "2"}, "2": {"3"}, "3": {"4"}}
JUDGMENTS = [(query, document) for query, documents in RELEVANT.items() for document in sorted(documents)]
MODEL = on_circle({"dog": 0, "puppy": 10, "cat": 110, "goose": 220, "fly": 230})
texts = st.lists(st.lists(st.sampled_from(["ox", "yak", "emu", "eel"]), min_size=1, max_size=8), min_size=1, max_size=9)


def trec(folder):
    for name, text in DOCUMENTS.items():
        body = f"<DOC>\n<DOCNO> {name} </DOCNO>\n<TEXT>{text.replace('&', '&amp;')}</TEXT>\n</DOC>\n"
        write(folder / "corpus" / f"part{name}", body)
    topic = "<top>\n<num> Number: 00{}\n<title> Topic: {}\n<desc> Description:\nfood\n</top>\n"
    write(folder / "a.txt", "".join(topic.format(*query) for query in QUERIES.items()))
    write(folder / "b.txt", "".join(f"{query} 0 {document} 1\n" for query, document in JUDGMENTS) + "3 0 5 0\n")


def smart(folder, query_ids="123", judgment="0{} 000{}  0 0\n", more=""):
    write(folder / "x.all", "".join(f".I {name}\n.T\n{text}\n.A\nfood\n" for name, text in DOCUMENTS.items()))
    queries = zip(query_ids, QUERIES.values(), strict=True)
    write(folder / "x.1", "".join(f".I 00{name}\r\n.W\r\n{text}\r\n.N\r\nfood\r\n" for name, text in queries))
    write(folder / "x.2", "".join(judgment.format(*pair) for pair in JUDGMENTS) + more)


def cranfield(folder):
    smart(folder, "148", "{} {} 2 \n", "3 5 -1\n")


def med(folder):
    smart(folder, judgment="     {}      {}\t0\t0.000000\n")


def beir(folder):
    for name, records in (("corpus", DOCUMENTS), ("queries", QUERIES | {"9": "not judged"})):
        lines = (json.dumps({"_id": key, "title": "", "text": text}) + "\n" for key, text in records.items())
        write(folder / f"{name}.jsonl", "".join(lines))
    header = "query-id\tcorpus-id\tscore\n"
    write(folder / "qrels" / "test.tsv", header + "".join(f"{query}\t{document}\t2\n" for query, document in JUDGMENTS))
    write(folder / "qrels" / "dev.tsv", header + "9\t5\t1\n")


@pytest.fixture
def collection(tmp_path, own_data):
    beir(tmp_path / "pets")
    return tmp_path / "pets"


@pytest.mark.parametrize("layout", [trec, smart, cranfield, med, beir])
@pytest.mark.parametrize("archive", [None, "zip", "gztar"])
def test_every_layout_gives_the_same_collection(tmp_path, layout, archive):
    path = tmp_path / "all" / "mine"
    layout(path)
    write(path / "README", "Documents look like\n.I 1\n.W\n")
    if archive:
        shutil.make_archive(path, archive, path.parent, "mine")
        shutil.rmtree(path)
    ((name, place),) = collection_paths(path.parent)
    found = read_collection(place)
    assert {key: text.strip() for key, text in found.documents.items()} == DOCUMENTS
    assert {key: text.strip() for key, text in found.queries.items()} == QUERIES
    assert (name, found.relevant) == ("mine", RELEVANT)


@given(st.permutations(range(4)), st.sampled_from(["\t", ",", ";", " "]))
def test_the_order_of_named_columns_and_an_index_change_no_judgment(tmp_path_factory, order, separator):
    rows = [("index", "query_id", "doc_id", "relevance"), ("0", "3", "5", "0")]
    rows += [(str(row), query, document, "2") for row, (query, document) in enumerate(JUDGMENTS, 1)]
    text = "".join(separator.join(row[column] for column in order) + "\n" for row in rows)
    assert read_judgments(write(tmp_path_factory.mktemp("qrels") / "a.txt", text)) == RELEVANT


def test_words_in_devanagari_are_indexed_whole():
    index = Index(["कुत्ता भौंकता है।", "किताब"], stem=True)
    assert list(index.row_of_word) == ["कुत्ता", "भौंकता", "है", "किताब"]


def test_a_file_of_judgments_picks_the_split(collection):
    assert read_collection(collection / "qrels" / "dev.tsv").relevant == {"9": {"5"}}
    write(
        collection / "qrels" / "test.tsv", "score,corpus-id,query-id\n" + "".join(f"1,{d},{q}\n" for q, d in JUDGMENTS)
    )
    assert read_collection(collection / "corpus.jsonl").relevant == RELEVANT


@pytest.mark.parametrize(
    ("layout", "file", "content", "message"),
    [
        (trec, "corpus/part1", "<DOC>\n<DOCNO>1</DOCNO>\ncut sh", "not closed"),
        (trec, "corpus/part1", "<DOC>\n<DOCNO>2</DOCNO></DOC>", "two texts with the id '2'"),
        (trec, "b.txt", "", "no relevance judgments"),
        (trec, "b.txt", "7 0 1 1\n", "name none of its queries"),
        (trec, "b.txt", "1 0 1 1\n2 0 3 1\n3 0 4 yes\n", "line 3: the grade"),
        (trec, "b.txt", "0 1 1 1\n1 1 2 1\n2 2 3 1\n", "the query or a row number"),
        (trec, "b.txt", "1 0 1\n2 0 3\n", "iteration or the document"),
        (trec, "b.txt", "1 0 1 1\n2 0 3\n3 0 4 1\n", "line 2: has 3 columns"),
        (trec, "b.txt", "qid docno stars\n1 1 1\n2 3 0\n", "'stars' may or may not be the grade"),
        (trec, "c.txt", "1 0 1 1\n", "name the file to use"),
        (beir, "qrels/test.tsv", "", "test.tsv is empty"),
        (smart, "x.1", "", "is not a collection"),
        (beir, "corpus.jsonl", '{"_id": "1", "text": "a"}\n{"_id": "2", "te', "line 2: is not a JSON object"),
    ],
)
def test_mistakes_are_named(tmp_path, layout, file, content, message):
    layout(tmp_path)
    write(tmp_path / file, content)
    with pytest.raises(KgembedError, match=message):
        read_collection(tmp_path)


@given(texts, texts)
def test_bm25_is_that_of_bm25s(documents, queries):
    index, theirs = Index(map(" ".join, documents), stem=False), bm25s.BM25(k1=1.2, b=0.75, method="lucene")
    theirs.index(documents, show_progress=False)
    for words, query in zip(queries, unexpanded(index, queries), strict=True):
        assert np.maximum(index.bm25(query), 0) == pytest.approx(theirs.get_scores(words), rel=1e-5)


@given(texts)
def test_a_pool_scores_as_one_word_would(documents):
    joined = ["ox yak emu", *map(" ".join, documents)]
    apart, merged = Index(joined, stem=False), Index([text.replace("yak", "ox") for text in joined], stem=False)
    query = [Pool({apart.row("ox"): 1, apart.row("yak"): 1}), Pool({apart.row("emu"): 1})]
    for ranker in (Index.bm25, Index.dirichlet):
        assert ranker(apart, query) == pytest.approx(ranker(merged, *unexpanded(merged, [["ox", "emu"]])))


def test_dirichlet_differs_between_documents_as_the_formula_does():
    index = Index(["ox ox yak", "ox", "emu"], stem=False)
    first, second, unmatched = index.dirichlet(*unexpanded(index, [["ox", "yak", "eel"]]))
    expected = math.log((2 + 1500) / 2503 * (1 + 500) / 2503) - math.log((1 + 1500) / 2501 * 500 / 2501)
    assert (first - second, unmatched) == (pytest.approx(expected), -math.inf)


def test_the_paper_pools_nouns_only_with_singular_and_plural(own_data):
    index = Index(DOCUMENTS.values(), stem=False)
    expansion = Synonyms(index, [["happy", "dogs"]])
    related = from_model(listing({"dog": ["puppy", "goose", "cat"], "happy": ["food"]}), expansion.asked, 2)
    word_of = {row: word for word, row in index.row_of_word.items()}
    pools = [{word_of[row] for row in pool.shares} for pool in expansion.queries(related)[0]]
    assert pools == [{"happy"}, {"dog", "dogs", "puppy", "puppies", "geese"}]


def test_weighted_expansion_adds_only_neighbours_that_the_best_documents_support():
    index = Index(["bank loans", "bank loans teller", "river shore", "emu"], stem=True)
    related = {"bank": [("shore", 0.0), ("loan", 0.0), ("banks", 1.0)]}
    ((own, added),) = Weighted(index, [["bank"]]).queries(related)
    assert (own, added.shares) == (Pool({index.row("bank"): 1}), {index.row("loans"): 1})
    assert 0 < added.weight < 1


def test_scores_gains_and_tests(collection):
    scores = by_metric(evaluate.retrieval(MODEL, collection, against=listing({"cat": ["happy"]})))
    # Unexpanded, `dog` finds one of its two documents, `goose` none, and `cat` its own.
    before, after = np.array([1 / 2, 0, 1]), np.array([(1 + 2 / 3) / 2, 1, 1])
    assert (scores["map_unexpanded"].value, scores["map"].value) == pytest.approx((before.mean(), after.mean()))
    assert scores["map"].details["gain"] == pytest.approx(after.mean() / before.mean() - 1)
    assert scores["map"].details["p_ttest"] == pytest.approx(stats.ttest_rel(after, before).pvalue)
    assert scores["map"].details["p_wilcoxon"] == pytest.approx(stats.wilcoxon(after, before).pvalue)
    assert scores["avg_gain_ap"].value == pytest.approx((after[0] / before[0] - 1) / 2)
    assert scores["map_difference"].value == pytest.approx(after.mean() - before.mean())
    assert scores["map_wordnet"].value == pytest.approx(before.mean())
    assert all(score.low <= score.value <= score.high and score.coverage for score in scores.values())


def test_a_model_without_the_words_changes_nothing(collection):
    scores = by_metric(evaluate.retrieval(on_circle({"zebra": 0}), collection))
    assert (scores["map"].value, scores["map"].coverage) == (scores["map_unexpanded"].value, 0)


def test_command_with_the_papers_preset(collection, tmp_path, cli):
    write_vectors(MODEL.vectors, tmp_path / "vectors.txt")
    rows = cli.json(
        "evaluate", "retrieval", tmp_path / "vectors.txt", collection, "--preset", "paper", "--neighbours", 1
    )
    values = {row["metric"]: row["value"] for row in rows}
    assert (values["map_unexpanded"], values["map_inflected"]) == pytest.approx((1 / 2, 5 / 6))
    assert values["p@5"] == pytest.approx(4 / 15)
    with pytest.raises(KgembedError, match="unknown preset"):
        evaluate.retrieval(MODEL, collection, preset="thesis")


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("vaswani", (0.166, 0.197, 0.289)),
        ("cranfield", (0.243, 0.277, 0.315)),
        ("cacm", (0.279, 0.313, 0.351)),
        ("nfcorpus", (0.139, 0.147, 0.151)),
    ],
)
def test_unexpanded_map_on_real_collections(data, name, reference):
    found, maps = read_collection(collection_paths(name)[0][1]), []
    for ranker, stem in (("dirichlet", False), ("dirichlet", True), ("bm25", True)):
        index = Index(found.documents.values(), stem=stem)
        queries = unexpanded(index, list(map(index.words, found.queries.values())))
        maps.append(measure(found, index, queries, ranker)["map"].mean())
    assert maps == pytest.approx(reference, abs=0.002)
