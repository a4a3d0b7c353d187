import lzma

import ir_measures
import numpy as np
import pytest
from evaluation_fixtures import by_metric, listing, on_circle, write
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import kgembed
from kgembed import KgembedError, evaluate
from kgembed.corpora.english import english
from kgembed.evaluate.common.ranking import ranking_measures
from kgembed.evaluate.reference_lexicons.lists import read_lists
from kgembed.support.provenance import SourceRecord
from kgembed.vector_files import write_vectors

pytestmark = pytest.mark.usefixtures("own_data")

ANGLES = {"animal": 0, "happy": 1, "dog": 10, "beast": 25, "cat": 45, "food": 100}
LISTS = {"dog": {"cat", "ice cream", "null"}, "cat": {"dog"}, "nan": {"null", "dog"}}


@given(st.lists(st.booleans(), min_size=1, max_size=30), st.integers(0, 40))
def test_measures_are_trec_evals(hits, missed):
    missed += not any(hits)
    judged = {f"d{rank}": 1 for rank, hit in enumerate([*hits, *[True] * missed]) if hit}
    run = {f"d{rank}": float(-rank) for rank in range(len(hits))}
    names = {"map": ir_measures.AP, "rprec": ir_measures.Rprec, "p@5": ir_measures.P @ 5, "p@50": ir_measures.P @ 50}
    expected = ir_measures.calc_aggregate(names.values(), {"q": judged}, {"q": run})
    found = ranking_measures(np.array([hits]), np.array([len(judged)]), (5, 50))
    assert {name: found[name][0] for name in names} == pytest.approx({name: expected[m] for name, m in names.items()})


def test_wordnet_moby_and_both_keep_to_nouns(own_data):
    (own_data / "moby").mkdir()
    moby = b"animal,dog,happy,goose\r\nhappy,glad\r\ngoose,animal\r\n"
    (own_data / "moby" / "mthesaur.txt.xz").write_bytes(lzma.compress(moby))
    scores = evaluate.lexicon(on_circle(ANGLES))
    assert list(by_metric(scores)) == ["map", "rprec", "p@1", "p@5", "p@10", "p@50", "p@100"]
    # `animal` has dog, then beast; `beast` has dog, cat, then animal.
    expected = {"wordnet": (1 / 2 + 1 / 3) / 2, "moby": 1, "wordnet+moby": (1 + 1 / 3) / 2}
    assert {score.dataset: score.value for score in scores if score.metric == "map"} == pytest.approx(expected)
    assert by_metric(scores, "moby")["map"].coverage == 1 / 2
    assert all(score.low <= score.value <= score.high and not score.details["circular"] for score in scores)
    narrowed = evaluate.lexicon(on_circle(ANGLES), "wordnet", vocab=["Animal", "beast", "cat"])
    assert by_metric(narrowed)["map"].value == (1 + 1 / 2) / 2


def test_a_model_of_the_reference_is_marked_circular(tmp_path, capsys):
    path = write(tmp_path / "mine.txt", "dog,cat\n")
    for name, kind, expected in (("wn31", "wordnet", [True, False]), ("mine", "triples", [False, True])):
        scores = evaluate.lexicon(on_circle(ANGLES, sources=(SourceRecord(name, kind, ""),)), "wordnet", path)
        assert [score.details["circular"] for score in scores if score.metric == "map"] == expected
        assert "circular" in capsys.readouterr().err


def test_sparse_thesaurus_on_a_users_list_and_against_vectors(tmp_path):
    path = write(tmp_path / "mine.tsv", "dog\tcat\tfood\tzebra\ncat\tdog\n")
    model = listing({"dog": ["cat", "wolf", "happy", "food"], "cat": []})
    scores = by_metric(evaluate.lexicon(model, path))
    assert (scores["map"].value, scores["p@1"].value, scores["rprec"].value) == ((1 + 2 / 4) / 2 / 2, 1 / 2, 1 / 4)
    # Without `wolf`, which the vectors lack. They put happy, cat, food after dog, and dog first after cat.
    paired = by_metric(evaluate.lexicon(model, path, against=on_circle(ANGLES)))["map_difference"]
    assert paired.value == pytest.approx((1 + 2 / 3) / 4 - ((1 / 2 + 2 / 3) / 2 + 1) / 2)


