"""Patterns in the rules that match nothing, which is usually a typing mistake."""

from collections.abc import Collection, Iterator

from pipeline.errors import did_you_mean
from pipeline.inputs.rules import Accept, FileRule, Rule, Rules
from pipeline.model.causes import file_matches, place_of, selects
from pipeline.model.kinds import CRASH


def unused_patterns(
    rules: Rules, cause_ids: Collection[str], bugs: Collection[str], files: Collection[str]
) -> Iterator[str]:
    """A warning for each."""
    sections: dict[str, tuple[Rule, ...]] = {
        "accept": rules.accept[: len(rules.written.get("accept", ()))],
        "wontfix": rules.wontfix,
        "merge": rules.merge,
    }
    for section, own in sections.items():
        for rule in own:
            for pattern in rule.causes:
                if problem := _problem(pattern, type(rule), cause_ids, bugs):
                    yield f"the {section} pattern '{pattern}' {problem}"
            for glob in (isinstance(rule, FileRule) and rule.files) or ():
                if not any(file_matches([glob], file) for file in files):
                    yield f"the {section} pattern '{glob}' matches no file"


def _problem(
    pattern: str, shape: type[Rule], cause_ids: Collection[str], bugs: Collection[str]
) -> str | None:
    if pattern in cause_ids and place_of(pattern).kind is not CRASH:
        return None
    if any(map(shape((pattern,)).covers, cause_ids)):
        return None
    if pattern in bugs and pattern not in cause_ids:
        # Bugs are inferred from what the other rules leave, so only a wontfix can name one.
        remedy = "The `accept` command writes its rules." if shape is Accept else "List its causes."
        return None if shape is FileRule else f"names a bug, not a cause. {remedy}"
    if shape is Accept and any(selects(pattern, each) for each in cause_ids):
        return "matches only crashes, which leave nothing to accept"
    return f"matches no cause. {did_you_mean(pattern, cause_ids, 'Remove it if it is fixed.')}"
