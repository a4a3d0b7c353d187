import gzip
import math
from collections import Counter
from dataclasses import fields

import numpy as np
import pytest
from evaluation_fixtures import TWINS, twin_sentences, twin_text, write
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import kgembed
from kgembed import KgembedError, store
from kgembed.corpora.corpus import read_corpus
from kgembed.methods.thesaurus import Settings, ThesaurusOptions, train_thesaurus
from kgembed.methods.thesaurus.contexts import Entries, window_contexts
from kgembed.methods.thesaurus.settings import DENSE, SPARSE
from kgembed.methods.thesaurus.weightings import WEIGHTINGS, ContextCounts
from kgembed.methods.thesaurus.word2vec import keeping_chances, sentence_pieces

pytestmark = pytest.mark.usefixtures("own_data")

CONLLU = """\
# text = Dogs don't eat at home.
1	Dogs	dog	NOUN	NNS	_	4	nsubj	_	_
2-3	don't	_	_	_	_	_	_	_	_
2	do	do	AUX	VBP	_	4	aux	_	_
3	n't	not	PART	RB	_	4	advmod	_	_
4	eat	eat	VERB	VBP	_	0	root	_	_
4.1	eat	eat	VERB	VBP	_	_	_	4:conj	_
5	at	at	ADP	IN	_	6	case	_	_
6	home	home	NOUN	NN	_	4	obl	_	_
7	.	.	PUNCT	.	_	4	punct	_	_
"""


@pytest.fixture
def text(tmp_path):
    return twin_text(tmp_path)


@pytest.fixture
def treebank(tmp_path):
    arcs = (("DET", 3, "det"), ("ADJ", 3, "amod"), ("NOUN", 4, "nsubj"), ("VERB", 0, "root"))
    lines = [
        f"{number}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n" + "\n" * (number == 4)
        for words in twin_sentences()
        for number, (word, (tag, head, relation)) in enumerate(zip(words, arcs, strict=True), 1)
    ]
    return write(tmp_path / "made-up.conllu", "".join(lines))


def nearest_word(model, word):
    if model.neighbour_lists:
        return model.keys[model.neighbour_lists.rows[model.find(word), 0]]
    return model.vectors.most_similar(word)[0][0]


def words_of(corpus):
    return [corpus.words[token] for token in corpus.tokens]


@pytest.mark.parametrize("weighting", SPARSE + DENSE)
def test_words_with_the_same_contexts_are_nearest_and_runs_repeat(weighting, text, treebank):
    corpus = treebank if weighting == "synt" else text
    model, again = (train_thesaurus(corpus, weighting=weighting, dim=40, epochs=30, threads=1) for _ in range(2))
    assert sorted(model.keys) == sorted(word for pair in TWINS for word in pair)
    assert [(word, nearest_word(model, word)) for word, _ in TWINS] == TWINS
    numbers = [each.vectors.matrix if each.spaces else each.neighbour_lists.scores for each in (model, again)]
    assert np.array_equal(*numbers)


def by_the_book(weighting, counts, query, document):
    """Each model's formula, one context at a time."""
    size, total, score = len(counts), counts.sum(), 0.0
    length, mean_length = counts[document].sum(), total / size
    for qtf, tf, column in zip(counts[query], counts[document], counts.T, strict=True):
        if qtf and tf:
            df, p = np.count_nonzero(column), column.sum() / total
            idf = max(0, math.log((size - df + 0.5) / (df + 0.5)))
            asked = 1001 * qtf / (1000 + qtf)
            score += {
                "okapi": asked * idf * 3 * tf / (tf + 2 * (0.25 + 0.75 * length / mean_length)),
                "adjusted-okapi": asked * idf**2 * 3 * tf / (tf + 2 * length / mean_length),
                "dirichlet": qtf * max(0, math.log(1 + tf / (25 * p)) + math.log(25 / (length + 25))),
                "hiemstra": qtf * math.log((0.55 * tf / length + 0.45 * p) / (0.45 * p)),
            }[weighting]
    return score


