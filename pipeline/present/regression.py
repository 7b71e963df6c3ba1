"""The screens of `fixtures` and `suite`, and JUnit."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml import etree

from pipeline.errors import counted
from pipeline.fixtures.shelf import Made
from pipeline.fixtures.suite import Suite
from pipeline.terminal import Aside, Bad, Good, Heading, clip, printable

_OUTCOMES = {
    "shrunk": "shrunk",
    "unshrunk": "exported unshrunk",
    "kept": "there already (--force replaces)",
    "flaky": "flaky: it reproduces only sometimes",
    "not-reproduced": "does not reproduce",
    "no-document": "no usable document in the dump",
}
_NOT_XML = re.compile("[\ufffe\uffff]")


def fixtures_lines(made: list[Made], folder: str) -> Iterator[str]:
    if not made:
        yield Good("There is no cause to make a fixture of.")
        return
    for each in made:
        yield (str if each["path"] else Bad)(
            clip(f"{each['cause']}  {each['group']}" if len(each["cause"]) < 56 else each["cause"])
        )
        size = f", {counted(each['elements'], 'element')}" if each["elements"] else ""
        trips = f", {counted(each['round_trips'], 'round trip')}" if each["round_trips"] else ""
        source = f", from {each['source']}" if each["source"] else ""
        yield Aside(clip(f"  {_OUTCOMES[each['outcome']]}{size}{trips}{source}"))
    outcomes = Counter(each["outcome"] for each in made)
    written = outcomes["shrunk"] + outcomes["unshrunk"]
    others = "".join(
        f"; {count} {outcome}" for outcome, count in outcomes.items() if outcome != "shrunk"
    )
    yield from ("", Heading(f"Wrote {counted(written, 'fixture')} to {folder}/{others}."))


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
