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
    # Reads the corpus and runs the library, on each `dump`.
    return {**graph.roundtrip(), "targets": [graph.stages.sources.settings.dump]}


def task_parse() -> dict[str, Any]:
    # Reads the dump's pairs and the rules' keys. Beside the ledger it writes one file a pair.
    return {
        **graph.stage(graph.stages.parse),
        "task_dep": graph.if_dumping("roundtrip"),
        "targets": [graph.stages.parse.ledger],  # build/roundtrip-cache/dump-*/ledger.json
    }


def task_categorize() -> dict[str, Any]:
    # Reads the facts, the verdicts, the feature index, the sidecars and the rules.
    return {
        **graph.stage(graph.stages.categorize),
        "task_dep": ["parse"],
        "targets": [graph.stages.categorize.rows_file],  # build/roundtrip-cache/dump-*/rows.jsonl
    }


def task_aggregate() -> dict[str, Any]:
    # Reads the rows.
    return {
        **graph.stage(graph.stages.aggregate),
        "task_dep": ["categorize"],
        "targets": [graph.stages.aggregate.report_file],  # build/api/classified.json
    }


# One task for each row of pipeline.cli.commands.COMMANDS: classify, summary, plan and the rest.
# Each depends on `aggregate`, unless it reads a saved report or none.
globals().update(graph.commands())
