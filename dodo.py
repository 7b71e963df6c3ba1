"""The build graph: corpus -> dump -> pair facts -> rows -> classified.json -> commands.

A stage is up to date when the content of all that it reads is unchanged, its own code included.
That is asked of the cache, since `file_dep` would trust an unchanged mtime. A task of your own
needs only `"file_dep": ["build/api/classified.json"]`.
"""

from typing import Any

from pipeline.cli import graph_of

graph = graph_of(globals())
DOIT_CONFIG = graph.config()


def task_roundtrip() -> dict[str, Any]:
    # Reads the corpus and runs the library, on each `dump`. Writes build/api/roundtrip-dump/.
    return {
        **graph.roundtrip(),
        "targets": graph.if_dumping(*graph.target(graph.stages.sources.settings.dump)),
    }


def task_parse() -> dict[str, Any]:
    # Reads the pairs and the rules' keys. Writes one JSON file a pair, and a ledger, to the cache.
    return {
        **graph.stage(graph.stages.parse),
        "task_dep": graph.if_dumping("roundtrip"),
        "targets": graph.target(graph.stages.parse.ledger),
    }


def task_categorize() -> dict[str, Any]:
    # Reads the facts, the verdicts, the feature index, the sidecars and the rules. Writes the rows.
    return {
        **graph.stage(graph.stages.categorize),
        "task_dep": ["parse"],
        "targets": graph.target(graph.stages.categorize.rows_file),
    }


def task_aggregate() -> dict[str, Any]:
    # Reads the rows. Writes build/api/classified.json.
    return {
        **graph.stage(graph.stages.aggregate),
        "task_dep": ["categorize"],
        "targets": graph.target(graph.stages.aggregate.report_file),
    }


# One task for each row of pipeline.cli.commands.COMMANDS: classify, summary, plan and the rest.
# Each depends on `aggregate`, unless it reads a saved report or none.
globals().update(graph.commands())
