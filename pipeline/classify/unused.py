"""Patterns in the rules that match nothing, which is usually a typing mistake."""

from collections.abc import Collection, Iterator

from pipeline.errors import did_you_mean
from pipeline.inputs.rules import Rules
from pipeline.model.causes import file_matches, selects


def unused_patterns(
    rules: Rules, cause_ids: Collection[str], files: Collection[str]
) -> Iterator[str]:
    for kind, section in (
        ("accept", rules.accept),
        ("wontfix", rules.wontfix),
        ("merge", rules.merge),
    ):
        for rule in section:
            for pattern in rule.causes:
                matched = [each for each in cause_ids if selects(pattern, each)]
                if not matched:
                    remedy = did_you_mean(pattern, cause_ids, "Remove it if it is fixed.")
                    yield f"the {kind} pattern '{pattern}' matches no cause. {remedy}"
                elif kind == "accept" and all(each.startswith("crash:") for each in matched):
                    yield (
                        f"the accept pattern '{pattern}' matches only crashes, "
                        "which leave nothing to accept"
                    )
            for pattern in rule.files or ():
                if not any(file_matches([pattern], file) for file in files):
                    yield f"the {kind} pattern '{pattern}' matches no file"
