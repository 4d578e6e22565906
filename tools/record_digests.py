"""Validates every shipped YAML file against its schema, and records it so that a run need not import jsonschema.

Run it after changing a file in rules/ or profiles/. A file that is not recorded is validated on every run.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tosa_verify.rulebook import documents

RECORD = Path(documents.shipped("rules", "validated.txt"))
HEADER = """\
# The schemas, and the shipped files that are valid under them, each with its length and CRC-32.
# A run skips jsonschema for a file that is still as it is listed here. Written by tools/record_digests.py.
"""


def shipped_files() -> Iterator[tuple[Path, str]]:
    """Each file with the name of its schema."""
    by_folder = {
        "operators": "operator",
        "templates": "operator",
        "foreign": "operator",
        "general": "general",
        "profiles": "profile",
    }
    for package in ("rules", "profiles"):
        for path in sorted(Path(documents.shipped(package)).rglob("*.yaml")):
            is_device_rule = package == "profiles" and path.parent.name != "profiles"
            yield path, "operator" if is_device_rule else by_folder.get(path.parent.name, path.stem)


def current_record() -> str:
    paths = list(map(Path, documents.schema_paths()))
    for path, schema in shipped_files():
        documents.validate(documents.parse(path.read_bytes(), str(path)), schema)
        paths.append(path)
    lines = (f"{documents.record_name(str(path))} {documents.digest(path.read_bytes())}\n" for path in paths)
    return HEADER + "".join(lines)


if __name__ == "__main__":
    RECORD.write_text(current_record(), encoding="ascii")
