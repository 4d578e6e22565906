"""Validates every shipped YAML file against its schema, and records it so that a run need not import jsonschema.

Run it after changing a file in rules/ or profiles/. A file that is not recorded is validated on every run.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tosa_verify.rulebook import documents

RECORD = Path(documents.shipped("rules", "validated.txt"))


def shipped_files() -> Iterator[tuple[Path, str]]:
    """Each file with the name of its schema."""
    by_folder = {"operators": "operator", "templates": "operator", "general": "general", "profiles": "profile"}
    for package in ("rules", "profiles"):
        for path in sorted(Path(documents.shipped(package)).rglob("*.yaml")):
            is_device_rule = package == "profiles" and path.parent.name != "profiles"
            yield path, "operator" if is_device_rule else by_folder.get(path.parent.name, path.stem)


def current_record() -> str:
    digests = []
    for path, schema in shipped_files():
        data = path.read_bytes()
        documents.validate(documents.parse(data, str(path)), schema)
        digests.append(documents.digest(data, schema))
    return "".join(f"{digest}\n" for digest in sorted(digests))


if __name__ == "__main__":
    RECORD.write_text(current_record(), encoding="ascii")