def test_breakdown_correlates_precision_with_frequency(tmp_path):
    words = [f"w{number}" for number in range(8)]
    model = listing({word: [*"abcdefgh"[:rank], "hit"] for rank, word in enumerate(words)})
    path = write(tmp_path / "mine.tsv", "".join(f"{word}\thit\n" for word in words))
    counts = [9, 8, 6, 7, 4, 3, 2, 1]
    corpus = write(tmp_path / "corpus.txt", "".join(f"{w} " * count for w, count in zip(words, counts, strict=True)))
    scores, precisions = evaluate.lexicon(model, path, by="frequency", corpus=corpus), 1 / np.arange(1, 9)
    found = by_metric(scores, "mine frequency")
    for metric, test in (("pearson", stats.pearsonr), ("spearman", stats.spearmanr), ("kendall", stats.kendalltau)):
        assert (found[metric].value, found[metric].details["p"]) == pytest.approx(tuple(test(counts, precisions)))
        assert found[metric].low < found[metric].value < found[metric].high
    assert by_metric(scores, "mine frequency<=2")["map"].value == pytest.approx((1 / 7 + 1 / 8) / 2)


@pytest.mark.parametrize(
    "content",
    [
        "dog,cat,ice cream,null\ncat,dog\nnan,null,dog\n",
        "\ufeffDog;cat;Ice_cream;null\r\ncat;dog;;\r\n;;;\r\nnan;null;dog;\r\n",
        "dog cat ice_cream null\ncat dog\nnan null dog",
        "word\tsynonym\tscore\ndog\tcat\t0.5\ndog\tice cream\t1\ndog\tnull\t1\ncat\tdog\t1\nnan\tnull\t1\nnan\tdog\t1",
        "Word\tSynonyms\ndog\tcat, ice cream, null\ncat\tdog\nnan\tnull, dog\n",
        'word,synonyms\ndog,"cat, ice cream, null"\ncat,dog\nnan,"null, dog"\n',
        "synonyms;word;notes\ncat, ice cream, null;dog;checked\ndog;cat;\nnull, dog;nan;odd\n",
        "0,dog,cat,ice cream,null\n1,cat,dog\n2,nan,null,dog\n",
        ",word,syn1,syn2,syn3\n0,dog,cat,ice cream,null\n1,cat,dog,,\n2,nan,null,dog,\n",
        "dog: cat, ice cream, null\ncat: dog\nnan: null, dog\n",
    ],
)
def test_layouts_give_the_same_lists(tmp_path, content):
    assert read_lists(write(tmp_path / "lists.txt", content)) == LISTS


def test_a_comma_inside_a_cell_is_text_where_neighbours_have_cells_of_their_own(tmp_path):
    path = write(tmp_path / "places.tsv", "Paris, France\tLyon, France\tNice\nRome\tMilan\n")
    assert read_lists(path) == {"paris, france": {"lyon, france", "nice"}, "rome": {"milan"}}


def test_a_header_that_leaves_the_entry_in_doubt_is_refused(tmp_path):
    for content in ("word,term,synonyms\na,b,c\n", "n,left,right\n1,dog,cat\n2,cat,dog\n"):
        with pytest.raises(KgembedError, match="head the entries' column"):
            read_lists(write(tmp_path / "lists.csv", content))


def test_a_model_without_the_references_words_has_no_score():
    for model in (on_circle({"zebra": 0}), listing({"zebra": ["horse"]})):
        scores = evaluate.lexicon(model, "wordnet", against=on_circle(ANGLES), by="polysemy")
        assert all(np.isnan(score.value) and score.coverage == 0 for score in scores)


def test_mistakes_are_named(tmp_path):
    with pytest.raises(KgembedError, match="a word and its neighbours"):
        evaluate.lexicon(on_circle(ANGLES), write(tmp_path / "words.txt", "dog\ncat\n"))
    with pytest.raises(KgembedError, match="unknown part of speech"):
        evaluate.lexicon(on_circle(ANGLES), "wordnet", pos="x")


def test_wordnet_is_cached_and_a_damaged_cache_is_rebuilt(tmp_path, cli):
    write_vectors(on_circle(ANGLES).vectors, tmp_path / "vectors.txt")
    assert english().synonyms("glad", "a") == ["cheerful"]
    (cached,) = kgembed.support.folders.cache().glob("wordnet/*.npz")
    whole = cached.read_bytes()
    cached.write_bytes(whole[:100])
    rows = cli.json("evaluate", "lexicon", tmp_path / "vectors.txt", "wordnet", "--by", "polysemy")
    assert rows[0]["value"] == pytest.approx(5 / 12)
    assert len(cached.read_bytes()) == len(whole)
