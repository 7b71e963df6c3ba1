"""The library that a command is to run."""

from pipeline.cli.call import Call
from pipeline.roundtrip.choice import Library, recorded_library, typed_library
from pipeline.terminal import note


def library_of(call: Call) -> Library | None:
    """For a command that takes `options.LIBRARY`: the one typed, or else the last dump's."""
    if typed := typed_library(call.arguments, call.project.typed_in):
        return typed
    if last := recorded_library(call.project.library_record):
        note(f"Using the last dump's library: {last}")
    return last and last._replace(timeout=call.arguments.timeout or last.timeout)
