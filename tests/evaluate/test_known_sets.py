"""Known sets, from KGEMBED_DATA or from a server on this machine."""

import hashlib
import socket
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from evaluation_fixtures import write

from kgembed import KgembedError
from kgembed.evaluate.common.datasets import KnownFile, KnownFolder, known_name
from kgembed.evaluate.query_expansion import collections as ir_collections
from kgembed.evaluate.sentence_tasks import sets as glue_sets
from kgembed.evaluate.substitution import sets as lexsub_sets

pytestmark = pytest.mark.usefixtures("own_data")

SHA256 = hashlib.sha256(b"content").hexdigest()


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("a.txt", "inner/b.txt"):
        write(tmp_path / "site" / name, "content")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("checksum", [SHA256, f"md5:{hashlib.md5(b'content').hexdigest()}"])
def test_a_download_is_checked_and_kept(site, tmp_path, checksum):
    known = KnownFile("set/a.txt", f"{site}/a.txt", checksum)
    assert not known.is_at_hand()
    path = known.fetch()
    (tmp_path / "site" / "a.txt").unlink()
    assert (known.fetch(), path.read_text(), known.is_at_hand()) == (path, "content", True)
    with pytest.raises(KgembedError, match="wrong checksum"):
        KnownFile("set/b.txt", f"{site}/inner/b.txt", "0" * 64).fetch()


def test_a_folder_is_the_users_only_if_whole(site, own_data):
    known = KnownFolder("set", site, {"a.txt": SHA256, "inner/b.txt": SHA256})
    write(own_data / "set" / "a.txt", "mine")
    assert [file.read_text() for file in known.fetch().rglob("*.txt")] == ["content", "content"]
    write(own_data / "set" / "inner" / "b.txt", "mine")
    assert known.fetch() == own_data / "set"


def test_without_a_network_the_message_says_what_to_put_where(own_data, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/task.zip"
        known = KnownFile("glue/task.zip", url, SHA256)
        with pytest.raises(KgembedError, match=f"get {url} and save it as glue/task.zip in .* KGEMBED_DATA"):
            known.fetch()
        (own_data / "glue" / "task").mkdir(parents=True)
        assert known.fetch() == own_data / "glue" / "task"


def test_a_path_is_never_taken_for_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cacm").mkdir()
    assert [known_name(item, ["cacm"]) for item in ("CACM", "./cacm", Path("cacm"))] == ["cacm", None, None]


def test_checksums_are_those_of_the_real_files(data):
    expected = {file.path: file.checksum for file in (*lexsub_sets.KNOWN.values(), glue_sets.SICK)}
    for known in (*glue_sets.KNOWN.values(), *ir_collections.KNOWN.values()):
        if isinstance(known, KnownFolder):
            expected |= {f"{known.path}/{name}": checksum for name, checksum in known.checksums.items()}
        elif (data / known.path).exists():
            expected[known.path] = known.checksum
    assert {path: hashlib.sha256((data / path).read_bytes()).hexdigest() for path in expected} == expected
