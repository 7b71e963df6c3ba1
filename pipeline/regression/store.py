"""Fixtures on disk: a document, and a JSON file beside it. docs/formats.md has the format."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from pipeline.causes import DOMAINS, group_of, is_cause_id, signature_hash
from pipeline.errors import TriageError
from pipeline.facts import Sameness
from pipeline.files import as_text, decode, read_bytes, write
from pipeline.inputs.rules import sameness_from, sameness_table
from pipeline.library.corpus import is_xml, walk
from pipeline.regression.trial import Case, slug

FIXTURE_FORMAT = 1
UNKNOWN = "unknown"
_STATE = re.compile(r'("state"\s*:\s*")open"')


class Fixture(NamedTuple):
    name: str  # its path in the folder, less the extension
    document: Path | None
    notes: Path | None  # the JSON file
    cause: str = ""  # none: it passes when it has no cause at all
    group: str = UNKNOWN
    state: str = "open"
    source: str = ""
    sameness: Sameness | None = None
    hidden_sites: int = 0  # that lay in dropped subtrees when it was made
    broken: str = ""  # why it cannot run


def fixture_name(cause_id: str) -> str:
    """The same whatever the domain, which follows the index."""
    return f"{slug(cause_id).lower()}-{signature_hash(cause_id)}"


def write_fixture(
    folder: Path, name: str, case: Case, cause_id: str, domain: str, hidden_sites: int
) -> None:
    notes = {
        "format": FIXTURE_FORMAT,
        "id": name,
        "source": case.source,
        "cause": cause_id,
        "category": domain,
        "signature_hash": signature_hash(cause_id),
        "regression_group": group_of(domain, cause_id),
        "state": "open",
        "sameness": sameness_table(case.sameness),
        "hidden_sites": hidden_sites,
    }
    write(folder / f"{name}.xml", case.document)
    write(folder / f"{name}.json", _as_json(notes))


def load_fixtures(folder: Path) -> list[Fixture]:
    files = list(walk(folder)) if folder.exists() else []
    notes = {file.removesuffix(".json"): folder / file for file in files if file.endswith(".json")}
    documents = [(os.path.splitext(file)[0], folder / file) for file in files if is_xml(file)]
    orphans = notes.keys() - {name for name, _ in documents}
    found = [Fixture(as_text(name), document, notes.get(name)) for name, document in documents]
    found += [
        Fixture(as_text(name), None, notes[name], broken="its XML file is missing")
        for name in orphans
    ]
    return sorted(map(_with_notes, found), key=lambda fixture: fixture.name)


def _with_notes(fixture: Fixture) -> Fixture:
    if fixture.notes is None:
        return fixture
    try:
        return fixture._replace(**_fields(fixture.notes))
    except TriageError as error:
        return fixture._replace(broken=str(error))


def _fields(path: Path) -> dict[str, Any]:
    try:
        notes = orjson.loads(decode(read_bytes(path, "the fixture")))
    except ValueError as error:
        raise TriageError(f"{path.name} is not JSON: {error}. Mend it.") from None
    if not isinstance(notes, dict):
        raise TriageError(f"{path.name} is not a JSON object. Mend it.")
    kinds = {
        "format": int,
        "cause": str,
        "regression_group": str,
        "source": str,
        "state": str,
        "hidden_sites": int,
    }
    notes = {key: value for key, value in notes.items() if value is not None}
    for key, kind in kinds.items():
        if not isinstance(notes.get(key, kind()), kind):
            raise TriageError(
                f"{path.name}: {key} must be {'text' if kind is str else 'a number'}. Mend it."
            )
    if notes.get("format", 1) > FIXTURE_FORMAT:
        raise TriageError(
            f"{path.name} has format {notes['format']}, from a later release. "
            "Upgrade roundtrip-triage."
        )
    if notes.get("state", "open") not in ("open", "fixed"):
        raise TriageError(f'{path.name}: state is "{notes["state"]}". Use "open" or "fixed".')
    cause = notes.get("cause", "")
    # A mistyped cause is never found, so the fixture would pass for ever.
    if cause and not is_cause_id(cause):
        raise TriageError(f'{path.name}: "{cause}" is not a cause id. Copy one from the report.')
    group = notes.get("regression_group", "").strip()
    return {
        "cause": cause,
        "group": group if group.partition("#")[0] in DOMAINS else UNKNOWN,
        "sameness": sameness_from(notes["sameness"], path.name) if "sameness" in notes else None,
        **{key: notes[key] for key in ("state", "source", "hidden_sites") if key in notes},
    }


def pin(fixture: Fixture) -> None:
    """Set `state` to fixed, leaving the rest of the file as the user keeps it."""
    assert fixture.document
    path = fixture.notes or fixture.document.with_suffix(".json")
    data = read_bytes(path, "the fixture") if fixture.notes else b'{"format": %d}' % FIXTURE_FORMAT
    wanted = orjson.loads(decode(data)) | {"state": "fixed"}
    edited = _STATE.sub(r'\1fixed"', data.decode("latin-1")).encode("latin-1")
    in_place = orjson.loads(decode(edited)) == wanted
    write(path, edited if in_place else _as_json(wanted))


def _as_json(notes: object) -> bytes:
    return orjson.dumps(notes, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
