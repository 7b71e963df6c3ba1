"""`suite`: the fixtures through the library, as a gate."""

import re
from collections.abc import Iterator

from lxml import etree

from pipeline.advice.selecting import in_groups
from pipeline.cli import options
from pipeline.cli.call import JUNIT_FILE, Call
from pipeline.cli.library import library_of
from pipeline.errors import TriageError, counted
from pipeline.files import write
from pipeline.fixtures.store import UNKNOWN, load_fixtures, pin
from pipeline.fixtures.suite import Suite, run_suite
from pipeline.roundtrip.choice import NAME_A_LIBRARY
from pipeline.roundtrip.runner import runner_for
from pipeline.terminal import (
    Aside,
    Bad,
    Good,
    Heading,
    answer,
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
    project = call.project
    library = library_of(call)
    if not library:
        raise TriageError(f"there is no library to run. {NAME_A_LIBRARY}")
    folder = (
        project.path(arguments.dir) if arguments.dir else project.home / options.FIXTURES_FOLDER
    )
    fixtures = load_fixtures(folder)
    if not fixtures:
        raise TriageError(
            f"{folder}: there is no fixture here. Make some with `fixtures`, "
            "or name their folder with --dir."
        )
    selected = in_groups(
        arguments.groups, [(each.cause, each.group) for each in fixtures], "fixture"
    )
    fixtures = [each for each, wanted in zip(fixtures, selected, strict=True) if wanted]
    if names := [each.name for each in fixtures if each.group == UNKNOWN and not each.broken]:
        warn(
            f"running {counted(len(names), 'fixture')} with no known regression_group in the "
            f"group {UNKNOWN}: {some(names)}"
        )
    junit_file = arguments.junit and call.output(arguments.junit, JUNIT_FILE)
    with (
        runner_for(library, arguments.jobs, arguments.scheduler) as runner,
        progress(len(fixtures), "Running", "fixtures") as advance,
    ):
        suite = run_suite(fixtures, runner, arguments.expect_known, advance)
    for fixture, result in zip(fixtures, suite["fixtures"], strict=True):
        if arguments.pin and result["passed"] and fixture.state == "open":
            pin(fixture)
            result.update({"state": "fixed", "pinned": True})
    if junit_file:
        write(junit_file, junit(suite))
    answer(suite, suite_lines(suite), arguments.json)
    return suite["failed"] == suite["known"]


def suite_lines(suite: Suite) -> Iterator[str]:
    for group in suite["groups"]:
        yield (Bad if group["failed"] else Good)(
            f"{group['group']:<40} {group['passed']:>3} passed {group['failed']:>3} failed"
        )
        for each in suite["fixtures"]:
            if each["group"] == group["group"]:
                remark = " (known)" if each["known"] else " (pinned)" if each["pinned"] else ""
                was_fixed = (
                    " (was fixed)" if each["state"] == "fixed" and not each["passed"] else ""
                )
                yield Aside(
                    f"  {'pass' if each['passed'] else 'FAIL'}{remark}{was_fixed} {each['id']}"
                )
                if each["reason"]:
                    yield Aside(f"       {each['reason']}")
    known = f" ({suite['known']} known)" if suite["known"] else ""
    yield from (
        "",
        Heading(
            f"Total: {suite['passed']} passed, {suite['failed']} failed{known}, "
            f"in {counted(len(suite['groups']), 'group')}."
        ),
    )
    if any(each["passed"] and each["state"] == "open" for each in suite["fixtures"]):
        yield "Add --pin to mark those that now pass as fixed, so that they guard."


def junit(suite: Suite) -> bytes:
    """One test suite a group. A known failure is skipped, since it does not fail the run."""
    root = etree.Element("testsuites", name="roundtrip-triage")
    _count(root, len(suite["fixtures"]), suite["failed"], suite["known"])
    for group in suite["groups"]:
        results = [each for each in suite["fixtures"] if each["group"] == group["group"]]
        parent = etree.SubElement(root, "testsuite", name=group["group"])
        _count(parent, len(results), group["failed"], sum(each["known"] for each in results))
        for each in results:
            case = etree.SubElement(
                parent, "testcase", classname=group["group"], name=_text(each["id"])
            )
            if each["reason"]:
                etree.SubElement(
                    case, "skipped" if each["known"] else "failure", message=_text(each["reason"])
                )
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _count(element: etree._Element, tests: int, failed: int, known: int) -> None:
    counts = {"tests": tests, "failures": failed - known, "errors": 0, "skipped": known}
    element.attrib.update({name: str(count) for name, count in counts.items()})


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", printable(text))
