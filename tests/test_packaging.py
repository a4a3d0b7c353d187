"""What a user gets from a built wheel, and how quickly the command starts."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_module_query_and_data_file(tmp_path):
    homes = {"kgembed": "kgembed", "loaders": "kgembed/loaders", "cypher": "kgembed/cypher"}
    for name in homes:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    expected = {
        f"{home}/{file.relative_to(tmp_path / name).as_posix()}"
        for name, home in homes.items()
        for file in (tmp_path / name).rglob("*")
        if file.is_file()
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", tmp_path], check=True, capture_output=True
    )
    (wheel,) = (tmp_path / "dist").iterdir()
    assert {name for name in zipfile.ZipFile(wheel).namelist() if "dist-info" not in name} == expected


def heavy_imports(cli, *arguments):
    command = cli.start(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in command.communicate()[1].splitlines()}
    assert command.returncode == 0
    return imported & {"numpy.linalg", "pandas.core", "scipy", "numba", "torch", "gensim", "nltk", "neo4j"}


def test_light_commands_load_no_heavy_library(mini, cli):
    mini.train("random", dim=4)
    assert heavy_imports(cli, "--help") == set()
    assert heavy_imports(cli, "neighbours", "dogs") == {"neo4j"}


def test_usage_mistakes_take_one_line(cli):
    assert "--output" in cli.error("export", "triples")
    assert "choose from" in cli.error("train", "magic")
    assert "--dim" in cli.error("train", "mf", "--dim", "0")
