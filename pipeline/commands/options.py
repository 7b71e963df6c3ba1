"""The options of each command. One that two commands share is written once."""

import math
from argparse import ArgumentParser, ArgumentTypeError

from pipeline.roundtrip.choice import DEFAULT_TIMEOUT
from pipeline.tasks.project import FIXTURES_FOLDER

DEFAULT_FIXES = 15
DEFAULT_GROUPS = 20


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a count. Give a whole number, 1 or more.")
    return int(text)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ArgumentTypeError(f"'{text}' is not a time. Give a number of seconds above 0.")
    return seconds


def _json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _report(parser: ArgumentParser) -> None:
    parser.add_argument("--report", metavar="FILE", help="read this report, not the last run's")


def _advising(parser: ArgumentParser) -> None:
    _report(parser)
    _json(parser)


def _rules(parser: ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the index, sidecars and rules (data)")
    parser.add_argument("--rules", metavar="FILE", help="the rules (rules.toml in the data folder)")


def _verbose(parser: ArgumentParser) -> None:
    parser.add_argument("--verbose", action="store_true", help="list the unknown files")


def _classifying(parser: ArgumentParser) -> None:
    _rules(parser)
    parser.add_argument("--out", metavar="FILE", help="the report (build/api/classified.json)")
    parser.add_argument("--force", action="store_true", help="ignore the cache")
    _verbose(parser)


def _choosing_files(parser: ArgumentParser) -> None:
    many = {"metavar": "GLOB", "action": "append", "default": []}
    parser.add_argument("--include", "--only", help="take only such files; may repeat", **many)  # type: ignore[arg-type]
    parser.add_argument("--exclude", help="leave out such files; may repeat", **many)  # type: ignore[arg-type]


def _library(parser: ArgumentParser, required: bool) -> None:
    kind = parser.add_mutually_exclusive_group(required=required)
    kind.add_argument(
        "--command",
        metavar="CMD",
        help="run once a file, on {input} and {output} or on standard input and output",
    )
    kind.add_argument(
        "--function", metavar="MODULE:NAME", help="call with bytes, to get bytes back"
    )
    kind.add_argument(
        "--harness", metavar="CMD", help="run once, on {corpus} and {dump}; it prints the verdicts"
    )
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=_seconds, help=f"for one file ({DEFAULT_TIMEOUT:.0f})"
    )
    parser.add_argument("--jobs", metavar="N", type=_count, help="files at once (all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def _choosing_fixtures(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--groups",
        metavar="A,B",
        nargs="+",
        action="extend",
        default=[],
        help="group ids, domains or causes",
    )
    parser.add_argument("--dir", metavar="DIR", help=f"the fixtures ({FIXTURES_FOLDER})")
    _library(parser, required=False)
    _json(parser)


def dump(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a folder of XML documents")
    _library(parser, required=True)
    parser.add_argument(
        "--to", dest="dump", metavar="DIR", help="the dump (build/api/roundtrip-dump)"
    )
    _choosing_files(parser)
    _classifying(parser)


def classify(parser: ArgumentParser) -> None:
    parser.add_argument(
        "dump", metavar="DUMP_DIR", nargs="?", help="the dump (build/api/roundtrip-dump)"
    )
    parser.add_argument(
        "--verdicts", metavar="FILE", help="the harness's output (verdicts.tsv in the dump)"
    )
    _classifying(parser)


def summary(parser: ArgumentParser) -> None:
    _report(parser)
    _verbose(parser)


def diff(parser: ArgumentParser) -> None:
    parser.add_argument("expected", metavar="EXPECTED", help="the document that went in")
    parser.add_argument("actual", metavar="ACTUAL", help="the document that came out")
    _rules(parser)
    _json(parser)


def plan(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fixes",
        metavar="N",
        type=_count,
        default=DEFAULT_FIXES,
        help=f"how many ({DEFAULT_FIXES})",
    )
    _choosing_files(parser)
    _advising(parser)


def whatif(parser: ArgumentParser) -> None:
    parser.add_argument(
        "causes",
        metavar="CAUSE",
        nargs="+",
        help="a cause, a pattern with *, a group id, or a merge rule's name",
    )
    _advising(parser)


def explain(parser: ArgumentParser) -> None:
    parser.add_argument(
        "subject",
        metavar="FILE|CAUSE|GROUP",
        help="a file of the report, a cause, a pattern with *, or a group id",
    )
    _advising(parser)


def audit(parser: ArgumentParser) -> None:
    _advising(parser)


def fixtures(parser: ArgumentParser) -> None:
    _choosing_fixtures(parser)
    parser.add_argument(
        "--top",
        metavar="N",
        type=_count,
        help=f"the groups with most files ({DEFAULT_GROUPS}, or all of --groups)",
    )
    parser.add_argument("--force", action="store_true", help="replace existing fixtures")
    _report(parser)


def suite(parser: ArgumentParser) -> None:
    _choosing_fixtures(parser)
    parser.add_argument("--expect-known", action="store_true", help="let open fixtures fail")
    parser.add_argument("--pin", action="store_true", help="mark those that pass as fixed")
    parser.add_argument("--junit", metavar="FILE", help="write JUnit XML")
    _rules(parser)


def compare(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a saved report")
    parser.add_argument("report", metavar="NEW", nargs="?", help="another (the last run's)")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON")
    form.add_argument("--markdown", action="store_true", help="print Markdown")


def report(parser: ArgumentParser) -> None:
    parser.add_argument("--html", metavar="FILE", help="the page (build/api/report.html)")
    parser.add_argument(
        "--against", dest="old", metavar="OLD", help="compare with this saved report"
    )
    _report(parser)
