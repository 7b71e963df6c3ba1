"""The documents of a corpus: which files they are, and their bytes. Nothing here writes to it."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from pipeline.errors import TriageError
from pipeline.inputs.manifest import MANIFEST
from pipeline.model.causes import file_chosen, file_matches
from pipeline.model.facts import MAX_BYTES

_COMPRESSED = ".mxl"  # an archive that stands for the one document in it
_XML = """
    atom bpmn csproj dae dbk dita ditamap fb2 fodt gml gpx graphml kml mathml mei mml mscx musicxml
    mxl ncx opf osm owl plist pom rdf resx rng rss sbml svg tcx tei tmx ui wsdl x3d xaml xht xhtml
    xlf xliff xml xmp xsd xsl xslt
"""
_ARCHIVES = """
    3mf docm docx dotm dotx epub idml kmz mscz odb odf odg odp ods odt otg otp ots ott oxps potm
    potx ppsm ppsx pptm pptx vsdm vsdx xlsm xlsx xltm xltx xps
"""
_USUAL = tuple(f".{extension}" for extension in (_XML + _ARCHIVES).split())
_SIDECARS = (".features.xml", ".fixup.xml", ".invalid")  # these speak of the document beside them
_OPENING_BYTES = 1024


class Corpus(NamedTuple):
    """A folder's files, by what they are to one run. Each is a path from the folder."""

    folder: Path
    documents: list[str]  # to round-trip
    unchosen: Sequence[str] = ()  # the other documents
    beside: Sequence[str] = ()  # all the rest, any of which a harness may read
    unusual: Sequence[str] = ()  # those of the rest that only their extension keeps out


def is_document(file: str) -> bool:
    """Whether a name is, by its extension, that of XML or of an archive of it."""
    name = file.lower()
    return name.endswith(_USUAL) and not name.endswith(_SIDECARS)


def extension_for(file: str) -> str:
    """The extension under which a library is given this document."""
    extension = os.path.splitext(file)[1]
    plain = extension[1:].isalnum() and extension.isascii() and extension.lower() != _COMPRESSED
    return extension if plain else ".xml"


def walk(folder: Path, skipped: Collection[Path] = ()) -> Iterator[str]:
    """Every file below a folder, but for hidden ones and dumps. Links are followed, loops aside."""

    def below(path: Path, prefix: str, outer: frozenset[Path]) -> Iterator[str]:
        try:
            with os.scandir(path) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            raise TriageError(
                f"{path}: cannot read this folder: {error.strerror}. "
                "Check the path and its permissions."
            ) from None
        if prefix and any(entry.name == MANIFEST for entry in entries):
            return
        for entry in entries:
            if entry.name.startswith((".", "~$")):  # Office hides its lock files by the latter
                continue
            if not os.path.isdir(entry):
                yield prefix + entry.name
            elif (real := Path(entry.path).resolve()) not in outer:
                yield from below(Path(entry.path), f"{prefix}{entry.name}/", outer | {real})

    return below(folder, "", frozenset(path.resolve() for path in [folder, *skipped]))


def find_corpus(
    path: Path, include: Sequence[str], exclude: Sequence[str], skipped: Collection[Path]
) -> Corpus:
    """The documents of a folder, or the one that a path names.

    A glob that spells out how a name ends takes such files whatever they hold. Any other, such as
    `songs/*`, takes only what is a document by its extension or by its first bytes.
    """
    if path.is_file():
        near = sorted(name for name in os.listdir(path.parent) if name.startswith(f"{path.stem}."))
        folder, files = path.parent, near or [path.name]
        chosen, spelled_out = [path.name], [path.name]
    else:
        folder, files = path, list(walk(path, skipped))
        chosen = [file for file in files if file_chosen(file, include, exclude)]
        spelled_out = [glob for glob in include if not glob.endswith(("*", "/"))]
    documents: list[str] = []
    unusual: list[str] = []
    for file in chosen:
        if _is_sidecar(file):
            continue
        if is_document(file) or file_matches(spelled_out, file):
            documents.append(file)
        elif _starts_as_a_document(folder / file):
            (documents if include else unusual).append(file)
    taken = set(documents)
    extensions = {os.path.splitext(file)[1] for file in documents}
    unchosen: list[str] = []
    beside: list[str] = []
    for file in files:
        if file not in taken:
            alike = is_document(file) or os.path.splitext(file)[1] in extensions
            (unchosen if alike and not _is_sidecar(file) else beside).append(file)
    return Corpus(folder, documents, unchosen, beside, unusual)


def read_document(path: Path) -> bytes | str:
    """What a library is given, cut just past the size limit; or why it cannot be read."""
    try:
        if not path.is_file():
            return "the corpus file is not a regular file"
        with path.open("rb") as stream:
            data = stream.read(min(MAX_BYTES + 1, path.stat().st_size))
    except OSError as error:
        return f"the corpus file cannot be read: {error.strerror}"
    return _root_file(data) if path.suffix.lower() == _COMPRESSED else data


def _is_sidecar(file: str) -> bool:
    return file.lower().endswith(_SIDECARS)


def _starts_as_a_document(path: Path) -> bool:
    from pipeline.inputs.archives import Member  # brings lxml, which an idle run does without

    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            opening = stream.read(_OPENING_BYTES)
    except OSError:
        return False
    return opening.startswith(b"PK\3\4") or Member("", opening).may_be_xml


def _root_file(data: bytes) -> bytes | str:
    """An archive past the limits is left as it is, and so is refused as oversized by its reader."""
    from pipeline.inputs.archives import members_of
    from pipeline.inputs.document import Document, UnusableError

    try:
        members = {member.name: member.data for member in members_of(data)}
        container = Document(members["META-INF/container.xml"]).root
        name = next((each.get("full-path", "") for each in container.iter("{*}rootfile")), "")
        # macOS stores an accent apart from its letter, whatever the container says.
        composed = {normalize("NFC", each): content for each, content in members.items()}
        return composed[normalize("NFC", name)]
    except KeyError as error:
        return f"the corpus file is a broken archive: it has no member {error}"
    except UnusableError as error:
        reason = str(error).removeprefix("the archive is broken: ")
        oversized = error.kind == "oversized"
        return data if oversized else f"the corpus file is a broken archive: {reason}"
