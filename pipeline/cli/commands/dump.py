"""`dump`: a corpus through a library, and the summary of what came back."""

import os
import shlex
from collections.abc import Collection, Sequence

from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.commands.summary import summarise_last_run
from pipeline.errors import TriageError, counted
from pipeline.files import write
from pipeline.inputs.corpus import Corpus, find_corpus
from pipeline.inputs.dump import Pair
from pipeline.inputs.manifest import FAILED_DUMP, MANIFEST
from pipeline.roundtrip.choice import record_library, typed_library
from pipeline.roundtrip.dumping import Dumping
from pipeline.roundtrip.folder import DumpFolder, require_apart
from pipeline.terminal import note

OPTIONS = (
    options.option("corpus", "CORPUS", "a folder of XML documents or archives"),
    *options.LIBRARY,
    options.option("--to", "DIR", "the dump (build/api/roundtrip-dump)", dest="dump"),
    *options.CHOOSING_FILES,
    *options.CLASSIFYING,
)

_MOST_GLOBS = 6


def run(call: Call) -> None:
    """Print the summary. `round_trip` and the stages have done the work."""
    summarise_last_run(call)


def round_trip(call: Call) -> None:
    """Write the dump. This comes before the stages, as the task `roundtrip`."""
    project, arguments, sources = call.project, call.arguments, call.stages.sources
    require_apart(project.path(arguments.corpus), sources.settings.dump)
    write(project.build / FAILED_DUMP, b"")
    if not (library := typed_library(arguments, project.typed_in)):
        raise TriageError(
            "there is no library to run. Name it with --command, --function or --harness."
        )
    library.target()
    # Broken rules or a broken index stop the run now, and not after the library has run.
    store = call.stages.parse.store
    sources.index  # noqa: B018

    def causes_of(pairs: Collection[Pair]) -> dict[Pair, list[str]]:
        store.learn(pairs)
        return {
            pair: sorted({each["id"] for each in store.facts(pair)["findings"]}) for pair in pairs
        }

    corpus = _corpus(call)
    dumping = Dumping(corpus, DumpFolder(sources.settings.dump, corpus))
    note(f"Round-tripping {counted(len(corpus.documents), 'file')}.")
    dumping.run(library, arguments.jobs, arguments.scheduler)
    judged = {verdict.file for verdict in dumping.finish(causes_of)}
    if left_out := [file for file in corpus.unusual if file not in judged]:
        note(_left_out(left_out, corpus.documents))
    record_library(project.library_record, library)
    (project.build / FAILED_DUMP).unlink(missing_ok=True)


def _corpus(call: Call) -> Corpus:
    arguments, path = call.arguments, call.project.path(call.arguments.corpus)
    if (path / MANIFEST).exists() and not arguments.include:
        raise TriageError(
            f"{path}: this is a dump, not a corpus. Read it with `classify`, "
            "or take its originals with --include '*.expected.*'."
        )
    skipped = [call.stages.sources.settings.dump, call.project.build]
    corpus = find_corpus(path, arguments.include, arguments.exclude, skipped)
    if not corpus.documents:
        remedy = "Check the path, or choose files with --include '*.EXTENSION'."
        if corpus.unusual:
            remedy = _left_out(corpus.unusual, [])
        raise TriageError(f"{path}: no document was found here. {remedy}")
    return corpus


def _left_out(files: Sequence[str], documents: Sequence[str]) -> str:
    """--include replaces the usual extensions, so the advice repeats those that were taken."""
    globs = list(dict.fromkeys(f"*{os.path.splitext(file)[1]}" for file in [*files, *documents]))
    if "*" in globs or len(globs) > _MOST_GLOBS:
        globs = ["*"]
    typed = shlex.join(word for glob in globs for word in ("--include", glob))
    return (
        f"Left out {counted(len(files), 'file')} with an unusual extension, such as {files[0]}. "
        f"To take those too: {typed}"
    )
