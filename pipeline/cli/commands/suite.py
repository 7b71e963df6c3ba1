"""`suite`: the fixtures through the library, as a gate."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lxml import etree

from pipeline.cli import options
from pipeline.cli.call import JUNIT_FILE, Call
from pipeline.cli.library import library_of
from pipeline.errors import TriageError, counted
from pipeline.files import write
from pipeline.fixtures.choosing import selected_fixtures
from pipeline.fixtures.store import UNKNOWN, Fixture, load_fixtures, pin
from pipeline.fixtures.suite import Result, Suite, run_suite, totalled
from pipeline.inputs.reports import read_report
from pipeline.roundtrip.choice import NAME_A_LIBRARY
from pipeline.roundtrip.runner import runner_for
from pipeline.terminal import (
    Aside,
    Bad,
    Good,
    Heading,
    answer,
    clip,
    printable,
    progress,
    some,
    warn,
)

OPTIONS = (
    *options.CHOOSING_FIXTURES,
    *options.LIBRARY,
    options.JSON,
    options.switch("--expect-known", "let open fixtures fail"),
    options.switch("--pin", "mark those that pass as fixed"),
    options.option("--junit", "FILE", "write JUnit XML"),
    *options.RULES,
)
_NOT_XML = re.compile("[\ufffe\uffff]")


def run(call: Call) -> bool:
    """Run the fixtures. The gate trips on a failure that is not known."""
    arguments = call.arguments
    junit_file = arguments.junit and call.output(arguments.junit, JUNIT_FILE)
    fixtures = _fixtures(call, junit_file)
    results, seconds = _results(call, fixtures) if fixtures else ([], [])
    namesakes = Counter(fixture.name for fixture in fixtures)
    for fixture, result in zip(fixtures, results, strict=True):
        if arguments.pin and result["passed"] and not fixture.is_pinned:
            if namesakes[fixture.name] > 1:
                warn(
                    f"{fixture.document} is not pinned: another document has its name, "
                    "and would share its JSON file. Rename one of the two."
                )
            elif pin(fixture):
                result.update({"state": "fixed", "pinned": True})
            else:
                warn(
                    f"{fixture.name} is not pinned: {fixture.record_file} is not a fixture's JSON, "
                    'and is left alone. Rename one of the two, or add "state": "fixed" yourself.'
                )
    suite = totalled(results)
    if junit_file:
        write(junit_file, junit(suite, seconds))
    answer(suite, suite_lines(suite, hint=not arguments.pin), arguments.json)
    return suite["failed"] == suite["known"]


def _fixtures(call: Call, junit_file: Path | None) -> list[Fixture]:
    arguments, project = call.arguments, call.project
    folder = (
        project.path(arguments.dir) if arguments.dir else project.home / options.FIXTURES_FOLDER
    )
    if junit_file and junit_file.resolve().is_relative_to(folder.resolve()):
        raise TriageError(
            f"{junit_file}: this is among the fixtures, so it would be taken for one. "
            "Give --junit a file in another folder."
        )
    fixtures = load_fixtures(folder)
    # A folder that was named and is not there is a slip, which would open the gate for ever.
    is_slip = arguments.groups or (arguments.dir and not folder.exists()) or folder.is_symlink()
    if not fixtures and (is_slip or not arguments.expect_known):
        raise TriageError(
            f"{folder}: there is no fixture here. Make some with `fixtures`, "
            "or name their folder with --dir."
        )
    if arguments.groups:
        sources, report = call.sources(), None
        with suppress(TriageError):  # the suite needs no earlier run
            report = read_report(call.stages.aggregate.report_file)
        fixtures = selected_fixtures(fixtures, arguments.groups, sources.rules, report)
    if names := [each.name for each in fixtures if each.group == UNKNOWN and not each.broken]:
        warn(
            f"running {counted(len(names), 'fixture')} with no known regression_group in the "
            f"group {UNKNOWN}: {some(names)}"
        )
    return fixtures


def _results(call: Call, fixtures: list[Fixture]) -> tuple[list[Result], list[float]]:
    arguments, rules = call.arguments, call.sources().rules
    library = library_of(call)
    if not library:
        raise TriageError(f"there is no library to run. {NAME_A_LIBRARY}")
    with (
        runner_for(library, arguments.jobs, arguments.scheduler) as runner,
        progress(len(fixtures), "Running", "fixtures") as advance,
    ):
        return run_suite(fixtures, runner, rules, arguments.expect_known, advance)


def suite_lines(suite: Suite, hint: bool) -> Iterator[str]:
    """The screen."""
    if not suite["fixtures"]:
        yield "There are no fixtures yet, so nothing was judged. Make some with `fixtures`."
        return
    for group in suite["groups"]:
        own = [each for each in suite["fixtures"] if each["group"] == group["group"]]
        names = dict.fromkeys(each["bug"] or each["cause"] or each["group"] for each in own)
        counts = f"{group['passed']} passed, {group['failed']} failed: "
        yield (Bad if group["failed"] else Good)(clip(counts + ", ".join(names)))
        for each in own:
            yield Aside(f"  {'pass' if each['passed'] else 'FAIL'}{_remark(each)} {each['id']}")
            if each["reason"]:
                yield Aside(f"       {each['reason']}")
    known = f" ({suite['known']} known)" if suite["known"] else ""
    groups = counted(len(suite["groups"]), "group")
    yield ""
    yield Heading(f"Total: {suite['passed']} passed, {suite['failed']} failed{known}, in {groups}.")
    if not suite["judged"]:
        yield Bad("Nothing was judged: each fixture is broken, or was hidden from view.")
    if hint and any(each["passed"] and each["state"] == "open" for each in suite["fixtures"]):
        yield "Add --pin to mark those that now pass as fixed, so that they guard."


def _remark(result: Result) -> str:
    if result["passed"]:
        return " (pinned)" if result["pinned"] else ""
    if result["state"] == "fixed":
        return " (was fixed)"
    return " (known)" if result["known"] else "" if result["judged"] else " (not judged)"


def junit(suite: Suite, seconds: list[float]) -> bytes:
    """One test suite a group. A known failure is skipped, since it does not fail the run."""
    timed = list(zip(suite["fixtures"], seconds, strict=True))
    root = etree.Element("testsuites", _totals(timed), name="roundtrip-triage")
    del root.attrib["skipped"]  # the schema that strict readers use has none here
    for group in suite["groups"]:
        own = [(each, time) for each, time in timed if each["group"] == group["group"]]
        name = _text(group["group"])
        parent = etree.SubElement(root, "testsuite", _totals(own), name=name)
        for each, time in own:
            case = etree.SubElement(
                parent, "testcase", classname=name, name=_text(each["id"]), time=f"{time:.3f}"
            )
            if each["reason"]:
                tag, reason = "skipped" if each["known"] else "failure", _text(each["reason"])
                etree.SubElement(case, tag, message=reason).text = reason
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _totals(timed: list[tuple[Result, float]]) -> dict[str, str]:
    known = sum(each["known"] for each, _ in timed)
    return {
        "tests": str(len(timed)),
        "failures": str(sum(not each["passed"] for each, _ in timed) - known),
        "errors": "0",
        "skipped": str(known),
        "time": f"{sum(time for _, time in timed):.3f}",
    }


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", printable(text))
