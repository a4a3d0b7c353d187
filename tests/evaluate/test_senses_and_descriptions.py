"""`evaluate senses`, `evaluate descriptions`, and embedding in `evaluate similarity`."""

import pytest

import kgembed
from kgembed import KgembedError, evaluate

XML = """<corpus lang="en"><text id="d000"><sentence id="d000.s000">
<wf lemma="the" pos="DET">The</wf>
<instance id="d000.s000.t000" lemma="dog" pos="NOUN">dogs</instance>
<instance id="d000.s000.t001" lemma="bark" pos="VERB">barked</instance>
<instance id="d000.s000.t002" lemma="unicorn" pos="NOUN">unicorns</instance>
<instance id="d000.s000.t003" lemma="frank" pos="NOUN">Frank</instance>
</sentence></text></corpus>"""
KEYS = """d000.s000.t000 cat%1:05:00:: dog%1:05:00::
d000.s000.t001 bark%2:05:00::
d000.s000.t002 unicorn%1:05:00::
d000.s000.t003 goose%1:05:00::
"""


@pytest.fixture(scope="module")
def model(mini_graph):
    return kgembed.train(mini_graph, dim=16)


@pytest.fixture
def tagged(tmp_path):
    (tmp_path / "small.data.xml").write_text(XML)
    (tmp_path / "small.gold.key.txt").write_text(KEYS)
    return tmp_path / "small.data.xml"


def test_f1_is_the_harmonic_mean_of_precision_and_recall(model, tagged):
    ours, first = evaluate.senses(model, tagged)
    precision, recall = 2 / 3, 2 / 4
    assert (ours.dataset, ours.metric, ours.coverage, first.metric) == ("small", "f1", 0.75, "f1_first_sense")
    assert ours.value == first.value == pytest.approx(2 * precision * recall / (precision + recall))
    *_, difference = evaluate.senses(model, tagged, against=model)
    assert (difference.metric, difference.value) == ("f1_difference", 0)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("small.data.xml", XML[:-9], "not well-formed XML"),
        ("small.data.xml", "<corpus/>", "has no <instance>"),
        ("small.gold.key.txt", "d000.s000.t000\n", "line 1: an instance's id must be followed"),
        ("small.gold.key.txt", "other dog%1:05:00::\n", "such as other"),
        ("small.gold.key.txt", "d000.s000.t000 bn:001n\n", "the wordnet that the keys are from"),
        ("small.gold.key.txt", None, "must lie beside it"),
    ],
)
def test_a_mistake_in_tagged_text_is_named(model, tagged, file, content, message):
    tagged.with_name(file).unlink()
    if content:
        tagged.with_name(file).write_text(content)
    with pytest.raises(KgembedError, match=message):
        evaluate.senses(model, tagged)


def test_a_word_that_is_missing_ranks_last(model, tmp_path):
    path = tmp_path / "clues.csv"
    path.write_text(
        'Definition,Word\n"an animal, and it barks",dog\nbeing in a happy state,happiness\na horned animal,unicorn\n'
    )
    scores = {score.metric: score for score in evaluate.descriptions(model, path)}
    assert scores["hits@10"].value == scores["hits@1"].coverage == pytest.approx(2 / 3)
    assert scores["hits@100"].value == pytest.approx(2 / 3)
    assert scores["hits@1"].value == pytest.approx(1 / 3)
    assert 1 < scores["median_rank"].value <= 10
    assert set(scores) >= {"hits@10_nearest", "median_rank_nearest"}


def test_descriptions_in_the_wrong_order_are_refused(model, tmp_path):
    (tmp_path / "clues.tsv").write_text("an animal that barks\tdog\nbeing in a happy state\thappiness\n")
    with pytest.raises(KgembedError, match="description,word"):
        evaluate.descriptions(model, tmp_path / "clues.tsv")
    assert evaluate.descriptions(model, tmp_path / "clues.tsv", columns="description,word")[1].value == 1


def test_similarity_embeds_what_a_model_with_senses_lacks(model, tmp_path):
    (tmp_path / "pairs.tsv").write_text("dog\tpuppy\t9\ncat\thappy\t1\nyoung dog\tpuppy\t8\nxqzzv\tdog\t2\n")
    (embedded,), (plain,) = (evaluate.similarity(model, tmp_path / "pairs.tsv", embed=each) for each in (None, False))
    assert (embedded.coverage, embedded.details["embedded"], plain.coverage) == (0.75, 1, 0.5)
