"""The documents of a corpus. Nothing here writes to it."""

import os
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from pipeline.errors import TriageError
from pipeline.inputs.document import Document, UnusableError
from pipeline.inputs.dump import EXPECTED
from pipeline.inputs.sidecars import SIDECAR_SUFFIX
from pipeline.inputs.verdicts import flatten, name_key
from pipeline.model.causes import file_chosen
from pipeline.model.facts import MAX_BYTES

_COMPRESSED = ".mxl"
_EXTENSIONS = """
    atom bpmn csproj dae dbk dita ditamap fb2 fodt gml gpx graphml kml mathml mei mml mscx musicxml
    mxl ncx opf osm owl plist pom rdf resx rng rss sbml svg tcx tei tmx ui wsdl x3d xaml xht xhtml
    xlf xliff xml xmp xsd xsl xslt
"""
_SUFFIXES = tuple(f".{extension}" for extension in _EXTENSIONS.split())
_LONGEST_NAME = 255


def is_xml(file: str) -> bool:
    return file.lower().endswith(_SUFFIXES) and not file.endswith(SIDECAR_SUFFIX)


def extension_for(file: str) -> str:
    """The extension under which a library is given this document."""
    extension = os.path.splitext(file)[1]
    plain = extension[1:].isalnum() and extension.isascii() and extension.lower() != _COMPRESSED
    return extension if plain else ".xml"


def walk(folder: Path, skipped: Collection[Path] = ()) -> Iterator[str]:
    """Every file below a folder, but for hidden ones. Links are followed, though not in loops."""

    def below(path: Path, prefix: str, outer: frozenset[Path]) -> Iterator[str]:
        try:
            with os.scandir(path) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            raise TriageError(
                f"{path}: cannot read this folder: {error.strerror}. "
                "Check the path and its permissions."
            ) from None
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if not entry.is_dir():
                yield prefix + entry.name
            elif (real := Path(entry.path).resolve()) not in outer:
                yield from below(Path(entry.path), f"{prefix}{entry.name}/", outer | {real})

    return below(folder, "", frozenset(path.resolve() for path in [folder, *skipped]))


def documents_in(
    corpus: Path, files: list[str], include: Sequence[str], exclude: Sequence[str]
) -> list[str]:
    """The files to round-trip, each of which can be named in a dump."""
    chosen = [
        file for file in files if (include or is_xml(file)) and file_chosen(file, include, exclude)
    ]
    if not chosen:
        raise TriageError(
            f"{corpus}: no document was found here. Check the path, "
            "or choose files with --include '*.EXTENSION'."
        )
    flat: dict[str, str] = {}
    for file in chosen:
        if (other := flat.setdefault(name_key(file), file)) != file:
            raise TriageError(
                f"{corpus}: {other} and {file} would both be dumped as {flatten(file)}. "
                "Rename or --exclude one."
            )
        if len(os.fsencode(flatten(file) + EXPECTED)) > _LONGEST_NAME:
            raise TriageError(
                f"{corpus / file}: this path is too long for one file name in a dump. "
                "Shorten or --exclude it."
            )
        if file != file.rstrip() or not set(file).isdisjoint("\t\r\n"):
            raise TriageError(
                f"{corpus / file}: verdicts cannot hold this name, for a tab, "
                "line end or last blank. Rename or --exclude it."
            )
    return chosen


def read_document(path: Path) -> bytes | str:
    """The XML, cut just past the size limit; or why it cannot be read."""
    try:
        if not path.is_file():
            return "the corpus file is not a regular file"
        with path.open("rb") as stream:
            if path.suffix.lower() == _COMPRESSED:
                with zipfile.ZipFile(stream) as archive:
                    return _member(archive, _root_file(archive))
            return stream.read(min(MAX_BYTES + 1, path.stat().st_size))
    except OSError as error:
        return f"the corpus file cannot be read: {error.strerror}"
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        RuntimeError,
        UnusableError,
    ) as error:
        return f"the corpus file is a broken archive: {error}"


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as stream:
        return stream.read(MAX_BYTES + 1)


def _root_file(archive: zipfile.ZipFile) -> str:
    container = Document(_member(archive, "META-INF/container.xml")).root
    return next((each.get("full-path", "") for each in container.iter("{*}rootfile")), "")
