import shutil
import zipfile

import numpy as np
import pytest
import torch
from evaluation_fixtures import by_metric, write
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from kgembed import KgembedError, Model, Vectors, evaluate
from kgembed.evaluate.sentence_tasks import classifier
from kgembed.evaluate.sentence_tasks import metrics as our_metrics
from kgembed.evaluate.sentence_tasks.examples import read_examples
from kgembed.evaluate.sentence_tasks.sets import read_tasks
from kgembed.vector_files import write_vectors

NLI = ("contradiction", "entailment", "neutral")
# A word's letter is its class, and its vector says so. Training and test rows share no such word.
WORDS = [f"{letter}{number}" for letter in "abc" for number in range(40)]
_MATRIX = np.repeat(np.eye(3, 8), 40, axis=0) + np.random.default_rng(0).normal(0, 0.05, (120, 8))
MODEL = Model({"word": Vectors(WORDS, _MATRIX)}, name="telling")
BLIND = Model({"word": Vectors(WORDS, np.ones((120, 8)))}, name="blind")
TRAIN, TEST = range(20), range(20, 40)


@pytest.fixture(autouse=True)
def quick_training(monkeypatch):
    monkeypatch.setattr(classifier, "RATE", 3e-3)
    monkeypatch.setattr(classifier, "PATIENCE", 2)


def rows(template, numbers, letters="aab", labels="01", repeat=1):
    found = [template.format(word=f"{c}{n}", label=labels["abc".index(c)]) for n in numbers for c in letters]
    return "".join(found * repeat)


def task(folder, header="sentence\tlabel\n", template="{word}\t{label}\n"):
    write(folder / "train.tsv", header + rows(template, TRAIN, repeat=8))
    write(folder / "dev.tsv", header + rows(template, TEST))
    return folder


def nli_file(path, header):
    return write(path, header + rows("{word}\t{word}\t{label}\n", TRAIN, "abc", NLI, 6))


@pytest.fixture
def glue_folder(own_data):
    header = "Lexical Semantics\tPredicate-Argument Structure\tLogic\tKnowledge\tDomain\tPremise\tHypothesis\tLabel\n"
    tagged = rows("\t\tNegation;Temporal\t\tNews\t{word}\t{word}\t{label}\n", TEST[:5], "abc", NLI)
    others = rows("Factivity\t\tNegation\t\tNews\t{word}\t{word}\t{label}\n", TEST[5:], "abc", NLI)
    write(own_data / "glue" / "diagnostic" / "diagnostic-full.tsv", header + tagged + others)
    nli_file(own_data / "glue" / "SICK" / "SICK_train.txt", "sentence_A\tsentence_B\tentailment_judgment\n")
    return own_data / "glue"


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=20))
def test_metrics_are_scikit_learns_averaged_over_runs(table):
    values = np.array(table)
    for ours, theirs, shown in (
        (our_metrics.mcc, metrics.matthews_corrcoef, values),
        (our_metrics.accuracy, metrics.accuracy_score, values),
        (our_metrics.f1, metrics.f1_score, values % 2),
    ):
        expected = np.mean([theirs(shown[:, 0], shown[:, run]) for run in (1, 2)])
        assert ours(np.stack([shown, shown[::-1]])) == pytest.approx([expected] * 2, abs=1e-6)


def test_vectors_that_tell_the_class_beat_both_baselines_and_a_blind_model(tmp_path):
    state = torch.get_rng_state()
    scores = by_metric(evaluate.glue(MODEL, task(tmp_path / "moods"), seeds=2, against=BLIND), "moods")
    assert (scores["accuracy"].value, scores["accuracy"].coverage) == (1, 1)
    assert scores["accuracy_majority"].value == pytest.approx(2 / 3)
    assert scores["accuracy_random"].low < scores["accuracy_random"].value < 0.8
    assert scores["accuracy_random"].details["seed_sd"] > 0
    assert scores["accuracy_difference"].details["p"] < 0.01
    assert torch.equal(state, torch.get_rng_state())


def test_predictions_depend_on_neither_the_reported_labels_nor_the_scale(tmp_path):
    random = np.random.default_rng(0).normal(size=(120, 8))
    folder = task(tmp_path / "task")
    (before,) = evaluate.glue(Model({"word": Vectors(WORDS, random)}), folder, seeds=1, baselines=False)
    write(folder / "dev.tsv", "sentence\tlabel\n" + rows("{word}\t{label}\n", TEST, labels="10"))
    (after,) = evaluate.glue(Model({"word": Vectors(WORDS, 64 * random)}), folder, seeds=1, baselines=False)
    assert 0 < before.value == pytest.approx(1 - after.value)