@pytest.mark.parametrize("weighting", ["okapi", "adjusted-okapi", "dirichlet", "hiemstra"])
@given(seed=st.integers(0, 2**32 - 1))
def test_weights_multiply_to_the_published_formula(weighting, seed):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 9, (6, 8)) * (random.random((6, 8)) < 0.35) + np.eye(6, 8)
    queries, documents = WEIGHTINGS[weighting](ContextCounts(csr_array(counts)), Settings())
    expected = [[by_the_book(weighting, counts, query, document) for document in range(6)] for query in range(6)]
    assert (queries @ documents.T).toarray() == pytest.approx(np.array(expected), rel=1e-4, abs=1e-5)


def test_cosine_weightings_follow_their_formulas():
    counts = np.array([[4.0, 1, 0], [1, 0, 2], [0, 3, 1], [0, 0, 5]])
    idf = np.log(4 / np.array([2, 2, 3]))
    chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    formulas = {
        "tfidf": counts * idf,
        "adjusted-tfidf": np.log1p(counts) * idf**2,
        "base": np.log(np.maximum(counts / chance, 1)),
    }
    for weighting, cells in formulas.items():
        weights, _ = WEIGHTINGS[weighting](ContextCounts(csr_array(counts)), Settings())
        assert weights.toarray() == pytest.approx(cells / np.linalg.norm(cells, axis=1, keepdims=True), abs=1e-6)


def test_rerank_demotes_a_neighbour_that_mostly_occurs_elsewhere(tmp_path):
    lines = ["u1 dog v1", "u2 dog v2", "u3 dog v3"] * 20 + ["u1 cat v1", "u2 cat v2"] * 20 + ["u1 puppy v1"] * 20
    lines += ["u1 goose v1", "u2 goose v2", "u3 goose v3"] * 8 + ["the goose is"] * 120
    lines += [f"the {word} is" for word in ("food", "person", "entity", "animal")] * 4000
    corpus = write(tmp_path / "corpus.txt", "\n".join(lines))
    found = [nearest_word(train_thesaurus(corpus, weighting=name), "dog") for name in ("base", "rerank")]
    assert found == ["goose", "cat"]


def test_plain_text_becomes_base_forms_in_sentences(tmp_path):
    path = write(tmp_path / "a.txt", '<doc id="1" title="Cat">\r\nThe geese, "happy" dogs. Frank\'s cat!\r\n</doc>\r\n')
    corpus = read_corpus(path)
    assert " ".join(word or "|" for word in words_of(corpus)).strip("| ") == "the goose happy dog | frank cat"
    nouns = [corpus.words[token] for token in corpus.tokens[corpus.is_noun]]
    assert nouns == ["goose", "dog", "frank", "cat"]


def test_contexts_carry_their_position_and_stop_at_the_sentence(tmp_path):
    corpus = read_corpus(write(tmp_path / "a.txt", "one two three dog four. five cat"))
    entries = Entries.of(corpus, Settings(min_count=1))
    contexts = window_contexts(corpus, entries, 2)
    found = [{divmod(c, len(corpus.words)) for c in row if c >= 0} for row in contexts.tolist()]
    named = [{((-1, 1, -2, 2)[slot], corpus.words[word]) for slot, word in row} for row in found]
    assert named == [{(-2, "two"), (-1, "three"), (1, "four")}, {(-1, "five")}]


def test_other_scripts_keep_their_words_whole(tmp_path):
    corpus = read_corpus(write(tmp_path / "a.txt", "किताब Blåbær cafe\u0301"), "hi")
    assert [word for word in words_of(corpus) if word] == ["किताब", "blåbær", "café"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.strip])
def test_conllu_gives_lemmas_nouns_and_arcs(tmp_path, saved):
    corpus = read_corpus(write(tmp_path / "a.txt", saved(CONLLU)))
    words = np.array(words_of(corpus))
    assert words.tolist() == ["", "dog", "do", "not", "eat", "at", "home", ""]
    assert words[corpus.is_noun].tolist() == ["dog", "home"]
    arcs = set(zip(words[corpus.parse.dependents], words[corpus.parse.heads], strict=True))
    assert arcs == {("dog", "eat"), ("do", "eat"), ("not", "eat"), ("at", "home"), ("home", "eat")}


def test_malt_tab_takes_base_forms_from_wordnet(tmp_path):
    corpus = read_corpus(write(tmp_path / "a.dp", "Geese\tNNS\t2\nbark\tVBP\t0\n#\t#\t2\n\nFrank\tNNP\t0\n"))
    assert words_of(corpus) == ["", "goose", "bark", "", "frank", ""]
    assert corpus.is_noun.sum() == 1


