"""One spelling for each name of a pair, so that markup can be compared without its declarations.

A name is spelled as the expected document first spells it, and a prefix inside a value keeps its
spelling. Either is marked with its namespace wherever that is not the one to which the expected
document first binds the prefix. So equal markup always means the same.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from pipeline.align.markup import MARK, attributes, is_note, local_name, unmarked

Bindings = dict[str, str]  # prefix to namespace; the default prefix is ""

_XML = {"xml": "http://www.w3.org/XML/1998/namespace"}
_DECLARATIONS = r'(?: xmlns(?::[^=]++)?="[^"]*+")'
_DECLARING = re.compile(rf"<([^/ >]++){_DECLARATIONS}")
# Only after an attribute's name, never in a text or a value, can a start tag end like this.
_TAG_ENDS = r'="[^"<]*+"(?: [^ ="<>]++="[^"<]*+")*+/?>'
_PREFIXED_ATTRIBUTE = re.compile(rf' ([^ ="<>:]*+:[^ ="<>]++)(?={_TAG_ENDS})')
_ROOT = re.compile(r"<([^/ >#?]++)")
_UNPREFIXED = re.compile(r"<[^/ >#?:]++[/ >]")
_MANY = 100  # prefixes or names, past which it is quicker to read them all than to seek each
_find_words = re.compile(r"[^\W\d][\w.-]*+").findall
_split_names = re.compile(r"(</?[^/ >]++)").split
# The attributes in which the standards list bare prefixes.
_LISTING = "Ignorable|MustUnderstand|Requires|-prefixes|stylesheet-prefix|result-prefix"
_lists_prefixes = re.compile(f"(?:{_LISTING})$").search
_LIST = re.compile(rf'((?:{_LISTING})(?:{MARK}[0-9]+)?=")([^"<>]*+)')
_split_list = re.compile(r"([^ ]+)").split
_split_prefixes = re.compile(
    rf"(?<![\w.])(?<![^\W\d]-)(?<![^:]:)([^\W\d][\w.-]*+(?:{MARK}[0-9]+)?)(?=:[\w*])"
).split


@lru_cache(maxsize=1 << 8)
def _in_value(prefix: str) -> re.Pattern[str]:
    """Finds a prefix where it is not part of a name. The literal comes first, for speed."""
    word = re.escape(prefix)
    before = rf"(?<![\w.<]{word})(?<![^\W\d]-{word})(?<!</{word})(?<![^:]:{word})"
    return re.compile(rf'{word}(?=:[\w*]){before}(?![^ ="<>]++{_TAG_ENDS})')


def _stretches(markup: str) -> Iterator[tuple[Bindings, str]]:
    """The markup without its declarations, cut wherever other bindings come into force."""
    last = markup.rfind(" xmlns")
    names = set(_DECLARING.findall(markup, 0, markup.find("<", last) % (len(markup) + 1)))
    if last < 0 or not names:
        yield {}, markup
        return
    spelled = "|".join(map(re.escape, sorted(names))) if len(names) < _MANY else "[^/ >]++"
    tags = re.compile(rf"<(/?)(?:{spelled})(?=[/ >])({_DECLARATIONS}*+)[^>]*+>")
    bindings: Bindings = {}
    outer: list[Bindings] = []
    done, opening = 0, ""
    for tag in tags.finditer(markup):
        if not tag[1]:
            outer.append(bindings)
            if tag[2]:
                yield bindings, opening + markup[done : tag.start()]
                declared = {name[6:]: uri for name, uri in attributes(tag[2]).items()}
                bindings = bindings | declared
                done, opening = tag.end(2), markup[tag.start() : tag.start(2)]
        if (tag[1] or tag[0][-2] == "/") and (restored := outer.pop()) is not bindings:
            yield bindings, opening + markup[done : tag.end()]
            bindings, done, opening = restored, tag.end(), ""
    yield bindings, markup[done:]


class Spellings:
    """The names and prefixes of one pair."""

    def __init__(self) -> None:
        self.bound: Bindings = {}  # each prefix, as the expected document first binds it
        self._prefixes: dict[tuple[str, bool], str] = {}  # by namespace, and is-attribute
        self._spellings: dict[tuple[str, str, bool], str] = {}
        self._marks: dict[str, int] = {}  # by namespace
        self._marked_as: dict[int, str] = {}  # the reverse
        self._is_plain = True  # no namespace has two prefixes in `bound`
        self._read_as: dict[str, str] = {}  # the actual root's namespace, to the expected root's

    def unify(self, expected: str, actual: str) -> tuple[str, str]:
        """Both documents' markup, with one spelling for each name and no declarations."""
        if not (" xmlns" in expected or " xmlns" in actual):
            return expected, actual
        before, after = list(_stretches(expected)), list(_stretches(actual))
        for bindings, _ in before:
            for prefix, uri in sorted(bindings.items()):
                self.bound.setdefault(prefix, uri)
                self._prefixes.setdefault((uri, False), prefix)
                if prefix:
                    self._prefixes.setdefault((uri, True), prefix)
        self._is_plain = len(set(self.bound.values())) == len(self.bound)

        def unified(stretches: list[tuple[Bindings, str]], is_expected: bool) -> str:
            return "".join(
                [
                    text
                    if self._is_plain and bindings == self.bound
                    else self._respelled(bindings, text, is_expected=is_expected)
                    for bindings, text in stretches
                ]
            )

        # If the root takes its whole namespace along, all but the root can read as before.
        (old_uri, old_root), (new_uri, root) = _root_of(before), _root_of(after)
        is_taken_along = (
            local_name(old_root) == local_name(root)
            and old_uri != new_uri
            and not _may_use(before, new_uri)
            and not _may_use(after, old_uri)
        )
        expected = unified(before, is_expected=True)
        if not is_taken_along:
            return expected, unified(after, is_expected=False)
        root = self._spelling(root, new_uri, is_attribute=False, is_expected=False)
        self._read_as[new_uri] = old_uri
        return expected, _with_root(unified(after, is_expected=False), root)

    def namespace(self, name: str, *, is_attribute: bool = False, is_actual: bool = False) -> str:
        """The namespace of a name in the unified markup, or "" for none."""
        name, _, mark = name.partition("[")[0].partition(MARK)
        prefix = name.rpartition(":")[0]
        if is_attribute and not prefix:
            return ""
        uri = _XML.get(prefix) or self._meaning(f"{prefix}{MARK}{mark}")
        if is_actual and (uri or not is_attribute):
            return next((new for new, old in self._read_as.items() if old == uri), uri)
        return uri

    def mean_the_same(self, old: str, new: str, attribute: str = "") -> bool:
        """Whether two values differ only in the prefixes that they use for the same namespaces."""
        if ":" in old and not _lists_prefixes(attribute):
            before, after = _split_prefixes(old), _split_prefixes(new)
        elif attribute and _lists_prefixes(local_name(attribute)):
            before, after = _split_list(old), _split_list(new)
        else:
            return False
        return before[::2] == after[::2] and all(
            uri == self._meaning(theirs)
            if (uri := self._meaning(ours))
            else unmarked(ours) == unmarked(theirs)
            for ours, theirs in zip(before[1::2], after[1::2], strict=True)
        )

    def bindings_in(self, value: str) -> Bindings:
        """The bound prefixes that a value seems to use."""
        prefixes = _split_prefixes(value)[1::2] or value.split()
        return {unmarked(each): uri for each in prefixes if (uri := self._meaning(each))}

    def _meaning(self, prefix: str) -> str:
        prefix, _, mark = prefix.partition(MARK)
        return self._marked_as[int(mark)] if mark else self.bound.get(prefix, "")

    def _respelled(self, bindings: Bindings, markup: str, *, is_expected: bool) -> str:
        if not markup:
            return markup

        def spelling(name: str, is_attribute: bool) -> str:
            prefix = name.rpartition(":")[0]
            uri = bindings.get(prefix) or _XML.get(prefix, "")
            # An attribute is in no namespace for having no prefix, and never with its element.
            other = self._read_as.get(uri) if uri or not prefix else None
            if other or (other == "" and not is_attribute):
                uri, name = other, name if other else local_name(name)
            return self._spelling(name, uri, is_attribute=is_attribute, is_expected=is_expected)

        markup = self._with_values_marked(bindings, markup)
        if ":" in markup:
            pieces = _PREFIXED_ATTRIBUTE.split(markup)
            spelled = {name: spelling(name, True) for name in dict.fromkeys(pieces[1::2])}
            if any(name != each for name, each in spelled.items()):
                spelled = {name: f" {each}" for name, each in spelled.items()}
                pieces[1::2] = map(spelled.__getitem__, pieces[1::2])
                markup = "".join(pieces)
        pieces = _split_names(markup)
        tags = {}
        for tag in dict.fromkeys(pieces[1::2]):
            name = tag.lstrip("</")
            tags[tag] = tag if is_note(name) else tag[: -len(name)] + spelling(name, False)
        if all(tag == each for tag, each in tags.items()):
            return markup
        pieces[1::2] = map(tags.__getitem__, pieces[1::2])
        return "".join(pieces)

    def _with_values_marked(self, bindings: Bindings, markup: str) -> str:
        known = self.bound if len(self.bound) < _MANY else _find_words(markup)
        marked = {
            prefix: self._marked(prefix, uri)
            for prefix, uri in (dict.fromkeys(known, "") | bindings).items()
            if prefix and uri != self.bound.get(prefix, "") and prefix in markup
        }
        for prefix, spelled in marked.items():
            if f"{prefix}:" in markup:
                markup = _in_value(prefix).sub(spelled, markup)
        if marked and any(word in markup for word in _LISTING.split("|")):
            return _LIST.sub(
                lambda found: found[1] + " ".join([marked.get(p, p) for p in found[2].split(" ")]),
                markup,
            )
        return markup

    def _spelling(self, name: str, uri: str, *, is_attribute: bool, is_expected: bool) -> str:
        """With no namespace, a name is taken as written, even if it has a prefix."""
        prefix, _, local = name.rpartition(":")
        key = (uri, local if uri else name, is_attribute)
        if key not in self._spellings:
            # A stretch that is not respelled has each namespace under its only prefix.
            if uri and (not is_expected or self._is_plain):
                first = self._prefixes.get((uri, is_attribute), prefix)
                prefix = first if not is_expected or self.bound.get(first) == uri else prefix
                name = f"{prefix}:{local}" if prefix else local
            is_usual = uri == (_XML.get(prefix) or self.bound.get(prefix, ""))
            self._spellings[key] = name if is_usual else self._marked(name, uri)
        return self._spellings[key]

    def _marked(self, spelling: str, uri: str) -> str:
        mark = self._marks.setdefault(uri, len(self._marks))
        self._marked_as[mark] = uri
        return f"{spelling}{MARK}{mark}"


def _may_use(stretches: list[tuple[Bindings, str]], uri: str) -> bool:
    """Whether a document declares a namespace; or, for none, has an element in none."""
    if uri:
        return any(uri in bindings.values() for bindings, _ in stretches)
    return any(not bindings.get("") and _UNPREFIXED.search(text) for bindings, text in stretches)


def _root_of(stretches: list[tuple[Bindings, str]]) -> tuple[str, str]:
    """The namespace and the name of a document's root."""
    bindings, name = next(
        (bindings, root[1]) for bindings, text in stretches if (root := _ROOT.search(text))
    )
    return bindings.get(name.rpartition(":")[0], ""), name


def _with_root(markup: str, name: str) -> str:
    """A document whose root has another name."""
    root = _ROOT.search(markup)
    assert root
    start, rest = markup[: root.start()], markup[root.end() :]
    inner, end_tag, notes = rest.rpartition(f"</{root[1]}>")
    return f"{start}<{name}{inner}</{name}>{notes}" if end_tag else f"{start}<{name}{rest}"
