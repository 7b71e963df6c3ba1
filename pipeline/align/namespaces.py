"""One spelling for each name of a pair, so that markup can be compared without its declarations."""

import re

from pipeline.align.markup import attributes, name_of, split_tags

# Tells apart names that are spelled alike in different namespaces. Nobody is shown it.
_MARK = "\1"
_MARKED = re.compile(f"{_MARK}[0-9]+")
_DECLARATION = re.compile(r'( xmlns(?::[^=]+)?="[^"]*")| [^=]+="[^"]*"')
_PREFIXED = re.compile(r'xmlns|:[^ "=]*="')

Bindings = dict[str, str]  # prefix to namespace; the default prefix is ""


def shown(markup: str) -> str:
    return _MARKED.sub("", markup) if _MARK in markup else markup


def _may_declare(markup: str) -> bool:
    return "xmlns" in markup and (" xmlns=" in markup or " xmlns:" in markup)


def _declared(start_tag: str) -> Bindings:
    found = attributes(start_tag).items()
    return {name[6:]: uri for name, uri in found if name.partition(":")[0] == "xmlns"}


class Spellings:
    """Each name is spelled as it first was; a new one takes its namespace's first prefix."""

    def __init__(self) -> None:
        self._spellings: dict[tuple[str, str, bool], str] = {}
        self._prefixes: dict[tuple[str, bool], str] = {}
        self._namespaces: dict[tuple[str, bool], str] = {}
        self._contested: set[str] = set()

    def unify(self, markups: list[str]) -> list[str]:
        """The documents' markup, respelled as in the first, and with no declarations."""
        if not any(map(_may_declare, markups)):
            return markups
        roots = [markup.partition(">") for markup in markups]
        first, *others = (_declared(root[0]) for root in roots)
        alike = all(each == first for each in others) and len(set(first.values())) == len(first)
        if alike and not any(_may_declare(root[2]) for root in roots):
            return [
                _DECLARATION.sub(lambda match: "" if match[1] else match[0], tag) + ">" + rest
                for tag, _, rest in roots
            ]
        return [self._respell(markup, not position) for position, markup in enumerate(markups)]

    def declaration(self, name: str) -> str:
        """The declaration to show with an element whose spelling alone would mislead."""
        if shown(name) not in self._contested:
            return ""
        prefix = name.rpartition(":")[0]
        return f' xmlns{prefix and ":"}{prefix}="{self._namespaces[name, False]}"'

    def _respell(self, markup: str, own_prefixes: bool) -> str:
        tokens = split_tags(markup)
        bindings: Bindings = {}
        # For the bindings in force: a start tag, to its new form and its end tag's.
        known: dict[str, tuple[str, str]] = {}
        stack: list[tuple[str, Bindings, dict[str, tuple[str, str]]]] = []
        for position in range(1, len(tokens), 2):
            tag = tokens[position]
            if tag[1] == "/":
                tokens[position], bindings, known = stack.pop()
                continue
            inner, inner_known = bindings, known
            if "xmlns" in tag:
                inner, inner_known = bindings | self._declare(tag), {}
            if tag not in inner_known:
                inner_known[tag] = self._respell_tag(tag, inner, own_prefixes)
            tokens[position], end_tag = inner_known[tag]
            if tag[-2] != "/":
                stack.append((end_tag, bindings, known))
                bindings, known = inner, inner_known
        return "".join(tokens)

    def _declare(self, tag: str) -> Bindings:
        declared = _declared(tag)
        for prefix, uri in sorted(declared.items()):
            self._prefixes.setdefault((uri, False), prefix)
            if prefix:
                self._prefixes.setdefault((uri, True), prefix)
        return declared

    def _respell_tag(self, tag: str, bindings: Bindings, own_prefixes: bool) -> tuple[str, str]:
        written = name_of(tag)
        name = self._spell(written, bindings, False, own_prefixes)
        rest = tag[len(written) + 1 :]
        if _PREFIXED.search(rest):
            rest = "".join(
                f' {self._spell(key, bindings, True, own_prefixes)}="{value}"'
                for key, value in attributes(rest).items()
                if key.partition(":")[0] != "xmlns"
            ) + ("/>" if tag[-2] == "/" else ">")
        return f"<{name}{rest}", f"</{name}>"

    def _spell(self, name: str, bindings: Bindings, attribute: bool, own_prefix: bool) -> str:
        prefix, _, local = name.rpartition(":")
        if name[0] in "#?" or (attribute and not prefix):
            return name
        uri = bindings.get(prefix, "")
        key = (uri, local if uri else name, attribute)
        if key not in self._spellings:
            if uri and not own_prefix:
                prefix = self._prefixes[uri, attribute]
                name = f"{prefix}:{local}" if prefix else local
            if (name, attribute) in self._namespaces:
                if not attribute:
                    self._contested.add(name)
                name = f"{name}{_MARK}{len(self._spellings)}"
            self._spellings[key] = name
            self._namespaces[name, attribute] = uri
        return self._spellings[key]
