"""What code-hosting services need to place a finding, and to know it again in the next run."""

from __future__ import annotations

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator

from ..paths import relative_path
from ..results import Cause, FileReport
from . import wording
from .style import Style


def repository_path(path: str) -> str:
    """Returns a path from the checkout's root, if CI names one that holds the file, else from the working folder."""
    root = os.environ.get("GITHUB_WORKSPACE") or os.environ.get("CI_PROJECT_DIR") or ""
    relative = relative_path(path, root)
    return relative_path(path, "") if relative.startswith("../") else relative


def fingerprinted(report: FileReport, style: Style) -> Iterator[tuple[Cause, str]]:
    """Yields each entry with a hash that no other has, and that outlasts a change of values' names and of lines."""
    path = repository_path(report.path)
    seen: Counter[tuple[str, ...]] = Counter()
    for cause in wording.entries(report, style):
        location = cause.lead.location
        key = (cause.lead.rule, location.signature, *filter(None, [location.member]))
        seen[key] += 1
        yield cause, hashlib.sha256(json.dumps([path, *key, seen[key]]).encode()).hexdigest()[:32]
