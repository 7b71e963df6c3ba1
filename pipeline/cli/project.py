"""The folder in which a command runs: its defaults, its last run, and paths as typed."""

import json
import os
import shlex
import shutil
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.errors import TriageError
from pipeline.files import write
from pipeline.tasks.sources import Settings

Pasteable = Callable[..., str]  # words, to a command line to paste

_REMEMBERED = ("dump", "data", "verdicts", "rules")  # a report named with --out is written once


class Project(NamedTuple):
    """Where a command line was typed, and to which program."""

    home: Path  # where defaults start
    typed_in: Path  # where relative paths start
    program: str  # doit, or the console script

    @property
    def build(self) -> Path:
        """The folder of all that can be made again."""
        return self.home / "build"

    @property
    def cache(self) -> Path:
        """The root of the disposable cache."""
        return self.build / "roundtrip-cache"

    @property
    def library_record(self) -> Path:
        """Where `dump` notes the library for `fixtures` and `suite`."""
        return self.build / "last-library.json"

    @property
    def defaults(self) -> Settings:
        """The settings of a first `classify` with no arguments."""
        api = self.build / "api"
        return Settings(api / "roundtrip-dump", self.home / "data", api / "classified.json")

    @property
    def sample(self) -> Settings:
        """The settings of the sample, which a checkout has."""
        folder = self.home / "data" / "sample"
        return Settings(folder / "dump", folder, self.build / "sample" / "classified.json")

    def path(self, typed: str) -> Path:
        """The absolute form of a path that the user typed."""
        return Path(os.path.abspath(self.typed_in / os.path.expanduser(typed)))

    def short(self, path: Path) -> str:
        """A path as the user could type it."""
        return _relative(path, self.typed_in)

    def command(self, *words: str) -> str:
        """A command line to paste."""
        return shlex.join([self.program, *words])

    def command_on(self, report: str | None) -> Pasteable:
        """`command`, for a line that must read the same report."""
        return lambda *words: self.command(*words, *(["--report", report] if report else []))

    def with_typed(self, settings: Settings, arguments: Namespace) -> Settings:
        """These settings, but for those that were typed."""
        typed = {key: value for key, value in vars(arguments).items() if value}
        paths = {key: self.path(typed[key]) for key in (*_REMEMBERED, "out") if key in typed}
        if "data" in paths and not paths["data"].is_dir():
            raise TriageError(
                f"{paths['data']}: there is no such data folder. Check --data, or leave it out."
            )
        if "data" in paths and "rules" not in paths:  # a data folder brings its own rules
            settings = settings._replace(rules=None)
        fields: dict[str, Any] = settings._asdict() | paths
        return Settings(**fields | {key: typed[key] for key in ("force", "jobs") if key in typed})

    def last_run(self) -> Settings | None:
        """The settings of the last `classify` or `dump`, if there was one."""
        try:
            saved = json.loads(self._last_run.read_bytes())
            paths = {key: self.home / saved[key] for key in _REMEMBERED if key in saved}
            return Settings(**paths, out=self.defaults.out)
        except (OSError, ValueError, TypeError):
            return None

    def has_new_dump(self) -> bool:
        """Whether a harness has written the default dump since the last run."""
        try:
            with os.scandir(self.defaults.dump) as files:
                newest = max((file.stat().st_ctime_ns for file in files), default=0)
            return newest > self._last_run.stat().st_mtime_ns
        except OSError:
            return False

    def remember(self, settings: Settings) -> None:
        """Make these settings the last run's."""
        paths = {key: path for key in _REMEMBERED if (path := getattr(settings, key))}
        # Relative where possible, so that a moved project still means its own files.
        saved = {key: _relative(path, self.home) for key, path in paths.items()}
        write(self._last_run, json.dumps(saved, indent=2).encode())

    def as_typed(self, settings: Settings) -> str:
        """The `classify` that has these settings."""
        words = ["classify", self.short(settings.dump)]
        for key in _REMEMBERED[1:]:
            if (path := getattr(settings, key)) != getattr(self.defaults, key):
                words += [f"--{key}", self.short(path)]
        return shlex.join(words)

    def disposable(self) -> list[Path]:
        """What `clean` would remove: the cache, and the reports and pages in default places."""
        reports = [self.defaults.out, self.sample.out]
        paths = [self.cache, *reports, *map(page_beside, reports), self._last_run]
        return list(filter(os.path.lexists, paths))

    def clean(self) -> None:
        """Remove all that is disposable."""
        for path in self.disposable():
            try:
                shutil.rmtree(path) if path == self.cache else path.unlink()
            except OSError as error:
                raise TriageError(
                    f"{path}: cannot remove it: {error.strerror or error}. Check its permissions."
                ) from None

    @property
    def _last_run(self) -> Path:
        return self.build / "last-run.json"


def page_beside(report: Path) -> Path:
    """The default place of a report's page."""
    return report.with_name("report.html")


def _relative(path: Path, folder: Path) -> str:
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)