def test_a_folder_of_compressed_parts_is_the_same_corpus(text, tmp_path):
    lines = text.read_text().split("\n")
    write(tmp_path / "parts" / "a.txt", "\n".join(lines[:700]))
    write(tmp_path / "parts" / ".DS_Store", "\0")
    (tmp_path / "parts" / "b.txt.gz").write_bytes(gzip.compress("\n".join(lines[700:]).encode()))
    whole, parts = (train_thesaurus(path).neighbour_lists for path in (text, tmp_path / "parts"))
    assert whole.keys == parts.keys
    assert whole.scores == pytest.approx(parts.scores)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("\n", {}, "holds no text"),
        ("the dog and the cat", {}, "lower `min_count`"),
        ("dog\ncat\n", {"min_count": 1}, "running text"),
        ("a dog\na cat\n", {"min_count": 1}, "give more text"),
        ("a dog", {"weighting": "synt"}, "needs a parsed corpus"),
        ("en hund", {"lang": "da"}, "entries='all'"),
        ("a dog", {"weighting": "glove"}, "unknown `weighting`"),
        ("a dog", {"holdout": 0.1}, "no links"),
        (CONLLU[: CONLLU.index("4\teat")], {}, "line 2: the head is past"),
        (CONLLU[:-20], {}, "line 10: the head is not"),
        pytest.param(f"dogs\tNNS\t{'9' * 5000}\n", {}, "line 1: the head is not", id="huge head"),
        (CONLLU.replace("5\tat", "9\tat"), {}, "line 8: is not word 5"),
    ],
)
def test_mistakes_are_named(tmp_path, content, options, message):
    with pytest.raises(KgembedError, match=message):
        train_thesaurus(write(tmp_path / "corpus.txt", content), **options)


def test_all_entries_need_no_wordnet(text, monkeypatch):
    monkeypatch.setattr("kgembed.corpora.english.read_source", None)
    model = train_thesaurus(text, lang="da", entries="all")
    counts = Counter(word for words in twin_sentences() for word in words)
    assert dict(zip(model.keys, model.parameters["frequency"], strict=True)) == counts
    assert nearest_word(model, "dog") == "cat"


def test_a_saved_sparse_thesaurus_scores_pairs_that_its_lists_lack(text, tmp_path):
    path = store.save_model(train_thesaurus(text, name="lists", neighbours=1, weighting="base"))
    pairs = write(tmp_path / "pairs.tsv", "dogs\tcat\t9\ndog\tfood\t1\ndog\tdog\t10\n")
    (score,) = kgembed.evaluate.similarity("lists", pairs)
    assert (score.value, score.coverage) == pytest.approx((1, 1))
    with pytest.raises(KgembedError, match="neighbour lists, not vectors"):
        kgembed.evaluate.glue("lists")
    path.unlink()


def test_subsampling_thins_out_only_frequent_words():
    chances = keeping_chances(np.array([899_000, 100_000, 1000]))
    assert chances[1:] == pytest.approx([0.1 + 0.01, 1])


@given(st.lists(st.integers(0, 130), min_size=1))
def test_pieces_hold_every_word_once_and_stay_in_their_sentence(sentence_lengths):
    tokens = np.array([0, *(token for length in sentence_lengths for token in [1] * length + [0])])
    starts, lengths = sentence_pieces(tokens)
    covered = [at for start, length in zip(starts, lengths, strict=True) for at in range(start, start + length)]
    assert covered == np.flatnonzero(tokens).tolist()
    assert lengths.max(initial=0) <= 40


@pytest.mark.parametrize("weighting", DENSE)
def test_an_entry_with_no_word_beside_it_gets_no_vector(weighting, text):
    text.write_text(text.read_text() + "\nentity\n" * 20 + "\nfrank\n" * 20)
    with_company = {word for words in twin_sentences() for word in words}
    assert set(train_thesaurus(text, weighting=weighting, dim=8, entries="all").keys) <= with_company


def test_every_setting_is_a_typed_option():
    assert {field.name for field in fields(Settings)} - set(ThesaurusOptions.__annotations__) == {"holdout"}
