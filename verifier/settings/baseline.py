"""The findings that a team has accepted for now.

A finding is identified by its file, its rule and its subject's signature. Names, lines and order play no part, since
every export changes them.
"""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator

from ..errors import UsageError, blaming
from ..paths import relative_path
from ..results import FileReport
from .config import check_schema_version

SCHEMA_VERSION = 1
_NOT_A_BASELINE = "not a baseline file, as --write-baseline writes them"


class Baseline:
    def __init__(self, path: str) -> None:
        self.path = path
        # For each file, by its path from the baseline's folder: how many findings have each rule and signature.
        self._files: dict[str, Counter[tuple[str, str]]] = {}

    def load(self) -> Baseline:
        try:
            with open(self.path, "rb") as file, blaming(self.path):
                document = json.load(file)
                check_schema_version(document["schema_version"], SCHEMA_VERSION)
                self._files = {name: Counter(dict(_entries(rules))) for name, rules in document["baseline"].items()}
        except FileNotFoundError:
            raise UsageError(f"{self.path}: there is no such baseline; make it with --write-baseline") from None
        except OSError as error:
            raise UsageError(f"{self.path}: {error.strerror}") from None
        except json.JSONDecodeError as error:
            raise UsageError(f"{self.path}:{error.lineno}: {_NOT_A_BASELINE}: {error.msg}") from None
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
            raise UsageError(f"{self.path}: {_NOT_A_BASELINE}") from None
        return self

    def known(self, path: str) -> Counter[tuple[str, str]]:
        return self._files.get(self._name(path), Counter())

    def record(self, report: FileReport) -> None:
        """Replaces a file's entries with the findings of its report."""
        self._files[self._name(report.path)] = Counter((d.rule, d.location.signature) for d in report.diagnostics)

    def text(self) -> str:
        """Returns the file's text, sorted and with an entry to a line, so that a change is easy to review."""
        files: dict[str, dict[str, dict[str, int]]] = {}
        for name, known in self._files.items():
            for (rule, signature), count in known.items():
                files.setdefault(name, {}).setdefault(rule, {})[signature] = count
        listed = json.dumps(files, indent=2, sort_keys=True).replace("\n", "\n  ")
        return f'{{\n  "schema_version": {SCHEMA_VERSION},\n  "baseline": {listed}\n}}\n'

    def _name(self, path: str) -> str:
        return relative_path(path, os.path.dirname(self.path))


def _entries(rules: dict[str, dict[str, object]]) -> Iterator[tuple[tuple[str, str], int]]:
    for rule, counts in rules.items():
        for signature, count in counts.items():
            if type(count) is not int or count < 0:
                raise UsageError(f"the count of `{signature}` under `{rule}` must be a whole number, not {count!r}")
            yield (rule, signature), count
