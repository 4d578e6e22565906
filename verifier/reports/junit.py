"""JUnit XML: a suite for each file, and a case for each cause."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..results import FileReport
from . import places, wording
from .style import Style, printable


def render(reports: Iterable[FileReport], style: Style) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="tosa-verify">\n'
    for report in reports:
        suite = _suite(report, style)
        indent(suite, level=1)
        yield f"  {tostring(suite, 'us-ascii').decode()}\n"
    yield "</testsuites>\n"


def _suite(report: FileReport, style: Style) -> Element:
    path = printable(report.diagnosed_path)
    suite = Element("testsuite", name=path)
    for number, cause in enumerate(wording.entries(report, style), 1):
        lead = cause.lead
        # Services merge cases that have the same name.
        name = printable(" in ".join(filter(None, (f"{number}. {lead.rule}", lead.location.member))))
        case = SubElement(suite, "testcase", classname=path, name=name, file=path)
        if lead.severity == "error":
            tag = "error" if report.status == "unreadable" else "failure"
            detail = SubElement(case, tag, type=printable(lead.rule), message=printable(lead.message))
        else:
            detail = SubElement(case, "system-out")
        detail.text = "\n".join(map(printable, [places.place(path, lead.location), *wording.paragraph(cause)]))
    passing = [f"{member.name}: {member.target}" for member in report.members if member.status == "pass"]
    if report.passed and not passing:
        passing = [report.target or ""]
    for name in passing:
        SubElement(suite, "testcase", classname=path, name=printable(name), file=path)
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    suite.set("errors", str(len(suite.findall("*/error"))))
    SubElement(suite, "system-out").text = printable(wording.summary(report))
    return suite
