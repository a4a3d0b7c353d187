"""Every command and snippet in the guides runs, in the page's order, in an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.private_server
GUIDES = sorted((Path(__file__).parents[2] / "docs" / "guides").glob("*.md"))


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.stem)
def test_a_guide_runs(mini, request, tmp_path, monkeypatch, page):
    text = page.read_text(encoding="utf-8")
    for path in " ".join(re.findall(r"<!-- data: (.*?) -->", text)).split():
        (tmp_path / Path(path).name).symlink_to(request.getfixturevalue("data") / path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    mini.train("fuse")
    blocks, variables = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL), {}
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code, variables)
        else:
            done = subprocess.run(["bash", "-e", "-c", code], capture_output=True, text=True)
            assert done.returncode == 0, code + done.stderr
            print(done.stdout)
