"""Print the tables of docs/performance.md."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from benchmarks import classifying, commands, planning
from benchmarks.bench import ROOT, Bench, Table

TABLES: dict[str, Callable[[Bench], Table]] = {
    table.__name__: table
    for table in (
        classifying.reruns,
        classifying.cold,
        classifying.scale,
        commands.commands,
        commands.running_a_library,
        planning.planning,
    )
}


def main() -> None:
    """Print the tables that were asked for, as Markdown."""
    parser = ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)}")
    parser.add_argument(
        "--shared",
        type=Path,
        default=ROOT.parent / "shared",
        help="the folder with corpora/ and tools/baseline.py",
    )
    parser.add_argument("--runs", type=int, default=5, help="for a median (5)")
    parser.add_argument("--beside", type=Path, help="the console script of another release")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - TABLES.keys():
        parser.error(f"there is no table {min(unknown)}")
    if not (arguments.shared / "corpora").is_dir():
        parser.error(f"{arguments.shared} has no corpora/. Name their folder with --shared.")
    bench = Bench(
        arguments.shared.absolute(),
        ROOT / "build" / "benchmarks",
        arguments.runs,
        arguments.beside and arguments.beside.absolute(),
    )
    for name in arguments.tables or TABLES:
        for number, row in enumerate(TABLES[name](bench)):
            cells = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row]
            print(f"| {' | '.join(cells)} |", flush=True)
            if number == 0:
                print("|---" + "|--:" * (len(cells) - 1) + "|")
        print()


main()
