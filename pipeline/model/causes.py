"""Cause ids: their parts, their groups, and the patterns that select them."""

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import translate
from functools import cache
from typing import NamedTuple

from pipeline.model.kinds import DROP, KINDS, Kind

DOMAINS = (
    "pipeline-error",
    "empty-input",
    "oversized-input",
    "unknown",
    "reorder",
    "enum-bug",
    "missing-attribute",
    "unsupported-drop",
    "supported-drop",
    "unlisted-drop",
    "spurious-output",
    "wrong-value",
    "restructured",
    "form",
)
HARNESS_ONLY = "input:harness-only"
ARCHIVE = "#zip"  # the parent, in a cause id, of a whole member

_GROUP = re.compile(r"[a-z-]*#([0-9]+)")
_KEY = re.compile(r"\[[^\]]*\]")
_PLACE = re.compile(r"[^/@*]*/[^/@*]+(@[^/@*]+)?")


class Place(NamedTuple):
    """The parts of a cause id. A `crash:` or `input:` has only its kind."""

    kind: Kind
    parent: str = ""
    tag: str = ""
    attribute: str = ""

    @property
    def compared(self) -> bool:
        """Whether the cause is a difference, rather than the reason that none could be found."""
        return self.kind.compared

    @property
    def drops_subtree(self) -> bool:
        """Whether an element is gone with all that it held."""
        return self.kind is DROP and not self.attribute

    @property
    def is_element(self) -> bool:
        """Whether it is no attribute, comment, instruction or DOCTYPE."""
        return not self.attribute and self.tag[:1] not in "#?"

    @property
    def is_root(self) -> bool:
        """Whether it is the root element itself."""
        return self.is_element and not self.parent

    @property
    def words(self) -> str:
        """The place as a sentence names it: `<stem> in <note>`, or `@x of <stem>`."""
        if self.attribute:
            return f"@{self.attribute} of <{self.tag}>"
        return f"<{self.tag}> in <{self.parent}>" if self.parent else f"<{self.tag}>"

    @property
    def site(self) -> str:
        """The name of the expected document's element at which the cause strikes or does not."""
        return self.parent if self.kind.is_new and not self.attribute else self.tag


def is_cause_id(text: str) -> bool:
    """Whether some text has the form of a cause id."""
    name, _, rest = text.partition(":")
    return name in KINDS and bool(_PLACE.fullmatch(rest) if KINDS[name].compared else rest)


@cache
def place_of(cause_id: str) -> Place:
    """The parts of a cause id."""
    name, _, rest = cause_id.partition(":")
    kind = KINDS[name]
    if not kind.compared:
        return Place(kind)
    parent, _, rest = rest.partition("/")
    tag, _, attribute = rest.partition("@")
    return Place(kind, parent, tag, attribute)


@cache
def signature_hash(cause_id: str) -> str:
    """The 64-bit FNV-1a, in decimal. Users store it, so it never changes."""
    state = 0xCBF29CE484222325
    for byte in cause_id.encode():
        state = (state ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return str(state)


def group_of(domain: str, cause_id: str) -> str:
    """The id of a regression group."""
    return f"{domain}#{signature_hash(cause_id)}"


@cache
def _starred(pattern: str) -> Callable[[str], object]:
    return re.compile(translate(re.sub(r"[\[?]", r"[\g<0>]", pattern))).match


@cache
def spellings(cause_id: str) -> frozenset[str]:
    """The id, and the id less either key or both: a plain name stands for all its keys."""
    if "[" not in cause_id or not place_of(cause_id).compared:
        return frozenset([cause_id])
    parent, _, tag = cause_id.partition("/")
    return frozenset(
        f"{above}/{below}" for above in (parent, unkeyed(parent)) for below in (tag, unkeyed(tag))
    )


def unkeyed(text: str) -> str:
    """A name or a cause id without its keys, or a path without its positions too."""
    return _KEY.sub("", text)


@cache
def selector_of(selectors: tuple[str, ...]) -> Callable[[str], bool]:
    """The test of whether any of some cause ids, patterns with `*` or group ids names a cause."""
    hashes = {group[1] for each in selectors if (group := _GROUP.fullmatch(each))}
    exact = set(selectors)
    patterns = [_starred(each) for each in selectors if "*" in each]

    def names(cause_id: str) -> bool:
        forms = spellings(cause_id)
        if not exact.isdisjoint(forms) or (hashes and signature_hash(cause_id) in hashes):
            return True
        return bool(patterns) and any(fits(form) for fits in patterns for form in forms)

    return names


def selects(selector: str, cause_id: str) -> bool:
    """Whether a cause id, a pattern with `*` or a group id names this cause."""
    return selector_of((selector,))(cause_id)


@cache
def _glob(pattern: str) -> Callable[[str], object]:
    pattern = pattern.removeprefix("./")
    if pattern.endswith("/"):
        pattern += "*"
    forms = {pattern, pattern.replace("**/", "")}
    return re.compile("|".join(map(translate, forms))).match


def file_chosen(file: str, include: Sequence[str], exclude: Sequence[str]) -> bool:
    """Whether --include and --exclude leave a corpus path."""
    return (not include or file_matches(include, file)) and not file_matches(exclude, file)


def file_matches(globs: Iterable[str], file: str) -> bool:
    """Whether a corpus path fits one of some globs, or is spelled just like one."""
    return any(_starred(glob)(file) or _glob(glob)(file) for glob in globs)
