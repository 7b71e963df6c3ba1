"""Where a command runs, and which dump it means."""

import json
import os
import shlex
import shutil
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import TriageError
from pipeline.files import write
from pipeline.inputs.dump import GET_A_DUMP
from pipeline.roundtrip.choice import Library, recorded_library, typed_library
from pipeline.terminal import note

FIXTURES_FOLDER = "roundtrip-fixtures"


class Settings(NamedTuple):
    """The arguments of one classification, as absolute paths."""

    dump: Path
    data: Path
    out: Path
    verdicts: Path | None = None
    rules: Path | None = None

    @property
    def page(self) -> Path:
        return self.out.with_name("report.html")


class Project(NamedTuple):
    home: Path  # where defaults start
    typed_in: Path  # where relative paths start
    program: str  # doit, or the console script

    @property
    def build(self) -> Path:
        return self.home / "build"

    @property
    def cache(self) -> Path:
        return self.build / "roundtrip-cache"

    @property
    def defaults(self) -> Settings:
        api = self.build / "api"
        return Settings(api / "roundtrip-dump", self.home / "data", api / "classified.json")

    @property
    def sample(self) -> Settings:
        folder = self.home / "data" / "sample"
        return Settings(folder / "dump", folder, self.build / "sample" / "classified.json")

    @property
    def unsaved(self) -> Path:
        """Where the current report goes while its own file was named, and may not be written."""
        return self.cache / "unsaved.json"

    @property
    def _last_run(self) -> Path:
        return self.build / "last-run.json"

    @property
    def library_record(self) -> Path:
        return self.build / "last-library.json"

    def library(self, arguments: Namespace) -> Library | None:
        """The library that was typed, or else the last `dump`'s."""
        if typed := typed_library(arguments, self.typed_in):
            return typed
        if last := recorded_library(self.library_record):
            note(f"Using the last dump's library: {last}")
        return last and last._replace(timeout=arguments.timeout or last.timeout)

    def fixtures(self, typed: str | None) -> Path:
        return self.path(typed) if typed else self.home / FIXTURES_FOLDER

    def path(self, typed: str) -> Path:
        return Path(os.path.abspath(self.typed_in / os.path.expanduser(typed)))

    def short(self, path: Path) -> str:
        """A path as the user could type it."""
        return _relative(path, self.typed_in)

    def command(self, *words: str) -> str:
        """A command line to paste."""
        return shlex.join([self.program, *words])

    def command_on(self, report: str | None) -> Callable[..., str]:
        """`command`, for a line that must read the same report."""
        return lambda *words: self.command(*words, *(["--report", report] if report else []))

    def with_rules(self, arguments: Namespace) -> Settings:
        """Settings for a command that needs only rules: those named, or else the last run's."""
        last = None if arguments.data or arguments.rules else self.last_run()
        return last or self.given(arguments)

    def given(self, arguments: Namespace) -> Settings:
        """The settings that were typed, and the defaults for the rest."""
        typed = {field: getattr(arguments, field, None) for field in Settings._fields}
        settings = self.defaults._asdict() | {
            key: self.path(each) for key, each in typed.items() if each
        }
        if typed["data"] and not settings["data"].is_dir():
            raise TriageError(
                f"{settings['data']}: there is no such data folder. Check --data, or leave it out."
            )
        return Settings(**settings)

    def to_classify(self, arguments: Namespace) -> Settings:
        if (
            any(getattr(arguments, field) for field in Settings._fields)
            or self.defaults.dump.exists()
        ):
            return self.given(arguments)
        if last := self.last_run():
            words = [self.short(last.dump)]
            for field, path in last._asdict().items():
                if field != "dump" and path != getattr(self.defaults, field):
                    words += [f"--{field}", self.short(path)]
            note(f"Repeating the last run: {shlex.join(['classify', *words])}")
        return self.current()

    def current(self) -> Settings:
        """The last run's settings; before any run, those of a bare `classify`."""
        if last := self.last_run():
            return last
        if self.defaults.dump.exists():
            return self.defaults
        if self.program == "doit" and self.sample.dump.exists():
            note(f"There is no dump yet, so this is the sample in {self.short(self.sample.data)}/.")
            return self.sample
        raise TriageError(f"{self.defaults.dump}: there is no dump here yet. {GET_A_DUMP}")

    def last_run(self) -> Settings | None:
        try:
            saved = json.loads(self._last_run.read_bytes())
            return Settings(**{key: self.home / each for key, each in saved.items()})
        except (OSError, ValueError, TypeError, AttributeError):
            return None

    def remember(self, settings: Settings) -> None:
        if settings not in (self.sample, self.last_run()) and settings.out != self.unsaved:
            # Relative where possible, so that a moved project still means its own files.
            saved = {
                key: _relative(path, self.home) for key, path in settings._asdict().items() if path
            }
            write(self._last_run, json.dumps(saved, indent=2).encode())

    def clean(self) -> None:
        """Remove the cache and the reports under build/. A report saved elsewhere is the user's."""
        reports = [self.defaults.out, self.defaults.page, self.sample.out, self.sample.page]
        if (last := self.last_run()) and last.out.is_relative_to(self.build):
            reports.append(last.out)
        shutil.rmtree(self.cache, ignore_errors=True)
        for path in [*reports, self._last_run]:
            path.unlink(missing_ok=True)


def _relative(path: Path, folder: Path) -> str:
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)
