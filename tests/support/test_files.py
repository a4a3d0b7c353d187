"""Writing loses nothing of what stood at the path, and unpacking stays inside its folder."""

import io
import os
import stat
import tarfile

import pytest

from kgembed import KgembedError
from kgembed.support.files import files_in, replacing


def write(path, mode=None):
    with replacing(path, mode) as stream:
        stream.write(b"new")


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_stays_and_its_target_is_written(tmp_path, exists):
    link, target = tmp_path / "link", tmp_path / "target"
    if exists:
        target.write_text("old")
    link.symlink_to("target")
    write(link)
    assert (link.is_symlink(), target.read_text()) == (True, "new")


def test_a_link_to_itself_is_refused(tmp_path):
    (tmp_path / "link").symlink_to("link")
    with pytest.raises(KgembedError, match="cannot write"):
        write(tmp_path / "link")


@pytest.mark.parametrize(("old", "asked", "new"), [(0o600, None, 0o600), (0o775, None, 0o775), (0o644, 0o600, 0o600)])
def test_a_file_keeps_its_mode_unless_one_is_asked_for(tmp_path, old, asked, new):
    path = tmp_path / "file"
    path.touch()
    path.chmod(old)
    write(path, asked)
    assert stat.S_IMODE(path.stat().st_mode) == new


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(tmp_path / "file") as stream:
        stream.write(b"half" * (1 // 0))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_pipe_behind_a_link_is_written_to(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(tmp_path / "link")
        assert reader.read() == b"new"


def test_redirected_output_goes_to_the_open_file(tmp_path):
    with (tmp_path / "log").open("a+") as log:
        log.write("old ")
        log.flush()
        (tmp_path / "stdout").symlink_to(f"/dev/fd/{log.fileno()}")
        write(tmp_path / "stdout")
        log.seek(0)
        assert log.read() == "old new"


def test_an_archive_that_points_outside_itself_is_refused(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("../outside"), io.BytesIO())
    with pytest.raises(KgembedError, match="points outside"), files_in(tmp_path / "a.tar"):
        pass
