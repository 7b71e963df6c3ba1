"""The report as one HTML file that needs nothing else."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePosixPath

import orjson

from pipeline.advice.compare import Comparison, headline, is_regression, sections
from pipeline.advice.plan import Plan, was_compared
from pipeline.classify.overview import overview_of
from pipeline.model.causes import place_of
from pipeline.model.report import CATEGORIES, LabelledCause, Report


def page(report: Report, plan: Plan, comparison: Comparison | None) -> bytes:
    template, style, script = (
        files(__name__).joinpath(name).read_text("utf-8")
        for name in ("template.html", "style.css", "script.js")
    )
    parts = {
        "style": style,
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        # With no `<`, nothing in a document can end the element that holds the data.
        "data": orjson.dumps(_data(report, plan, comparison)).decode().replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], template).encode()


def _data(report: Report, plan: Plan, comparison: Comparison | None) -> dict[str, object]:
    """Texts repeat a great deal, so a file's causes refer to them by number."""
    texts: dict[str | None, int] = {}

    def packed(cause: LabelledCause) -> list[int | None]:
        example = cause["example"]
        own = cause["id"], cause["domain"], example["path"], example["expected"], example["actual"]
        numbers = [texts.setdefault(text, len(texts)) for text in own]
        return [*numbers, cause["count"], example["expected_line"], example["actual_line"]]

    overview = overview_of(report["files"], report["passed_files"], report["skipped_files"])
    rows = [
        [
            row["file"],
            row["primary_category"],
            was_compared(row),
            [*map(packed, row["causes"])],
            [*map(packed, row["accepted"])],
        ]
        for row in report["files"]
    ]
    return {
        "dump": "/".join(PurePosixPath(report["dump_dir"]).parts[-2:]),
        "generated": report["generated"],
        "summary": overview["summary"],
        "categories": CATEGORIES,
        "domains": overview["by_domain"],
        "causes": [
            [cause_id, count, sole, place_of(cause_id).drops_subtree]
            for cause_id, count, sole, _ in overview["by_id"]
        ],
        "groups": overview["causes"],
        "files": rows,
        "texts": list(texts),
        "plan": plan,
        "comparison": comparison
        and {
            "headline": headline(comparison),
            "bad": is_regression(comparison),
            "assumed": comparison["assumed"],
            "sections": [section._asdict() for section in sections(comparison)],
        },
    }
