"""The manual's examples work, and its links lead somewhere."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

import kgembed
from kgembed.db.ingest import ingest
from kgembed.methods import METHODS
from kgembed.study.plan import Plan

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_loader_method_and_evaluation_of_the_architecture_page(db, tmp_path, monkeypatch):
    module = ModuleType("kgembed.methods.example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(METHODS, "example", "")
    for example in examples("architecture.md", "python"):
        exec(example, vars(module))
    (tmp_path / "kinds.csv").write_text("dog,animal\ncat,animal\noak,tree\n")
    (tmp_path / "words.txt").write_text("dog\nunicorn\n")
    ingest(db.connection, module.load(tmp_path / "kinds.csv"), "kinds", replace=False, base="")
    model = kgembed.train(db.export("kinds"), "example", steps=5)
    assert {word for word, _ in model.vectors.most_similar("dog", topn=2)} == {"cat", "animal"}
    assert module.known(model, tmp_path / "words.txt")[0].value == 0.5


def test_the_example_study(tmp_path):
    (tmp_path / "study.toml").write_text(*examples("reference/studies.md", "toml"))
    assert Plan.read(tmp_path / "study.toml").needed() == {"rw 20k": ["pairs"], "rw 80k": ["pairs"]}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
