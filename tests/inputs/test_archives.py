"""Reading and writing zip archives."""

import io
import random
import struct
import tracemalloc
import warnings
import zipfile

import pytest

from pipeline.inputs import archives
from pipeline.inputs.archives import Member, archive_of, is_archive, members_of
from pipeline.inputs.document import UnusableError

METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
FLAGS, METHOD, SIZE = 8, 10, 24  # offsets in an entry of the directory


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return packed.getvalue()


def claiming(data, offset, value):
    start = data.rindex(b"PK\1\2") + offset
    field = struct.pack("<I" if offset == SIZE else "<H", value)
    return data[:start] + field + data[start + len(field) :]


def refusal(data):
    with pytest.raises(UnusableError) as caught:
        members_of(data)
    return f"{caught.value.kind}: {caught.value}"


@pytest.mark.parametrize("method", METHODS)
def test_members_are_read_in_order_without_folders(method):
    noise = random.Random(0).randbytes(30_000)
    data = zipped(("b/", ""), ("b/x.xml", "<r/>"), ("a", noise), ("c", ""), method=method)
    assert is_archive(data)
    found = [member[:2] for member in members_of(data)]
    assert found == [("b/x.xml", b"<r/>"), ("a", noise), ("c", b"")]


def test_an_empty_archive_is_one_and_xml_is_not():
    assert members_of(zipped()) == []
    assert refusal(b"<r/>") == "malformed: it is not a zip archive"


def test_a_name_is_only_text(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")
    names = ["../up.xml", f"{tmp_path}/absolute.xml", "a\\b", "line\nend"]
    members = members_of(zipped(*[(name, "x") for name in names]))
    assert [member.name for member in members_of(archive_of(members))] == names
    assert [path.name for path in tmp_path.rglob("*")] == ["in"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_name_without_the_utf8_flag(encoding):
    name = "Fauré.xml".encode(encoding)
    data = zipped(("x" * len(name), "<r/>")).replace(b"x" * len(name), name)
    assert members_of(data)[0].name == "Fauré.xml"


@pytest.mark.parametrize(
    ("data", "expected"),
    [(b"<r/>", True), ("\n<r/>".encode("utf-16"), True), (b"", False), (b"\x89PNG<", False)],
)
def test_what_may_be_xml_is_told_by_content(data, expected):
    assert Member("a.xml", data).may_be_xml is Member("a.bin", data).may_be_xml is expected


def test_writing_keeps_order_and_a_stored_first_member():
    members = [Member("mimetype", b"application/x", stored=True), Member("é.xml", b"<r/>" * 99)]
    data = archive_of(members)
    assert data[30:].startswith(b"mimetypeapplication/x")
    assert members_of(data) == members
    dates = {entry.date_time for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()}
    assert dates == {(1980, 1, 1, 0, 0, 0)}


SOUND = zipped(("a.xml", "<r>text</r>"), method=zipfile.ZIP_STORED)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (SOUND[:50], "cut short"),
        (SOUND.replace(b"text", b"next"), "Bad CRC-32 for file 'a.xml'"),
        (claiming(SOUND, FLAGS, 1), "'a.xml' is encrypted"),
        (claiming(SOUND, METHOD, 9), "compression method is not supported"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "encrypted or binary Office file"),
        (zipped(("a", "1"), ("a", "2")), "two members named 'a'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_says_why(data, reason):
    assert is_archive(data)
    assert refusal(data).startswith("malformed: ")
    assert reason in refusal(data)


@pytest.mark.parametrize("method", METHODS[:3])
def test_a_damaged_archive_is_refused_or_read_truly(method):
    rng = random.Random(method)
    sound = zipped(("a.xml", "<r>text</r>" * 9), method=method)
    refused = 0
    for _ in range(400):
        data = bytearray(sound)
        data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert [member.data for member in members_of(bytes(data))] == [b"<r>text</r>" * 9]
        except UnusableError:
            refused += 1
    assert refused > 100


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 100_000)


def test_the_size_limit_is_on_all_members_together(small_limit):
    assert len(members_of(zipped(("a", bytes(50_000)), ("b", bytes(50_000))))) == 2
    assert refusal(zipped(("a", bytes(50_000)), ("b", bytes(50_001)))).startswith("oversized")


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_the_size_that_counts_is_the_one_read(small_limit, method):
    assert members_of(claiming(zipped(("a", "x"), method=method), SIZE, 2**31))[0].data == b"x"
    bomb = claiming(zipped(("a", bytes(8_000_000)), method=method), SIZE, 10)
    tracemalloc.start()
    try:
        assert refusal(bomb).startswith("oversized")
        assert tracemalloc.get_traced_memory()[1] < 6_000_000
    finally:
        tracemalloc.stop()


def test_the_limit_on_members(monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 3)
    members = [(f"m{n}", "") for n in range(40)]
    assert len(members_of(zipped(("folder/", ""), *members[:3]))) == 3
    assert refusal(zipped(*members[:4])).startswith("oversized")
    far_too_many = zipped(*members)
    monkeypatch.delattr(zipfile, "ZipFile")  # they are not even listed
    assert refusal(far_too_many).startswith("oversized")
