"""What a restriction means for an export, and for training."""

import numpy as np
import pytest

import kgembed
from kgembed import KgembedError


@pytest.mark.parametrize("method", ["fuse", "mf"])
def test_listed_words_get_the_whole_graphs_vectors(mini, method, capsys):
    whole = kgembed.train(mini.export(), method, dim=8)
    model = mini.train(method, vocab=["Puppies", "goose", "glad", "xyzzy"], dim=8, write=False)
    assert model.keys == ["glad", "goose", "puppy"]
    assert np.allclose(
        [model.vectors[key] for key in model.keys], [whole.vectors[key] for key in model.keys], atol=1e-5
    )
    assert "'xyzzy'" in capsys.readouterr().err


def test_vocab_size_hides_nothing_from_fuse_and_is_a_subgraph_for_mf(mini):
    cut, whole = mini.export(vocab_size=6), kgembed.train(mini.export(), "fuse", dim=8)
    expected = [whole.vectors[key] for key in cut.keys]
    assert np.allclose(mini.train("fuse", vocab_size=6, dim=8, write=False).vectors.matrix, expected, atol=1e-5)
    assert np.allclose(mini.train("fuse", cut, dim=8, write=False).vectors.matrix, expected, atol=1e-5)
    assert mini.export_for("mf", vocab_size=6).checksum == cut.checksum
    with pytest.raises(KgembedError, match="narrows an export"):
        mini.train("mf", cut, vocab_size=3)


def test_every_listed_word_is_kept_or_named(mini, tmp_path, capsys):
    (tmp_path / "n.csv").write_text("cue,response,count\ndog,leash,3\n")
    mini.ingest("swow", tmp_path / "n.csv")
    assert mini.export("wordnet,swow", vocab=["dog", "leash"]).keys == ["dog", "leash"]
    assert mini.vocabulary("wordnet,swow", vocab_size=2, keep=["leash", "xyzzy"]) == ["leash", "animal"]
    assert "'xyzzy'" in capsys.readouterr().err
    assert mini.vocabulary(vocab=["bark", "cat"], pos="v") == ["bark"]
    assert "'cat'" in capsys.readouterr().err


def test_s_means_satellites(mini):
    assert mini.export(pos="s").keys == ["cheerful", "glad"]
    assert mini.export(pos="a").keys == ["cheerful", "glad", "happy", "sad"]


def test_coverage_counts_the_test_triples_that_a_cut_drops(db, tmp_path):
    for split, text in {"train": "a b\nb c\nc a\nc d\n", "test": "b a\na d\nd b\n"}.items():
        (tmp_path / f"{split}.txt").write_text(text.replace(" ", "\tr\t"))
    db.ingest("triples", tmp_path, name="t")
    assert db.export("t", vocab_size=3).selection.cut_triples == (1, 0, 2)
    model = db.train("mf", "t", vocab_size=3, dim=2, write=False)
    assert kgembed.evaluate.links(model)[0].coverage == pytest.approx(1 / 3)
