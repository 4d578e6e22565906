"""Loads rule and profile files, and validates them against a JSON Schema."""

from __future__ import annotations

import binascii
import importlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from ..errors import UsageError
from ..words import nearest
from .language.names import Origin
from .tables import Table, from_json

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1 << 20


@cache
def shipped(package: str, *parts: str) -> str:
    """Returns a path in `rules` or `profiles`.

    importlib.resources would find the same, at a third of the start-up time.
    """
    return os.path.join(_folder(package), *parts)


@cache
def _folder(package: str) -> str:
    return str(importlib.import_module(f"...{package}", __name__).__path__[0])


def _is_shipped(path: str) -> bool:
    return path.startswith((shipped("rules", ""), shipped("profiles", "")))


@cache
def load_shipped(path: str) -> Table:
    return load(path, schema_of(path))


def schema_of(path: str) -> str:
    """Returns the name of the schema that a shipped file follows."""
    package, *folders, name = repository_path(path).removesuffix(".yaml").split("/")
    if "examples" in folders:
        return "examples"
    if package == "profiles":
        return "operator" if folders else "profile"
    if folders == ["general"]:
        return "general"
    return "operator" if {"operators", "templates", "foreign"}.intersection(folders) else name


def load(path: str, schema: str) -> Table:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', error)}") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"{path}: larger than the limit of {MAX_FILE_BYTES} bytes")
    if _is_shipped(path):
        # setup.py has validated and parsed the file, unless it or a schema was edited after the install.
        with suppress(OSError, ValueError), open(parsed_path(data, schema), "rb") as file:
            return from_json(file.read(), Origin(path, is_shipped=True))
    document = parse(data, path)
    validate(document, schema)
    return document


def parsed_path(data: bytes, schema: str) -> str:
    """Returns where an install keeps a file's parsed form. The name changes with the file and with any schema.

    A CRC is enough to notice an edit, and importing hashlib would cost a twentieth of a small run.
    """
    return shipped("rules", "parsed", f"{schema}-{binascii.crc32(data, _schemas_crc()):08x}-{len(data)}.json")


def repository_path(path: str) -> str:
    """Returns a shipped file's path in the repository, such as `rules/1.0/spec.yaml`."""
    package = "rules" if path.startswith(shipped("rules", "")) else "profiles"
    return package + path.removeprefix(_folder(package)).replace(os.sep, "/")


def _schema_texts() -> Iterator[tuple[str, bytes]]:
    for name in sorted(os.listdir(shipped("rules", "schemas"))):
        with open(shipped("rules", "schemas", name), "rb") as file:
            yield name, file.read()


@cache
def _schemas_crc() -> int:
    return binascii.crc32(b"".join(text for _, text in _schema_texts()))


def parse(data: bytes, path: str) -> Table:
    from . import yaml_parser

    document = yaml_parser.parse(data, Origin(path, is_shipped=_is_shipped(path)))
    if not isinstance(document, Table):
        raise UsageError(f"{path}:1: expected a mapping that starts with `format: {FORMAT_VERSION}`")
    return document


def validate(document: Table, schema: str) -> None:
    from jsonschema.exceptions import best_match

    version = document.get("format")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise document.error("format", f"format {version} needs a newer tosa-verify; this one reads {FORMAT_VERSION}")
    error = best_match(_validator(schema).iter_errors(document))
    if error is None:
        return
    origin, value = document.origin, document
    for step in error.absolute_path:
        origin = value.where(str(step)) if isinstance(value, Table) else getattr(value[step], "origin", origin)
        value = value[step]
    known = error.schema.get("properties") if isinstance(error.schema, dict) else None
    # A mistyped key also makes the right one missing, and the typo is the cause.
    if known and isinstance(value, Table) and error.validator in ("additionalProperties", "required"):
        for key in sorted(value.keys() - known.keys()):
            raise value.error(key, f"unknown key `{key}`{nearest(key, known)}")
    name = next((f"`{step}`: " for step in reversed(error.absolute_path) if isinstance(step, str)), "")
    raise UsageError(f"{origin}: {name}{error.message[:200]}")


@cache
def _validator(schema: str) -> Any:
    from jsonschema import Draft202012Validator
    from referencing import Registry, Resource

    schemas = {name: json.loads(text) for name, text in _schema_texts()}
    resources = [(name, Resource.from_contents(contents)) for name, contents in schemas.items()]
    return Draft202012Validator(schemas[f"{schema}.json"], registry=Registry().with_resources(resources))
