"""fuse through the database, and the commands that show what its model knows."""

from xml.etree import ElementTree

import pytest

NORMS = """cue,response,count
dog,cat,9
dog,leash,5
cat,dog,7
cat,leash,1
leash,dog,4
ice cream,happy,9
happy,ice cream,9
happy,puppies,1
happy,yay,3
"""


@pytest.fixture
def with_norms(mini, tmp_path):
    (tmp_path / "strength.SWOW-EN.csv").write_text(NORMS)
    mini.ingest("swow", tmp_path / "strength.SWOW-EN.csv")
    return mini


def test_the_graph_of_the_methods_tests_is_the_real_export(db, mini_folder, mini_graph):
    db.ingest("wordnet", mini_folder, name="mini")
    exported = db.export("mini")
    assert (exported.checksum, exported.text_checksum) == (mini_graph.checksum, mini_graph.text_checksum)
    assert (exported.sources, exported.selection) == (mini_graph.sources, mini_graph.selection)


def test_norms_join_by_default_and_every_word_and_synset_gets_a_vector(with_norms, capsys):
    alone = with_norms.train("fuse", "wordnet", name="alone", write=False).vectors
    model = with_norms.train()
    assert "NC-ND" in capsys.readouterr().err
    assert (model.name, [source.name for source in model.sources]) == ("fuse", ["wordnet", "swow"])
    assert "NC-ND" in with_norms.models()[0]["licence"]
    assert with_norms.query("MATCH (n:Word|Synset) WHERE n.fuse IS NULL RETURN n") == []
    assert model.vectors.similarity("ice cream", "happy") > alone.similarity("ice cream", "happy") + 0.1
    assert model.vectors.most_similar("puppies")[0][0] == "puppy"


def test_synsets_have_neighbours(mini):
    model = mini.train(dim=16)
    found = mini.neighbours("Dog.n.01", k=3)
    assert [row["word"] for row in found] == [key for key, _ in model.spaces["synset"].most_similar("dog.n.01", topn=3)]
    assert all(row["definition"] for row in found)
    assert {row["word"] for row in mini.neighbours("dog.n.01", pos="v")} == {"bark.v.01", "utter.v.01"}


def test_the_prior_lifts_common_words_of_the_same_part_of_speech(mini):
    model = mini.train("random", dim=3, write=False, name="made")
    model.vectors.matrix[:] = [0, 0, 1]
    for word, side in {"dog": 0, "bark": 0.1, "goose": 0.2, "cat": 0.3}.items():
        model.vectors.matrix[model.find(word)] = [1, side, 0]
    mini.write(model, replace=True)

    def words(**options):
        return [row["word"] for row in mini.neighbours("dog", k=3, **options)]

    assert words(raw=True) == [key for key, _ in model.vectors.most_similar("dog", topn=3)] == ["bark", "goose", "cat"]
    assert words() == ["cat", "goose", "bark"]
    assert words(pos="verb") == ["bark", "utter"]


def test_explain_lists_the_strongest_paths(with_norms, cli):
    cosine = with_norms.train(dim=16).vectors.similarity("dog", "cat")
    rows = cli.json("explain", "dogs", "cat")
    assert rows[0]["cosine"] == pytest.approx(cosine, abs=1e-5)
    assert rows[0]["path"] == "dog <-ASSOCIATES- cat"  # 7 of 8 responses, against 9 of 14
    assert "dog = dog.n.01 -HYPERNYM-> animal.n.01 <-HYPERNYM- cat.n.01 = cat" in [row["path"] for row in rows]

    def paths(first, second):
        return [row["path"] for row in with_norms.explain(first, second)["paths"]]

    assert paths("glad", "sad") == ["glad = glad.s.01 -SIMILAR_TO-> happy.a.01 -ANTONYM-> sad.a.01 = sad"]
    assert 'bark = bark.v.01, defined as "make the sound of a dog"' in paths("dog", "bark")
    assert paths("null", "dog") == []
    assert paths("puppy.n.01", "dog.n.01")[0].startswith("puppy.n.01 ")


def test_plot_labels_words_and_neighbours(mini, cli, tmp_path):
    mini.train(dim=16)
    cli("plot", "dog", "happy", "-k", 2, "-o", tmp_path / "map.svg")
    ElementTree.parse(tmp_path / "map.svg")
    for word in ["dog", "happy", *(row["word"] for row in mini.neighbours("dog", k=2))]:
        assert f"<!-- {word} -->" in (tmp_path / "map.svg").read_text()
