"""`dump`: a corpus through a library, and the summary of what came back."""

from pipeline.cli import options
from pipeline.cli.call import Call
from pipeline.cli.commands.summary import summarise_last_run
from pipeline.errors import TriageError, counted
from pipeline.inputs.corpus import documents_in, walk
from pipeline.model.causes import file_chosen
from pipeline.roundtrip.choice import record_library, typed_library
from pipeline.roundtrip.dumping import Dumping
from pipeline.terminal import note

OPTIONS = (
    options.option("corpus", "CORPUS", "a folder of XML documents"),
    *options.LIBRARY,
    options.option("--to", "DIR", "the dump (build/api/roundtrip-dump)", dest="dump"),
    *options.CHOOSING_FILES,
    *options.CLASSIFYING,
)


def run(call: Call) -> None:
    """Print the summary. `round_trip` and the stages have done the work."""
    summarise_last_run(call)


def round_trip(call: Call) -> None:
    """Write the dump. This comes before the stages, as the task `roundtrip`."""
    project, arguments, sources = call.project, call.arguments, call.stages.sources
    if not (library := typed_library(arguments, project.typed_in)):
        raise TriageError(
            "there is no library to run. Name it with --command, --function or --harness."
        )
    library.target()
    store = call.stages.parse.store
    sources.index  # noqa: B018  (a broken one stops the run now, not after the library)
    corpus = project.path(arguments.corpus)
    if corpus.is_file():
        corpus, files = corpus.parent, [corpus.name]
    else:
        files = list(walk(corpus, [sources.settings.dump, project.build]))
    dumping = Dumping(sources.settings.dump, corpus, arguments.jobs, arguments.scheduler)
    documents = documents_in(corpus, files, arguments.include, arguments.exclude)
    note(f"Round-tripping {counted(len(documents), 'file')}.")
    if library.kind == "harness":
        chosen = [file for file in files if file_chosen(file, arguments.include, arguments.exclude)]
        dumping.by_harness(library, corpus, chosen, documents)
    else:
        dumping.file_by_file(library, corpus, documents)
        store.learn(dumping.pairs.values())
        dumping.judge(
            {
                file: sorted({finding["id"] for finding in store.facts(pair)["findings"]})
                for file, pair in dumping.pairs.items()
            }
        )
    record_library(project.library_record, library)