def test_diagnostic_set_by_category_and_tag_names_its_training_set(glue_folder):
    scores = evaluate.glue(MODEL, "diagnostic", seeds=1, baselines=False)
    assert {score.dataset.removeprefix("diagnostic"): score.details["rows"] for score in scores} == {
        "": 60,
        "/Lexical Semantics": 45,
        "/Lexical Semantics/Factivity": 45,
        "/Logic": 60,
        "/Logic/Negation": 60,
        "/Logic/Temporal": 15,
    }
    assert {(s.metric, round(s.value, 6), s.details["trained_on"]) for s in scores} == {("mcc", 1, "SICK")}
    nli_file(glue_folder / "MNLI" / "train.tsv", "sentence1\tsentence2\tgold_label\n")
    assert [read_tasks("diagnostic", nli=nli)[0].trained_on for nli in (None, "sick")] == ["MNLI", "SICK"]


def test_layouts_are_told_from_the_files(glue_folder, tmp_path):
    task(glue_folder / "grammar", "", "src\t{label}\t\t{word} is\n")
    task(
        glue_folder / "same", "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n", '{label}\t1\t2\t" {word}\t{word}\n'
    )
    with zipfile.ZipFile(glue_folder / "SST-2.zip", "w") as archive:
        for file in task(tmp_path / "SST-2").iterdir():
            archive.write(file, f"SST-2/{file.name}")
        archive.writestr("SST-2/original/dev.tsv", "something else")
    found = {t.name: (t.test.metrics, len(t.test.texts[0]), len(t.train.texts)) for t in read_tasks(glue_folder)}
    assert found == {
        "sst2": (("accuracy",), 1, 480),
        "diagnostic": (("mcc",), 2, 360),
        "grammar": (("mcc", "accuracy"), 1, 480),
        "same": (("accuracy", "f1"), 2, 480),
    }
    held_out = shutil.copy(glue_folder / "grammar" / "train.tsv", glue_folder / "grammar" / "mine.tsv")
    assert len(read_tasks(held_out)[0].test.texts) == 480


def test_quotes_are_text_unless_a_spreadsheet_put_them_there(tmp_path):
    raw = 'sentence\tlabel\n" a , b\t0\nc "\t1\n"d" e\t1\n'
    saved = 'sentence\tlabel\r\n""" a , b"\t0\r\n"c """\t1\r\n"""d"" e"\t1\r\n'
    for content in (raw, saved, saved.replace("\t", ",")):
        assert read_examples(write(tmp_path / "dev.tsv", content)).texts == [('" a , b',), ('c "',), ('"d" e',)]


@pytest.mark.parametrize(
    ("dev", "message"),
    [
        ("index\tsentence\n0\ta1\n", "needs a header with `label`"),
        ("7\t1\ta1\ta2\n8\t0\tb1\ta2\n", "needs a header with `label`"),
        ("sentence\tlabel\tlabel\na1\t0\t1\n", "two columns headed 'label'"),
        ("sentence\tlabel\n", "no rows"),
        ("sentence\tlabel\na1\t0\nb1\t\n", "line 3: has no label"),
        ("sentence\tlabel\na1\t0.0\nb1\t1.0\nb2\t#N/A\n", "line 4: has no label like"),
        ("sentence\tlabel\na1\tyes\n", "no training row has the label 'yes'"),
        ("sentence1\tsentence2\tlabel\na1\ta2\t0\n", "the same columns"),
    ],
)
def test_mistakes_are_named(tmp_path, dev, message):
    write(task(tmp_path) / "dev.tsv", dev)
    with pytest.raises(KgembedError, match=message):
        evaluate.glue(MODEL, tmp_path)


def test_words_in_devanagari_stay_whole(tmp_path):
    for name in ("train.tsv", "dev.tsv"):
        write(tmp_path / name, "sentence\tlabel\n" + "कुत्ता अच्छा।\t1\nबिल्ली अच्छी।\t0\n" * 5)
    model = Model({"word": Vectors(["कुत्ता", "बिल्ली", "अच्छा"], np.eye(3))})
    assert evaluate.glue(model, tmp_path, seeds=1, baselines=False)[0].coverage == 3 / 4


def test_command(tmp_path, cli):
    write_vectors(MODEL.vectors, tmp_path / "vectors.txt")
    found = cli.json("evaluate", "glue", tmp_path / "vectors.txt", task(tmp_path / "mine"), "--seeds", "1")
    assert [row["metric"] for row in found] == ["accuracy", "accuracy_majority", "accuracy_random"]
    assert found[0]["value"] > 0.9


def test_real_tasks_lose_no_row(data):
    sizes = {task.name: (len(task.train.texts), len(task.test.texts)) for task in read_tasks("CoLA", "MRPC", "RTE")}
    assert sizes == {"cola": (8551, 1043), "mrpc": (3668, 408), "rte": (2490, 277)}
