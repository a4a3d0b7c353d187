"""Reading other tools' vector files, and reading our own back."""

import gzip
import zipfile

import numpy as np
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgembed import KgembedError, Model, Vectors, load_model
from kgembed.support.provenance import Selection, SourceRecord
from kgembed.vector_files import read_vectors, word2vec_keys, write_vectors

KEYS = ["dog", "ice cream", "nan", "café", '"', "007"]
every_format = pytest.mark.parametrize("suffix", [".txt", ".bin", ".npz", ".parquet"])


def vectors_of(*keys):
    return Vectors(keys, np.random.default_rng(0).standard_normal((len(keys), 5)))


def contents(model):
    return {label: (space.keys, space.matrix.tolist()) for label, space in model.spaces.items()}, model.selection


@every_format
@pytest.mark.parametrize(
    "model",
    [
        Model({"word": vectors_of(*KEYS)}),
        Model({"word": vectors_of("hund", "blåbær")}, selection=Selection(langs=("da",))),
        Model({"word": vectors_of("gift@da", "gift@en", "ice cream@en")}, selection=Selection(langs=("da", "en"))),
        Model({"word": vectors_of("me@home", "you@it")}),
        Model({"entity": vectors_of("Paris", "paris", "New_York", "Los Angeles", "/c/en/x", "a\nb")}),
        Model({"entity": vectors_of("1", "2")}, selection=Selection(label="Product", key="id")),
        Model({"Product": vectors_of("8", "a:b"), "Category": vectors_of("8")}),
    ],
    ids=["words", "danish", "languages", "at signs", "entities", "own nodes", "labels"],
)
def test_a_model_reads_back_the_same(model, tmp_path, suffix):
    write_vectors(model, tmp_path / f"v{suffix}")
    assert contents(load_model(tmp_path / f"v{suffix}")) == contents(model)
    assert read_vectors(tmp_path / f"v{suffix}", limit=1).vectors.matrix.tolist() == model.vectors.matrix[:1].tolist()


@every_format
@settings(max_examples=25)
@given(
    keys=st.lists(
        st.text("aA_ @\t1.é\u0301\u00a0\u2028/", min_size=1), min_size=1, unique_by=lambda key: word2vec_keys([key])[0]
    )
)
def test_any_keys_read_back_the_same(tmp_path_factory, suffix, keys):
    path, vectors = tmp_path_factory.getbasetemp() / f"any{suffix}", vectors_of(*keys)
    write_vectors(vectors, path)
    again = read_vectors(path).vectors
    assert again.keys == keys
    assert np.array_equal(again.matrix, vectors.matrix)


@every_format
def test_synsets_keep_their_keys(tmp_path, suffix):
    model = Model({"word": vectors_of("dog"), "synset": vectors_of("ice_cream.n.01", "dog.n.01")})
    write_vectors(model, tmp_path / f"v{suffix}", kind="synset")
    assert read_vectors(tmp_path / f"v{suffix}").keys == ["ice_cream.n.01", "dog.n.01"]


def test_the_licence_follows_the_vectors_through_export_and_import(tmp_path):
    model = Model({"word": vectors_of(*KEYS)}, sources=(SourceRecord("swow", "associations", "", licence="CC BY-NC"),))
    write_vectors(model, tmp_path / "v.npz")
    assert np.load(tmp_path / "v.npz")["licence"] == "swow: CC BY-NC"
    write_vectors(read_vectors(tmp_path / "v.npz"), tmp_path / "v.parquet")
    assert b"swow: CC BY-NC" in pyarrow.parquet.read_schema(tmp_path / "v.parquet").metadata[b"licence"]
    assert "swow: CC BY-NC" in read_vectors(tmp_path / "v.parquet", lang="en").licence


def test_a_companion_file_exists_only_while_it_is_needed_and_must_match(tmp_path):
    path = tmp_path / "v.txt"
    write_vectors(vectors_of("New_York", "Paris"), path)
    assert read_vectors(path, lang="en").keys == ["new york", "paris"]
    path.write_text("other 1 2\n")
    with pytest.raises(KgembedError, match="lists other keys"):
        read_vectors(path)
    write_vectors(vectors_of(*KEYS), path)
    assert list(tmp_path.iterdir()) == [path]


