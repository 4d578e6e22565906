"""Compares the tables in formats/tosa/schema.py with Arm's schema.

    python -m tools.compare_with_schema path/to/tosa.fbs

Every table must have the same fields, in the same order and of the same kinds, and every enumeration the same numbers.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Any

from tosa_verify.formats.tosa import schema
from tosa_verify.formats.tosa.records import Schema

_CODES = {"bool": "?", "int32": "i", "uint32": "I", "uint64": "Q", "ubyte": "B"}
# Kinds that differ only in how they are read, or in spelling.
_SAME_KINDS = {"bytes": "[ubyte]", "blob": "[ubyte]", "text": "string", "ulong": "uint64"}
# The reader takes a field that a file leaves out for zero, but for these.
_DEFAULTS = {"_major": "-1", "_minor": "-1", "_patch": "-1", "_micro": "-1", "_draft": "true"}
_FEATURES = "CompatibilityFeature"
_FIELD = r"(\w+)\s*:\s*([\w\[\]]+)\s*(?:=\s*([\w-]+))?[^;]*;"


def parse(text: str) -> tuple[Schema, dict[str, str]]:
    """Returns the schema in a .fbs file, and the defaults that are not zero."""
    enums: dict[str, dict[int, str]] = {}
    codes, unions = {}, set()
    for keyword, name, base, body in re.findall(r"\b(enum|union)\s+(\w+)\s*(?::\s*(\w+))?\s*\{(.*?)\}", text, re.S):
        number, enums[name] = (0, {0: "NONE"}) if keyword == "union" else (-1, {})
        for enumerator, written in re.findall(r"(\w+)\s*(?:=\s*(\d+))?", body):
            number = int(written) if written else number + 1
            enums[name][number] = enumerator
        codes[name] = _CODES[base or "ubyte"]
        if keyword == "union":
            unions.add(name)
    tables: dict[str, dict[str, str]] = {}
    defaults = {}
    for name, body in re.findall(r"\btable\s+(\w+)\s*\{(.*?)\}", text, re.S):
        tables[name] = {}
        for field, kind, default in re.findall(_FIELD, body):
            tables[name] |= {f"{field}_type": kind, field: "union"} if kind in unions else {field: kind}
            if default not in ("", "0", "false"):
                defaults[field] = default
    return Schema(tables, enums, codes), defaults


def differences(text: str) -> Iterator[str]:
    text = re.sub(r"//.*", "", text)
    theirs, defaults = parse(text)
    features = {0: "NONE"} | {bit: name for name, bit in schema.FEATURE_BITS.items()}
    enums = {**schema.ENUMS, _FEATURES: features}
    for name in sorted(theirs.enums.keys() | enums.keys()):
        yield from _compare(f"enum {name}", enums.get(name, {}), theirs.enums.get(name, {}))
    for name in sorted(theirs.tables.keys() | schema.TABLES.keys()):
        if name not in theirs.tables or name not in schema.TABLES:
            yield f"table {name}: only one side has it"
            continue
        for slot, pair in enumerate(zip_longest(_fields(schema.TABLES[name]), _fields(theirs.tables[name]))):
            if pair[0] != pair[1]:
                yield f"table {name}, slot {slot}: {pair[0]} here, {pair[1]} there"
    widths = {name: schema.SCHEMA.scalar_codes[name] for name in schema.ENUMS}
    yield from _compare("width of", widths, {name: theirs.scalar_codes.get(name) for name in widths})
    yield from _compare("default of", _DEFAULTS, defaults)
    heads = {"file_identifier": f'"{schema.IDENTIFIER.decode()}"', "root_type": schema.ROOT}
    yield from _compare("the", heads, dict(re.findall(r"(file_identifier|root_type)\s+(\S+);", text)))


def _fields(table: Mapping[str, str]) -> list[str]:
    return [f"{field}: {_SAME_KINDS.get(kind, kind)}" for field, kind in table.items()]


def _compare(what: str, ours: Mapping[Any, object], theirs: Mapping[Any, object]) -> Iterator[str]:
    for key in sorted(ours.keys() | theirs.keys()):
        if ours.get(key) != theirs.get(key):
            yield f"{what} {key}: {ours.get(key)} here, {theirs.get(key)} there"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("schema", type=Path, help="tosa_tools/bin/tosa.fbs in the package tosa-tools")
    found = list(differences(parser.parse_args().schema.read_text()))
    print(
        *found, f"{len(schema.TABLES)} tables and {len(schema.ENUMS)} enumerations: {len(found)} differences", sep="\n"
    )
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
