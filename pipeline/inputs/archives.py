"""Zip archives, read and written in memory. A member's name is only text, never a path."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import IO, TYPE_CHECKING, NamedTuple, cast

from pipeline.inputs.document import UnusableError
from pipeline.model.facts import MAX_BYTES, TOO_LARGE

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_MEMBERS = 10_000
_TOO_MANY = f"the archive has more than the limit of {MAX_MEMBERS:,} members"
_ZIP_STARTS = (b"PK\3\4", b"PK\5\6", b"PK\7\x08")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # what Office makes of a zip when it encrypts
_DIRECTORY_ENTRY = b"PK\1\2"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags of a member
_CHUNK = 8192  # zipfile unpacks this much LZMA at once, however large it grows
_starts_with_a_tag = re.compile(rb"[ \t\r\n\x00\xef\xbb\xbf\xff\xfe]*+<").match


class Member(NamedTuple):
    """One file in an archive."""

    name: str
    data: bytes
    stored: bool = False  # not compressed, as some formats demand of their first member

    @property
    def may_be_xml(self) -> bool:
        """Whether it starts as XML does. It is XML if `Document` then takes it."""
        return bool(_starts_with_a_tag(self.data))

    @property
    def id_name(self) -> str:
        """Its name in a cause id. No digit of its own is left, so an escape is never ambiguous."""
        name = re.sub("[0-9]+", "#", self.name).replace("/", "__")
        return "".join(map(_escaped, name or "\0"))


def _escaped(character: str) -> str:
    if character.isprintable() and character not in "@*":
        return character
    return "".join([f"%{byte:02X}" for byte in character.encode()])


def is_archive(data: bytes) -> bool:
    """Whether some bytes start as an archive does, sound or not. Eight are enough to tell."""
    return data.startswith((*_ZIP_STARTS, _COMPOUND_FILE))


def members_of(data: bytes) -> list[Member]:
    """An archive's files in their order, without its folders. Raises UnusableError."""
    import zipfile

    if len(data) > MAX_BYTES:
        raise UnusableError("oversized", TOO_LARGE)
    if data.startswith(_COMPOUND_FILE):
        reason = "it is an encrypted or binary Office file; save it as a zip, without a password"
        raise UnusableError("malformed", reason)
    if not is_archive(data):
        raise UnusableError("malformed", "it is not a zip archive")
    # Listing millions of members would itself take minutes. The margin is for nested archives.
    if data.count(_DIRECTORY_ENTRY) > 10 * MAX_MEMBERS:
        raise UnusableError("oversized", _TOO_MANY)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _members(archive)
    except (UnusableError, MemoryError):
        raise
    except Exception as error:  # zipfile and its codecs raise a dozen kinds over bad bytes
        reason = str(error) or "it ends too soon"
        if reason == "File is not a zip file":
            reason = "it has no directory at its end, as when it is cut short or was never closed"
        raise UnusableError("malformed", f"the archive is broken: {reason}") from None


def archive_of(members: Iterable[Member]) -> bytes:
    """An archive of these members, in this order. The same members give the same bytes."""
    import zipfile

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for member in members:
            entry = zipfile.ZipInfo(member.name)  # dated 1980
            entry.external_attr = 0o100644 << 16
            method = zipfile.ZIP_STORED if member.stored else zipfile.ZIP_DEFLATED
            archive.writestr(entry, member.data, method)
    return packed.getvalue()


def _members(archive: "ZipFile") -> list[Member]:
    from zipfile import ZIP_STORED

    entries = [entry for entry in archive.infolist() if not entry.orig_filename.endswith("/")]
    if len(entries) > MAX_MEMBERS:
        raise UnusableError("oversized", _TOO_MANY)
    members: dict[str, Member] = {}
    room = MAX_BYTES
    for entry in entries:
        name = _name(entry)
        if name in members:
            raise UnusableError("malformed", f"the archive has two members named {name!r}")
        if entry.flag_bits & _ENCRYPTED:
            reason = f"the archive's member {name!r} is encrypted; save it without a password"
            raise UnusableError("malformed", reason)
        stored = entry.compress_type == ZIP_STORED
        members[name] = Member(name, _read(archive, entry, room), stored)
        room -= len(members[name].data)
    return list(members.values())


def _name(entry: "ZipInfo") -> str:
    if not entry.flag_bits & _UTF8_NAME:  # `zip -r` writes UTF-8 without saying so
        with suppress(UnicodeError):
            return entry.orig_filename.encode("cp437").decode()
    return entry.orig_filename


def _read(archive: "ZipFile", entry: "ZipInfo", room: int) -> bytes:
    content = io.BytesIO()
    with _opened(archive, entry) as stream:
        while chunk := stream.read(_CHUNK):
            if content.tell() + len(chunk) > room:
                raise UnusableError("oversized", f"unpacked, the archive is {TOO_LARGE}")
            content.write(chunk)
    return content.getvalue()


def _opened(archive: "ZipFile", entry: "ZipInfo") -> IO[bytes]:
    from zipfile import ZIP_BZIP2, ZIP_STORED

    entry.file_size = 2 * MAX_BYTES  # zipfile would stop at the size that is claimed
    if entry.compress_type != ZIP_BZIP2:
        return archive.open(entry)
    import bz2

    # zipfile would unpack a chunk of bzip2 whole, which can be gigabytes. It has its own checksum.
    entry.compress_type = ZIP_STORED
    del entry.CRC
    return cast(IO[bytes], bz2.open(archive.open(entry)))
