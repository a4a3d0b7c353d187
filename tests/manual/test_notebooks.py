"""The notebooks run from top to bottom, on the made-up wordnet."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.private_server
NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
EXPECTED = {
    "1-explore": (2, ["an animal that can bark", "['puppy.n.01']"]),
    "2-train-and-compare": (1, ["spearman_difference", "cosine"]),
    "3-use-the-vectors": (0, ["glad puppies"]),
    "4-movies": (1, ["The Matrix Reloaded", "'new': 1"]),
}


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_leaves_no_model(mini, request, tmp_path, path):
    if path.stem == "4-movies":
        (tmp_path / "movies.cypher").symlink_to(request.getfixturevalue("data") / "neo4j" / "movies.cypher")
    (tmp_path / "norms.csv").write_text("cue,response,count\ndog,cat,5\ndog,bone,3\ncat,mouse,4\n")
    mini.ingest("swow", tmp_path / "norms.csv")
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    text = "".join(output.get("text") or output.data["text/plain"] for output in outputs)
    pictures, phrases = EXPECTED[path.stem]
    assert sum("image/png" in output.get("data", ()) for output in outputs) == pictures
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert "ipywidgets" not in text  # the progress bars would ask for it at every step
    assert mini.server.password() not in text
    assert mini.models() == []
