"""Input past a stated limit is refused before the work starts."""

import gzip
import zipfile

import numpy as np
import pytest

import kgembed
from kgembed import Graph, KgembedError
from kgembed.source import read_source
from kgembed.support import files


@pytest.fixture
def one_gigabyte(monkeypatch):
    monkeypatch.setenv("KGEMBED_MEMORY", "1")


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "huge.tsv").open("wb") as file:
        file.truncate(files.MAX_TEXT_BYTES + 1)
    with pytest.raises(KgembedError, match="over 2 GB"):
        read_source("triples", tmp_path / "huge.tsv")


@pytest.mark.parametrize(
    ("name", "read"), [("bomb.tsv.gz", lambda path: read_source("swow", path)), ("bomb.txt.gz", kgembed.load_model)]
)
def test_an_endless_line_is_refused_at_its_start(tmp_path, name, read):
    damaged_end = b"never reached"
    (tmp_path / name).write_bytes(gzip.compress(b"a 1\n") + gzip.compress(b"x" * 2**20) * 100 + damaged_end)
    with pytest.raises(KgembedError, match="line 2: is longer than the limit"):
        read(tmp_path / name)


@pytest.mark.parametrize(("text", "fits"), [("abc\nabc", True), ("abc\n\nabcd\n", False), ("a\nabcd", False)])
def test_the_longest_line_is_exact(tmp_path, monkeypatch, text, fits):
    (tmp_path / "text").write_text(text)
    for block in range(1, 12):
        monkeypatch.setattr(files, "_BLOCK_CHARACTERS", block)
        if fits:
            assert files.read_text(tmp_path / "text", 3) == text
        else:
            with pytest.raises(KgembedError, match=f"line {text.rstrip().count(chr(10)) + 1}"):
                files.read_text(tmp_path / "text", 3)


@pytest.mark.parametrize(("lines", "message"), [(51, "over 50,000,000 lines"), (5, "would need about")])
def test_too_many_lines(tmp_path, one_gigabyte, lines, message):
    (tmp_path / "bomb.tsv.gz").write_bytes(gzip.compress(b"\n" * 10**6) * lines)
    with pytest.raises(KgembedError, match=message):
        read_source("triples", tmp_path / "bomb.tsv.gz")


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
@pytest.mark.parametrize(("header", "message"), [("1 20000", "limit is 16,384"), ("90000000 300", "limit=")])
def test_a_vector_files_header_is_enough_to_refuse_it(tmp_path, one_gigabyte, suffix, header, message):
    (path := tmp_path / f"vectors{suffix}").write_text(f"{header}\n")
    with pytest.raises(KgembedError, match=message):
        kgembed.load_model(path)


def test_an_array_that_claims_to_be_huge(tmp_path):
    with zipfile.ZipFile(tmp_path / "vectors.npz", "w") as archive, archive.open("keys.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, {"descr": "<f4", "fortran_order": False, "shape": (10**14,)})
    with pytest.raises(KgembedError, match="plain arrays"):
        kgembed.load_model(tmp_path / "vectors.npz")


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("random", {"dim": 4097}, "from 1 to 4096"),
        ("rw", {"dim": 4096}, "lower `dim`"),
        ("mf", {"dim": 2, "entries": 100_000}, "`entries`"),
        ("kge", {"negatives": 10_000, "share_negatives": False}, "`negatives`"),
        ("sme", {"bilinear": True, "relation_dim": 4096}, "would need about"),
    ],
)
def test_a_run_that_cannot_fit(one_gigabyte, method, options, message):
    graph = Graph.from_triples((f"n{n}", "r", f"n{n + 1}") for n in range(20_000))
    with pytest.raises(KgembedError, match=message):
        kgembed.train(graph, method, **options)
