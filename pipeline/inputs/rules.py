"""The user's rules: what to accept, what never to propose, and what is one fix."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.errors import TriageError, nearest
from pipeline.files import decode
from pipeline.model.causes import file_matches, selects
from pipeline.model.facts import Keys, Sameness

RULES_FILE = "rules.toml"

_KEYS = {
    "accept": ("causes", "reason", "files"),
    "wontfix": ("causes", "reason", "files"),
    "merge": ("name", "causes", "reason"),
}
_SAMENESS = {"numbers": ("tolerant", "exact"), "comments": ("ignore", "keep")}


class Rule(NamedTuple):
    causes: tuple[str, ...]
    files: tuple[str, ...] | None
    name: str

    def covers(self, cause_id: str, file: str | None = None) -> bool:
        return any(selects(selector, cause_id) for selector in self.causes) and (
            self.files is None or file is None or file_matches(self.files, file)
        )


class Rules(NamedTuple):
    accept: tuple[Rule, ...]
    wontfix: tuple[Rule, ...]
    merge: tuple[Rule, ...]
    keys: Keys
    sameness: Sameness
    written: Mapping[str, Any]  # as the user wrote them, for the report

    def accepts(self, cause_id: str, file: str) -> bool:
        """A crash leaves no document, so there is no difference to accept."""
        return any(rule.covers(cause_id, file) for rule in self.accept) and not cause_id.startswith(
            "crash:"
        )


def parse_rules(path: Path, data: bytes) -> Rules:
    try:
        written = tomllib.loads(decode(data))
    except UnicodeError as error:
        raise TriageError(
            f"{path}: the rules are not UTF-8 ({error}). Save them as UTF-8."
        ) from None
    except tomllib.TOMLDecodeError as error:
        raise TriageError(f"{path}: the rules are not TOML: {error}. Mend that line.") from None
    return rules_from(written, str(path))


def rules_from(written: Mapping[str, Any], source: str) -> Rules:
    _check_keys(written, (*_KEYS, "sameness"), source)
    accept, wontfix, merge = (_section(written.get(kind, []), kind, source) for kind in _KEYS)
    return Rules(
        accept, wontfix, merge, (), sameness_from(written.get("sameness", {}), source), written
    )


def _check_keys(table: Mapping[str, Any], known: tuple[str, ...], where: str) -> None:
    for key in table:
        if key not in known:
            close = nearest(key, known, 1)
            remedy = (
                f"Did you mean '{close[0]}'?" if close else f"The keys here are {', '.join(known)}."
            )
            raise TriageError(f"{where}: unknown key '{key}'. {remedy}")


def _section(tables: object, kind: str, source: str) -> tuple[Rule, ...]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise TriageError(
            f"{source}: {kind} is not a list of rules. Start each one with [[{kind}]]."
        )
    rules = []
    for number, table in enumerate(tables, 1):
        where = f"{source}, [[{kind}]] number {number}"
        _check_keys(table, _KEYS[kind], where)
        for key in ("name", "reason"):
            if not isinstance(table.get(key, ""), str):
                raise TriageError(f"{where}: {key} is not text. Put it in quotes.")
        causes = _patterns(table, "causes", where)
        files = _patterns(table, "files", where) if "files" in table else None
        rules.append(Rule(causes, files, table.get("name") or causes[0]))
    return tuple(rules)


def _patterns(table: Mapping[str, Any], key: str, where: str) -> tuple[str, ...]:
    patterns = table.get(key)
    if not (
        patterns and isinstance(patterns, list) and all(isinstance(each, str) for each in patterns)
    ):
        raise TriageError(f'{where}: {key} must list one pattern or more. Write {key} = ["..."].')
    stripped = (pattern.strip() for pattern in patterns)
    return tuple(each.replace("\\", "/") if key == "files" else each for each in stripped)


def sameness_from(table: object, source: str) -> Sameness:
    if not isinstance(table, dict):
        raise TriageError(f"{source}: sameness is not a table. Start it with [sameness].")
    _check_keys(table, tuple(_SAMENESS), f"{source}, [sameness]")
    for key, value in table.items():
        if value not in _SAMENESS[key]:
            choices = " or ".join(f'"{choice}"' for choice in _SAMENESS[key])
            raise TriageError(f"{source}, [sameness]: {key} cannot be {value!r}. Use {choices}.")
    return Sameness(table.get("numbers") == "exact", table.get("comments") == "keep")


def sameness_table(sameness: Sameness) -> dict[str, str]:
    return {
        key: choices[strict]
        for (key, choices), strict in zip(_SAMENESS.items(), sameness, strict=True)
    }
