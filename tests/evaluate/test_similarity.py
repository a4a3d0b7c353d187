import gzip
import math

import numpy as np
import pytest
from evaluation_fixtures import on_circle, write
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from kgembed import KgembedError, evaluate
from kgembed.evaluate.word_pairs.scoring import spearman_score
from kgembed.evaluate.word_pairs.sets import read_pairs
from kgembed.support.provenance import SourceRecord
from kgembed.vector_files import write_vectors

MODEL = on_circle({"dog": 0, "puppy": 10, "cat": 35, "ice cream": 80, "null": 170}, name="circle")
PAIRS = [("dog", "puppy", 9.5), ("Dogs", "cat", 4.25), ("dog", "ice_cream", 5.0), ("dog", "null", 0.5)]


def lines(template, pairs=PAIRS):
    return "".join(template.format(*pair) for pair in pairs)


def test_score_is_over_the_covered_pairs(tmp_path):
    path = write(tmp_path / "mine.tsv", lines("{}\t{}\t{}\n", [*PAIRS, ("dog", "zebra", 3)]))
    (score,) = evaluate.similarity(MODEL, path)
    assert (score.dataset, score.metric, score.coverage) == ("mine", "spearman", 4 / 5)
    assert score.value == pytest.approx(1 - 6 * 2 / (4 * 15))
    assert -1 < score.low < score.value < score.high < 1


def test_a_model_of_associations_takes_words_as_typed(tmp_path):
    model = on_circle({"dog": 0, "puppy": 10, "cat": 35}, sources=(SourceRecord("swow", "associations", ""),))
    assert evaluate.similarity(model, write(tmp_path / "a.tsv", lines("{}\t{}\t{}\n")))[0].coverage == 1 / 4


def test_nothing_covered_is_no_score(tmp_path):
    (score,) = evaluate.similarity(MODEL, write(tmp_path / "a.tsv", "x\ty\t1\nx\tz\t2\n"))
    assert math.isnan(score.value)
    assert score.coverage == 0


@pytest.mark.parametrize(
    "content",
    [
        lines("{} {} {}\r\n"),
        "\ufeffWord 1,Word 2,Human (mean)\n" + lines("{},{},{}\n"),
        "word1\tword2\tPOS\tSimLex999\tconc\n" + lines("{}\t{}\tN\t{}\t1\n"),
        lines("{}\t{}\tV\t{}\tSYNONYMS\n"),
        lines("{}-n {}-j {}\n"),
        "score,word2,word1\n" + lines("{2},{1},{0}\n"),
        "My ratings\n\nord;ord;score\n" + lines("{};{};{}\n").replace(".", ",") + ";;\n",
        "# a comment\n" + lines('"{}","{}","{}"\n'),
    ],
)
def test_layouts_give_the_same_pairs(tmp_path, content):
    pairs = read_pairs(write(tmp_path / "pairs.txt", content), "pairs")
    assert [(*words, rating) for words, rating in zip(pairs.words, pairs.ratings, strict=True)] == PAIRS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("dog\tcat\n", "two words and a rating"),
        (lines("{}\t{}\t{}\n") + "dog\tcat\thigh\n", "line 5"),
        (lines("{}\t{}\t{}\n") + "dog\tc", "line 5"),
    ],
)
def test_a_bad_file_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(KgembedError, match=message):
        evaluate.similarity(MODEL, write(tmp_path / "pairs.tsv", content))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=4, max_size=30))
def test_spearman_is_scipys_and_inside_its_interval(rows):
    first, second = np.array(rows, float).T
    score = spearman_score("", first, second)
    if np.ptp(first) and np.ptp(second):
        assert score.value == pytest.approx(stats.spearmanr(first, second).statistic)
        assert -1 <= score.low <= score.value <= score.high <= 1
    else:
        assert math.isnan(score.value)


def test_known_names_folders_and_vector_files(own_data, tmp_path, cli):
    write(own_data / "similarity" / "rg65.tsv", lines("{}\t{}\t{}\n"))
    (own_data / "similarity" / "mine.csv.gz").write_bytes(gzip.compress(lines("{},{},{}\n").encode()))
    write_vectors(MODEL.vectors, tmp_path / "vectors.txt")
    rows = cli.json("evaluate", "similarity", tmp_path / "vectors.txt", "RG-65", own_data / "similarity")
    assert [(row["dataset"], row["value"]) for row in rows] == [
        (n, pytest.approx(0.8)) for n in ("rg65", "mine", "rg65")
    ]
    assert set(rows[0]) >= {"dataset", "metric", "value", "coverage", "low", "high"}
    with pytest.raises(KgembedError, match="nor a known set"):
        evaluate.similarity(MODEL, "simlex1000")


def test_polysemy_and_frequency_narrow_the_pairs(own_data, tmp_path):
    pairs = [("puppy", "cat", 9), ("cat", "null", 2), ("puppy", "null", 1), ("dog", "puppy", 0), ("dog", "cat", 1)]
    path = write(tmp_path / "a.tsv", lines("{}\t{}\t{}\n", pairs))
    whole, few_senses, *_ = evaluate.similarity(MODEL, path, by="polysemy")
    assert (few_senses.dataset, few_senses.coverage, few_senses.value) == ("a polysemy<=2", 3 / 5, pytest.approx(1))
    assert whole.value < 0
    corpus = write(tmp_path / "corpus.txt", "Dogs, dogs, a dog and a cat. A puppy, a null.")
    _, rare, *_ = evaluate.similarity(MODEL, path, by="frequency", corpus=corpus)
    assert (rare.dataset, rare.details["items"], rare.value) == ("a frequency<=1", 3, pytest.approx(1))
    with pytest.raises(KgembedError, match="by='frequency'"):
        evaluate.similarity(MODEL, path, corpus=corpus)


def test_paired_test_tells_a_good_model_from_a_poor_one_on_shared_pairs(tmp_path):
    random = np.random.default_rng(0)
    angles = {f"w{number}": angle for number, angle in enumerate(np.linspace(0, 170, 60))}
    noisy = on_circle({word: angle + random.normal(0, 40) * (angle > 0) for word, angle in list(angles.items())[:50]})
    path = write(tmp_path / "a.tsv", lines("{}\t{}\t{}\n", [("w0", word, -angle) for word, angle in angles.items()]))
    _, better = evaluate.similarity(on_circle(angles), path, against=noisy)
    assert better.metric == "spearman_difference"
    assert better.value == pytest.approx(1 - evaluate.similarity(noisy, path)[0].value)
    assert (better.low > 0, better.details["p"] < 0.01, better.coverage) == (True, True, pytest.approx(50 / 60))
    _, same = evaluate.similarity(noisy, path, against=noisy)
    assert (same.value, same.details["p"]) == (0, 1)


def test_published_files_equal_their_plain_copies(data):
    for plain, original in (("simlex999.tsv", "SimLex-999.txt"), ("men.tsv", "MEN_dataset_natural_form_full")):
        ours, theirs = (read_pairs(data / "similarity" / name, "") for name in (plain, f"original/{original}"))
        assert (ours.words, ours.ratings.tolist()) == (theirs.words, theirs.ratings.tolist())
