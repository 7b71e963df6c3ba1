"""The user's rules: what to accept, what never to propose, what is one fix, and what is a key."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from pipeline.errors import TriageError, nearest
from pipeline.files import decode
from pipeline.model.causes import file_matches, place_of, selector_of, spellings
from pipeline.model.facts import Finding, Key, Keys, Sieve
from pipeline.model.kinds import CRASH, Harm
from pipeline.model.numbers import is_number, share
from pipeline.model.report import Way

RULES_FILE = "rules.toml"

_Texts = Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
_NAME = r"[^\s/@*\[\]<>]+"


class Rule(msgspec.Struct):
    """What every rule about causes has."""

    causes: _Texts
    reason: str = ""

    def __post_init__(self) -> None:
        self.causes = tuple(pattern.strip() for pattern in self.causes)

    def covers(self, cause_id: str) -> bool:
        """Whether one of its patterns names this cause."""
        return selector_of(self.causes)(cause_id)


class Merge(Rule):
    """These causes are one bug."""

    name: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.name = self.name.strip() or self.causes[0]


class FileRule(Rule):
    """A rule that may hold in some files only. As it stands, it is a `wontfix`."""

    files: _Texts | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.files:
            self.files = tuple(glob.strip().replace("\\", "/") for glob in self.files)

    def holds_in(self, file: str) -> bool:
        """Whether the rule holds in this file."""
        return self.files is None or file_matches(self.files, file)


class Accept(FileRule):
    """The occurrences of these causes that meet every condition are no failure."""

    old: _Texts | None = msgspec.field(default=None, name="from")
    new: _Texts | None = msgspec.field(default=None, name="to")
    within: Annotated[float, msgspec.Meta(ge=0, le=1e308)] | None = None
    harm: Harm | None = None
    holding: _Texts | None = None

    @property
    def by_value(self) -> bool:
        """Whether it has a condition on values."""
        return bool(self.old or self.new) or self.within is not None

    def covers(self, cause_id: str) -> bool:
        """As for any rule, with the milder kinds. A crash leaves no difference to accept."""
        kind, names = place_of(cause_id).kind, selector_of(self.causes)
        if kind.milder_than and names(kind.milder_than + cause_id.removeprefix(kind.name)):
            return True
        return kind is not CRASH and names(cause_id)

    def takes(self, way: Way) -> bool | None:
        """Whether some occurrences meet its conditions, or None if their summary cannot tell."""
        if self.harm not in (None, way["harm"]):
            return False
        if self.holding and set(self.holding).isdisjoint(way["holds"]):
            return False
        if not self.by_value:
            return True
        if way["values"] is not None:
            return self.takes_values(*way["values"])
        if self.within is not None and way["shares"]:
            least, greatest = way["shares"]
            if least > self.within:
                return False
            if greatest <= self.within and not (self.old or self.new):
                return True
        return None

    def takes_values(self, old: str | None, new: str | None) -> bool:
        """Whether one occurrence meets its conditions on values."""
        if (self.old and old not in self.old) or (self.new and new not in self.new):
            return False
        if self.within is None:
            return True
        gap = None if old is None or new is None else share(old, new)
        return gap is not None and gap <= self.within


class _SingleNumbers(Accept):
    """What format 1 tolerated: one number in another spelling, but no list, unit or time."""

    @property
    def by_value(self) -> bool:
        return True

    def takes_values(self, old: str | None, new: str | None) -> bool:
        return all(value is not None and is_number(value) for value in (old, new))


class _KeyRule(msgspec.Struct):
    element: Annotated[str, msgspec.Meta(pattern=rf"^\s*{_NAME}\s*$")]
    by: Annotated[str, msgspec.Meta(pattern=rf"^\s*@?{_NAME}\s*$")]
    reason: str = ""


class _Leniency(msgspec.Struct):
    """The `[sameness]` table of format 1, whose lenient settings read as accept rules."""

    numbers: Annotated[str, msgspec.Meta(pattern="^(tolerant|exact)$")] = "exact"
    comments: Annotated[str, msgspec.Meta(pattern="^(ignore|keep)$")] = "keep"

    def as_rules(self) -> list[Accept]:
        numbers = [_SingleNumbers(("respell:*",))] if self.numbers == "tolerant" else []
        comments = [Accept(("*/#comment", "*/?*"))] if self.comments == "ignore" else []
        return [*numbers, *comments]


@dataclass(frozen=True)
class Rules:
    """All the rules of one file."""

    accept: tuple[Accept, ...] = ()
    wontfix: tuple[FileRule, ...] = ()
    merge: tuple[Merge, ...] = ()
    keys: Keys = ()
    written: Mapping[str, Any] = field(default_factory=dict)  # as the user wrote them
    _covering: dict[str, list[Accept]] = field(default_factory=dict, compare=False, repr=False)

    def accepting(self, cause_id: str, file: str) -> list[Accept]:
        """The accept rules that name a cause in a file, whatever their conditions."""
        rules = self._covering.get(cause_id)
        if rules is None:
            places = sorted({"", *map(_place, spellings(cause_id))})
            near = [rule for place in places for rule in self._by_place.get(place, ())]
            rules = self._covering[cause_id] = [rule for rule in near if rule.covers(cause_id)]
        return rules and [rule for rule in rules if rule.holds_in(file)]

    def accepts(self, cause_id: str, file: str, way: Way | Finding | None = None) -> bool | None:
        """Whether some occurrences are accepted, or None if what is known of them cannot tell.

        Without `way`, nothing is known of them but their cause.
        """
        rules = self.accepting(cause_id, file)
        if not rules:
            return False
        if way is None:
            return any(not (rule.by_value or rule.harm or rule.holding) for rule in rules) or None
        answers = [rule.takes(way) for rule in rules]
        if True in answers or None not in answers:
            return True in answers
        sifted = way.get("sifted")
        return None if sifted is None else bool(sifted)

    def sieve(self, file: str) -> Sieve | None:
        """What the engine needs to leave no finding of this file undecided, if it needs any."""
        if not any(rule.by_value for rule in self.accept):
            return None
        # Whatever has a value has its kind's own harm, and holds no element.
        return lambda cause_id, old, new: any(
            rule.takes_values(old, new)
            for rule in self.accepting(cause_id, file)
            if rule.harm in (None, place_of(cause_id).kind.harm) and not rule.holding
        )

    def sieve_key(self, file: str, findings: list[Finding]) -> str | None:
        """None if these findings are all decided. Otherwise, all that sifting them depends on."""
        undecided = {
            each["id"] for each in findings if self.accepts(each["id"], file, each) is None
        }
        conditions = [
            (cause_id, type(rule), rule.old, rule.new, rule.within, rule.harm, rule.holding)
            for cause_id in sorted(undecided)
            for rule in self.accepting(cause_id, file)
        ]
        return repr(conditions) if conditions else None

    def merged_as(self, cause_id: str) -> str | None:
        """The name of the first merge rule that covers a cause."""
        return next((rule.name for rule in self.merge if rule.covers(cause_id)), None)

    @cached_property
    def _by_place(self) -> dict[str, list[Accept]]:
        """`accept` can write hundreds of rules, and few of them concern any one cause."""
        rules: dict[str, list[Accept]] = {}
        for rule in self.accept:
            for place in set(map(_place, rule.causes)):
                rules.setdefault(place, []).append(rule)
        return rules


def _place(selector: str) -> str:
    """A cause id less its kind, or "" for a pattern or a group id."""
    return "" if "*" in selector else selector.partition(":")[2]


_SECTIONS = ("accept", "wontfix", "merge", "key")
# For each key: what is wrong when its value is refused, and the remedy.
_WANTED = {
    "causes": 'must list one pattern or more. Write causes = ["..."].',
    "files": 'must list one pattern or more. Write files = ["..."].',
    "from": 'must list one value or more, each in quotes. Write from = ["..."].',
    "to": 'must list one value or more, each in quotes. Write to = ["..."].',
    "holding": 'must list one child or more. Write holding = ["child", "child/grandchild"].',
    "within": "must be a share of 0 or more, with no quotes. Write within = 1e-6.",
    "harm": 'cannot be {value!r}. Use "damage", "addition" or "form".',
    "name": "is not text. Put it in quotes.",
    "reason": "is not text. Put it in quotes.",
    "element": 'must be the name of one element. Write element = "item".',
    "by": 'must name one attribute or child. Write by = "@name" or by = "name".',
    "numbers": 'cannot be {value!r}. Use "tolerant" or "exact".',
    "comments": 'cannot be {value!r}. Use "ignore" or "keep".',
}
_Table = TypeVar("_Table", bound=msgspec.Struct)


def parse_rules(path: Path, data: bytes) -> Rules:
    """The rules in the bytes of a file."""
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
    """The rules in some tables. `source` names where they stand, for an error."""
    _check_keys(written, (*_SECTIONS, "sameness"), source)
    accept = _section(written, "accept", Accept, source)
    if "sameness" in written:
        if not isinstance(written["sameness"], dict):
            raise TriageError(f"{source}: sameness is not a table. Start it with [sameness].")
        accept += _converted(written["sameness"], _Leniency, f"{source}, [sameness]").as_rules()
    keys: dict[str, str] = {}
    for key in _section(written, "key", _KeyRule, source):
        if keys.setdefault(key.element.strip(), key.by.strip()) != key.by.strip():
            raise TriageError(f"{source}: {key.element} has two [[key]] rules. Keep one.")
    return Rules(
        accept=tuple(accept),
        wontfix=tuple(_section(written, "wontfix", FileRule, source)),
        merge=tuple(_section(written, "merge", Merge, source)),
        keys=tuple(Key(*item) for item in sorted(keys.items())),
        written=written,
    )


def _section(
    written: Mapping[str, Any], name: str, shape: type[_Table], source: str
) -> list[_Table]:
    tables = written.get(name, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise TriageError(
            f"{source}: {name} is not a list of rules. Start each one with [[{name}]]."
        )
    return [
        _converted(table, shape, f"{source}, [[{name}]] number {number}")
        for number, table in enumerate(tables, 1)
    ]


def _converted(table: Mapping[str, Any], shape: type[_Table], where: str) -> _Table:
    _check_keys(table, shape.__struct_encode_fields__, where)
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        # The message ends with the field that is missing, or with the path of the one refused.
        key = re.findall(r"(?:field `|at `\$\.)(\w+)", str(error))[-1]
        raise TriageError(f"{where}: {key} {_WANTED[key].format(value=table.get(key))}") from None


def _check_keys(table: Mapping[str, Any], known: tuple[str, ...], where: str) -> None:
    for key in table:
        if key not in known:
            close = nearest(key, known, 1)
            remedy = (
                f"Did you mean '{close[0]}'?" if close else f"The keys here are {', '.join(known)}."
            )
            raise TriageError(f"{where}: unknown key '{key}'. {remedy}")
