"""The inputs of one classification, each read once, so that every stage sees the same bytes."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pipeline.files import read_bytes
from pipeline.inputs.dump import Listing, list_dump
from pipeline.inputs.rules import RULES_FILE, Rules, parse_rules
from pipeline.inputs.sidecars import INDEX_FILE, read_sidecars, sidecar_stems
from pipeline.inputs.verdicts import VERDICTS_FILE, read_verdicts

if TYPE_CHECKING:
    from pipeline.inputs.index import Index


class Settings(NamedTuple):
    """All that was asked of one classification. The paths are absolute."""

    dump: Path
    data: Path
    out: Path
    verdicts: Path | None = None
    rules: Path | None = None
    force: bool = False
    jobs: int | None = None


class Sources:
    """What the settings name. Nothing is read until it is asked for."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.index_path = settings.data / INDEX_FILE
        self.rules_path = settings.rules or settings.data / RULES_FILE
        self._verdicts_path = settings.verdicts or settings.dump / VERDICTS_FILE
        self.files = (self.index_path, self.rules_path, self._verdicts_path)

    @cached_property
    def listing(self) -> Listing:
        """The dump's files, as far as the verdicts stand behind them."""
        named = self.settings.verdicts or _is_there(self._verdicts_path)
        verdicts = read_verdicts(self._verdicts_path) if named else None
        return list_dump(self.settings.dump, verdicts, self._stems)

    @cached_property
    def rules(self) -> Rules:
        """With no file, there are none."""
        named = self.settings.rules or _is_there(self.rules_path)
        return parse_rules(
            self.rules_path, read_bytes(self.rules_path, "the rules") if named else b""
        )

    @cached_property
    def index_bytes(self) -> bytes | None:
        """The feature index as it is on disk, or None without one."""
        return (
            read_bytes(self.index_path, "the feature index") if _is_there(self.index_path) else None
        )

    @cached_property
    def index(self) -> "Index":
        """Without a file, it is empty."""
        from pipeline.inputs.index import parse_index  # brings lxml, which an idle run does without

        return {} if self.index_bytes is None else parse_index(self.index_path, self.index_bytes)

    @cached_property
    def sidecars(self) -> list[bytes | None]:
        """One for each entry. Without an index they say nothing."""
        files = [entry.file for entry in self.listing.entries]
        if self.index_bytes is None:
            return [None] * len(files)
        return read_sidecars(self.settings.data, self._stems, files)

    @cached_property
    def _stems(self) -> dict[str, str]:
        return sidecar_stems(self.settings.data)


def _is_there(path: Path) -> bool:
    """A broken link is there too: it is an error, not an absence."""
    return path.exists() or path.is_symlink()
