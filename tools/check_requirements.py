"""For every valid graph of labelled sets: the target from --requirements passes, and no extension of it is spare."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from tools.labelled_sets import labels_of
from tosa_verify import formats, pipeline
from tosa_verify.least_target import requirements_of
from tosa_verify.pipeline import open_content
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver


def fault(name: str, data: bytes) -> str | None:
    with open_content(data) as content:
        flags = requirements_of(name, formats.read(content).graphs, TargetResolver(TargetOptions())).flags
    if flags is None:
        return "no target was found"
    words = flags.split()
    given = list(zip(words[::2], words[1::2], strict=True))

    def passes(without: str | None) -> bool:
        profiles = tuple(value for flag, value in given if flag == "--profile")
        extensions = tuple(value for flag, value in given if flag == "--extension" and value != without)
        options = TargetOptions(profiles, extensions, dict(given)["--level"], dict(given)["--spec"])
        return pipeline.verify(pipeline.Job(name, data, TargetResolver(options))).status == "pass"

    if not passes(None):
        return f"fails under {flags}"
    spare = [value for flag, value in given if flag == "--extension" and passes(value)]
    return f"passes under {flags} without {spare[0]}" if spare else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="labelled sets")
    valid = dict.fromkeys(label.path for each in parser.parse_args().sets for label in labels_of(each) if label.passes)
    faults = [(path.name, fault(path.name, path.read_bytes())) for path in valid]
    wrong = [f"{name}: {reason}" for name, reason in faults if reason]
    print(*wrong[:25], f"{len(faults) - len(wrong)} of {len(faults)} least targets right", sep="\n")
    return 1 if wrong or not faults else 0


if __name__ == "__main__":
    sys.exit(main())
