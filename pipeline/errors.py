"""The one exception that reaches the user, and the wording that messages share."""

from collections.abc import Iterable


class TriageError(Exception):
    """Something cannot be used. The message names the file, the cause and the remedy."""


def nearest(wanted: str, known: Iterable[str], most: int = 3) -> list[str]:
    """The known names that a mistyped one most likely meant."""
    from difflib import get_close_matches

    names = sorted(set(known))
    holding = sorted((name for name in names if wanted.casefold() in name.casefold()), key=len)
    close = get_close_matches(wanted, names, most, cutoff=0.4)
    return list(dict.fromkeys(holding + close))[:most]


def did_you_mean(wanted: str, known: Iterable[str], otherwise: str) -> str:
    """The remedy for a mistyped name."""
    names = nearest(wanted, known)
    return f"Did you mean {' or '.join(names)}?" if names else otherwise


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 pair", "2 pairs"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
