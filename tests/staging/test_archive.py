import io
import lzma
import os
import tarfile

import pytest

from rootbench.errors import RootbenchError
from rootbench.evidence import archive, format
from rootbench.evidence.archive import pack
from rootbench.evidence.snapshot import stage
from tests.staging.building import files_under, log_row, pod, write_logs, write_objects


@pytest.fixture
def packed(folder, tmp_path):
    write_objects(folder, {"12:00:00": [pod("web-0")]})
    write_logs(folder, [log_row("12:00:00", f"line {number**5}") for number in range(500)])
    (folder / "scenario.yaml").write_text("key: [[shop/Pod/web-0]]")
    pack(folder, tmp_path / "out" / "snapshot.tar.xz")
    return tmp_path / "out" / "snapshot.tar.xz"


def test_an_archive_stages_as_its_folder_does(folder, packed):
    from_archive, from_folder = stage(packed).root, stage(folder).root
    assert files_under(from_archive) == files_under(from_folder)
    for name in files_under(from_folder):
        assert (from_archive / name).read_bytes() == (from_folder / name).read_bytes()


def test_packing_is_reproducible_and_leaves_out_the_key(folder, packed):
    os.utime(folder / format.LOGS, (1, 1))
    (folder / format.OBJECTS).chmod(0o600)
    pack(folder, again := packed.with_name("again.tar.xz"))
    assert again.read_bytes() == packed.read_bytes()
    with tarfile.open(packed) as tar:
        assert tar.getnames() == [format.OBJECTS, format.LOGS]


def test_an_archive_made_with_tar_may_have_a_top_folder_and_a_key(folder, packed):
    with tarfile.open(packed, "w:xz") as tar:
        tar.add(folder, "./Scenario-1")
    assert files_under(stage(packed).snapshot) == [format.OBJECTS, format.LOGS, format.TOPOLOGY]


def refused(path, cache, message):
    with pytest.raises(RootbenchError, match=message) as raised:
        stage(path)
    assert str(path) in str(raised.value)
    assert list((cache / "staged").iterdir()) == []


@pytest.mark.parametrize("kept", [0, 5, 100, 1500, -30, -1])
def test_a_truncated_archive(packed, own_cache, kept):
    packed.write_bytes(packed.read_bytes()[:kept])
    refused(packed, own_cache, "truncated")


def test_a_damaged_archive(packed, own_cache):
    content = bytearray(packed.read_bytes())
    content[len(content) // 2] ^= 1
    packed.write_bytes(content)
    refused(packed, own_cache, "cannot be read")


def test_a_file_that_is_no_archive(packed, own_cache):
    packed.write_text("just some text, of more than a header's length")
    refused(packed, own_cache, r"cannot be read as a \.tar\.xz")


def test_an_archive_of_something_else(packed, own_cache):
    with tarfile.open(packed, "w:xz") as tar:
        tar.addfile(tarfile.TarInfo("notes.txt"), io.BytesIO())
    refused(packed, own_cache, "no evidence")


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        (f"../{format.LOGS}", {}, "outside"),
        ("{tmp}/alerts_1.json", {}, "outside"),
        (format.LOGS, {"type": tarfile.SYMTYPE, "linkname": "../scenario.yaml"}, "not a plain file"),
        (format.LOGS, {"type": tarfile.LNKTYPE, "linkname": "scenario.yaml"}, "not a plain file"),
        (format.LOGS, {"type": tarfile.FIFOTYPE}, "not a plain file"),
        (format.LOGS, {"size": 5 * 2**30}, "more than 4 GB"),
        ("padding", {"size": 5 * 2**30}, "more than 4 GB"),
        ("header", {"type": tarfile.XHDTYPE, "size": 2**30}, "header is too large"),
    ],
)
def test_a_hostile_member(packed, own_cache, tmp_path, name, fields, message):
    member = tarfile.TarInfo(name.format(tmp=tmp_path))
    for field, value in fields.items():
        setattr(member, field, value)
    packed.write_bytes(lzma.compress(member.tobuf(tarfile.GNU_FORMAT) + bytes(10240)))
    refused(packed, own_cache, message)
    assert not (tmp_path / "alerts_1.json").exists()


def test_the_limits_count_what_is_really_there(packed, own_cache, monkeypatch):
    monkeypatch.setattr(archive, "MAX_MEMBERS", 1)
    refused(packed, own_cache, "more than 1 files")
    monkeypatch.setattr(archive, "MAX_BYTES", 3 * 2**20)
    packed.write_bytes(lzma.compress(bytes(4 * 2**20), preset=0))
    refused(packed, own_cache, "unpacks to more than")
