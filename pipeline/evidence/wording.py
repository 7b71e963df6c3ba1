"""Conditions in words."""

import re

from pipeline.evidence.values import Subject

_SHOWN_VALUE = 40
is_number = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)").fullmatch


def quoted(value: str) -> str:
    if not value:
        return "empty"
    return (
        value
        if is_number(value)
        else f'"{value[:_SHOWN_VALUE]}{"…" * (len(value) > _SHOWN_VALUE)}"'
    )


def negated(text: str) -> str:
    for verb, opposite in (
        ("is", "is not"),
        ("holds", "does not hold"),
        ("has", "does not have"),
        ("starts or ends", "neither starts nor ends"),
    ):
        if text.startswith(f"{verb} "):
            return opposite + text.removeprefix(verb)
    raise ValueError(text)


def noun(subject: Subject) -> str:
    kind, path = subject
    return {
        "own": f"its {path or 'value'}",
        "count": f"the number of its {path}",
        "number": "its position among siblings of its name",
        "namesakes": "the number of other siblings of its name",
    }.get(kind, f"its {kind} {path}")


def presence(subject: Subject, there: bool) -> str:
    kind, path = subject
    has, no = ("has", "") if there else ("has no", " not")
    if kind == "ancestor":
        name, *part = re.split("/|(?=@)", path, maxsplit=1)
        return f"its ancestor {name} {has} {part[0]}" if part else f"it is{no} inside {name}"
    if kind in ("previous", "next") and not path:
        return f"it is{no} the {'first' if kind == 'previous' else 'last'} child"
    return {
        "own": f"it {has} {path}",
        "sibling": f"it {'has a' if there else has} sibling {path}",
        "previous": f"it is{no} just after {path}",
        "next": f"it is{no} just before {path}",
        "repeat": f"it is{no} a repeat of an earlier sibling",
        "anywhere": f"the document {has} {path}",
    }[kind]