def test_lang_picks_from_an_export_of_several_languages(tmp_path):
    model = Model({"word": vectors_of("gift@da", "gift@en")}, selection=Selection(langs=("da", "en")))
    write_vectors(model, tmp_path / "v.npz")
    assert contents(read_vectors(tmp_path / "v.npz", lang="en")) == contents(model.in_language("en"))
    with pytest.raises(KgembedError, match="no vectors of es words"):
        read_vectors(tmp_path / "v.npz", lang="es")


def test_a_key_cut_in_the_middle_of_a_character_is_skipped_with_a_note(tmp_path, capsys):
    rows = [
        b"%b %b\n" % (key, np.array([number, 1], "<f4").tobytes())
        for number, key in enumerate([b"dog", "blå".encode()[:-1], b"cat"])
    ]
    (tmp_path / "v.bin").write_bytes(b"3 2\n" + b"".join(rows))
    found = read_vectors(tmp_path / "v.bin").vectors
    assert (found.keys, found.matrix.tolist()) == (["dog", "cat"], [[0, 1], [2, 1]])
    assert "middle of a character (1), such as 'bl'" in capsys.readouterr().err


def test_keys_that_word2vec_would_merge_are_refused_and_nothing_is_lost(tmp_path):
    (tmp_path / "v.txt").write_text("earlier")
    with pytest.raises(KgembedError, match="npz"):
        write_vectors(Vectors(["a b", "a_b"], np.eye(2)), tmp_path / "v.txt")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("v.txt", "earlier")]


def test_glove_with_cases_spaced_keys_and_zero_vectors(tmp_path):
    text = ", 1 2\r\nApple 1 0\r\n. . . 0.5 -1e-3\r\napple 0 1\r\n\r\nzero 0 0\r\nParis 2 2\r\n"
    (tmp_path / "g.txt.gz").write_bytes(gzip.compress(text.encode()))
    with zipfile.ZipFile(tmp_path / "g.zip", "w") as archive:
        archive.writestr("glove.txt", text)
    for file in ("g.txt.gz", "g.zip"):
        found = read_vectors(tmp_path / file).vectors
        assert found.keys == [",", ". . .", "apple", "paris"]
        assert found["apple"].tolist() == [0, 1]
    assert len(read_vectors(tmp_path / "g.zip", limit=2).vectors) == 2


def test_numberbatch_languages(tmp_path):
    (tmp_path / "n.txt").write_text("3 2\n/c/da/gift 1 0\n/c/en/gift 0 1\n/c/en/ice_cream 1 1\n")
    assert read_vectors(tmp_path / "n.txt").keys == ["gift", "ice cream"]
    both = read_vectors(tmp_path / "n.txt", lang="en,dan")
    assert both.keys == ["gift@da", "gift@en", "ice cream@en"]
    assert (both.find("Gift", "da"), both.find("gifts")) == (0, 1)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"a 1 2\nb 1\n", "line 2"),
        ("v.txt", b"a 1 2\nb 1 2 3\n", "line 2"),
        ("v.txt", b"a 1 2\nb 1 x\n", "line 2"),
        ("v.txt", b"3 2\na 1 2\n", "promises 3"),
        ("v.txt", b"a 1 2\nb nan 2\n", "'b'"),
        ("v.txt", b"no numbers here\n", "line 1"),
        ("v.txt", b"a 1 2\nb 1E3 2 3\n", "line 2"),
        ("v.bin", b"1 1\nbl\xe5b 1234\n", "not UTF-8"),
        ("v.bin", b"2000 2\na 12345678\n", "cut short"),
        ("v.npz", b"\x80\x04not an archive", "plain arrays"),
    ],
)
def test_bad_vector_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(KgembedError, match=message):
        read_vectors(tmp_path / name)


def test_pickled_arrays_are_refused(tmp_path):
    np.savez(tmp_path / "v.npz", keys=np.array(["a"], object), vectors=np.eye(1))
    with pytest.raises(KgembedError, match="plain arrays"):
        read_vectors(tmp_path / "v.npz")
