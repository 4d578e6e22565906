"""One file from bytes to report."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from . import formats
from .analysis.versions import version_of
from .checks.checker import Checked, check
from .diagnostics.findings import Finding
from .diagnostics.policy import UNREADABLE, Policy
from .errors import UnreadableError, UsageError
from .formats.io.content import Content
from .results import Cause, Diagnostic, FileReport, Location, RuleInfo
from .rulebook.catalog import general_rule
from .rulebook.profiles import TargetResolver
from .rulebook.rules import Rule

if TYPE_CHECKING:
    from .least_target import Requirements

_EVERY_RULE = Policy()


@contextmanager
def open_content(source: str | bytes) -> Iterator[Content]:
    """Of a path, or of a file's bytes."""
    if isinstance(source, bytes):
        yield Content(io.BytesIO(source))
        return
    try:
        with open(source, "rb", buffering=0) as file:
            # A pipe can be read only once, and the readers go back for constants.
            yield Content(file if os.path.isfile(source) else io.BytesIO(file.read()))
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from None


def check_content(content: Content, resolver: TargetResolver) -> Checked:
    graph = formats.read(content)
    try:
        target = resolver.target(version_of(graph, resolver))
    except UsageError as error:
        raise UnreadableError(str(error)) from None
    return check(graph, target)


def verify_file(path: str, source: str | bytes, resolver: TargetResolver, policy: Policy = _EVERY_RULE) -> FileReport:
    try:
        return file_report(path, source, resolver, policy)
    except UnreadableError as error:
        return unreadable(path, error)


def file_report(path: str, source: str | bytes, resolver: TargetResolver, policy: Policy) -> FileReport:
    """Raises UnreadableError."""
    with open_content(source) as content:
        return report(path, check_content(content, resolver), policy)


def file_requirements(path: str, source: str | bytes, resolver: TargetResolver) -> Requirements:
    """Raises UnreadableError."""
    from .least_target import requirements_of

    with open_content(source) as content:
        return requirements_of(path, formats.read(content), resolver)


def report(path: str, checked: Checked, policy: Policy) -> FileReport:
    findings, undecided, ignored, baselined, originals = policy.judge(checked)
    diagnostics, causes = _diagnosed(checked, findings, originals) if findings else ((), ())
    rules = {finding.violation.rule.id: finding.violation.rule for finding in findings}
    return FileReport(
        path,
        status="fail" if any(diagnostic.severity == "error" for diagnostic in diagnostics) else "pass",
        spec=checked.target.spec.version,
        target=str(checked.target),
        diagnostics=diagnostics,
        causes=causes,
        undecided_rules=undecided,
        rules=tuple(map(_info, rules.values())),
        ignored=ignored,
        baselined=baselined,
    )


def _diagnosed(
    checked: Checked, findings: list[Finding], originals: dict[int, Finding]
) -> tuple[tuple[Diagnostic, ...], tuple[Cause, ...]]:
    from .diagnostics.causes import diagnose
    from .fixes.offers import offers

    offer_for = offers(checked)
    return diagnose(checked, findings, lambda finding: offer_for(originals.get(id(finding), finding)))


def _info(rule: Rule) -> RuleInfo:
    return RuleInfo(rule.id, rule.summary, rule.clause)


def unreadable(path: str, error: UnreadableError) -> FileReport:
    location = Location(error.line, error.column)
    diagnostic = Diagnostic(UNREADABLE, "error", None, str(error), None, "none", location, 0)
    rules = (_info(general_rule(UNREADABLE)),)
    return FileReport(path, "unreadable", diagnostics=(diagnostic,), causes=(Cause(diagnostic, 1),), rules=rules)
