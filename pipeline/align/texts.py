"""An element's own text, which comes in pieces between its children."""

from itertools import pairwise

from pipeline.align.assignment import Pair
from pipeline.align.difference import Difference, value_change
from pipeline.align.values import is_blank, same_value


def preserves(own_attributes: dict[str, str], inherited: bool) -> bool:
    """Whether blanks are significant inside an element."""
    space = own_attributes.get("xml:space")
    return space == "preserve" or (inherited and space != "default")


def same_texts(expected: list[str], actual: list[str], exact_numbers: bool) -> bool:
    return expected == actual or all(
        same_value(old, new, exact_numbers) for old, new in zip(expected, actual, strict=True)
    )


def text_changes(
    parent: str,
    tag: str,
    expected: list[str],
    actual: list[str],
    pairs: list[Pair],
    exact_numbers: bool,
) -> list[Difference]:
    """The change, if any, in a significant text or in its place among the surviving children."""
    before = _around(expected, [i for i, _ in pairs])
    after = _around(actual, sorted([j for _, j in pairs]))
    if same_texts(before, after, exact_numbers):
        return []
    # A blank is no node, so text that becomes one is lost rather than changed.
    old, new = "".join(expected), "".join(actual)
    both_blank = is_blank(old + new)
    values = [text if both_blank or not is_blank(text) else None for text in (old, new)]
    return [value_change(parent, tag, None, *values)]


def _around(texts: list[str], survivors: list[int]) -> list[str]:
    """The text, cut at the surviving children only."""
    if len(survivors) + 1 == len(texts):
        return texts
    cuts = [0, *[position + 1 for position in survivors], len(texts)]
    return ["".join(texts[start:end]) for start, end in pairwise(cuts)]
