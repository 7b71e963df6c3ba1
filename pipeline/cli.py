"""The console script."""

import sys
from pathlib import Path

from pipeline.commands.usage import PROGRAM, starting_with_command
from pipeline.graph import Graph
from pipeline.tasks.project import Project


def main(argv: list[str] | None = None) -> int:
    words = starting_with_command(sys.argv[1:] if argv is None else argv)
    project = Project(Path.cwd(), Path.cwd(), PROGRAM)
    if words == ["clean"]:
        project.clean()
        return 0
    return Graph(project, words).main()
