"""Finds and reads tosa-verify.toml, or the table [tool.tosa-verify] of pyproject.toml."""

import os
import sys
from typing import Any, NamedTuple

from ..errors import UsageError, blaming
from ..rulebook.profile_files import is_path
from .options import OPTION_KEYS, Layer, checked_layer
from .patterns import Patterns

SCHEMA_VERSION = 1
OWN_FILE = "tosa-verify.toml"
SHARED_FILE = "pyproject.toml"
_TABLE = "tosa-verify"
_KEYS = (*OPTION_KEYS, "exclude", "format", "overrides", "schema-version")
_OVERRIDE_KEYS = ("paths", *(key for key in OPTION_KEYS if key != "baseline"))


class Config(NamedTuple):
    path: str
    options: Layer
    exclude: Patterns
    overrides: tuple[tuple[Patterns, Layer], ...]
    format: str | None = None


def find_config() -> Config | None:
    """Returns the configuration of the working folder, or else of the nearest folder above it that has one."""
    folder, shown = os.getcwd(), ""
    while True:
        if os.path.isfile(path := os.path.join(shown, OWN_FILE)):
            return load_config(path)
        path = os.path.join(shown, SHARED_FILE)
        if os.path.isfile(path) and (table := _tool_table(_read(path), path)) is not None:
            return _config(table, path)
        if folder == os.path.dirname(folder):
            return None
        folder, shown = os.path.dirname(folder), os.path.join(shown, os.pardir)


def load_config(path: str) -> Config:
    document = _read(path)
    table = _tool_table(document, path) if "tool" in document or os.path.basename(path) == SHARED_FILE else document
    if table is None:
        raise UsageError(f"{path}: there is no table [tool.{_TABLE}]")
    return _config(table, path)


def _read(path: str) -> dict[str, Any]:
    # The parser is slow to import, and many runs have no configuration.
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    try:
        with open(path, encoding="utf-8-sig") as file:
            return tomllib.loads(file.read())
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path}: TOML is read as UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from None


def _tool_table(document: dict[str, Any], path: str) -> object:
    tools = document.get("tool")
    if not isinstance(tools, dict):
        return None
    if "tosa_verify" in tools:
        raise UsageError(f"{path}: unknown table [tool.tosa_verify]; did you mean [tool.{_TABLE}]?")
    return tools.get(_TABLE)


def _config(table: object, path: str) -> Config:
    folder = os.path.dirname(path)
    with blaming(path):
        if not isinstance(table, dict):
            raise UsageError(f"[tool.{_TABLE}] must be a table")
        check_schema_version(table.pop("schema-version", 1), SCHEMA_VERSION)
        entries = table.pop("overrides", [])
        format = table.pop("format", None)
        if not isinstance(format, str | None):
            raise UsageError(f"`format` must be the name of a report's format, not {format!r}")
        options = _with_paths_from(folder, checked_layer(table, _KEYS))
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise UsageError("`overrides` must be a list of tables; open each with double brackets")
        overrides = tuple(_override(entry, number, folder) for number, entry in enumerate(entries, 1))
    return Config(path, options, Patterns(os.path.abspath(folder), options.pop("exclude", ())), overrides, format)


def check_schema_version(version: object, latest: int) -> None:
    if type(version) is not int or version < 1:
        raise UsageError(f"the schema version must be a whole number such as {latest}, not {version!r}")
    if version > latest:
        raise UsageError(f"schema version {version} needs a newer tosa-verify; this one reads {latest}")


def _override(entry: dict[str, object], number: int, folder: str) -> tuple[Patterns, Layer]:
    with blaming(f"override {number}"):
        layer = _with_paths_from(folder, checked_layer(entry, _OVERRIDE_KEYS))
    if not layer.get("paths"):
        raise UsageError(f"override {number} needs `paths`, the files that it is for")
    return Patterns(os.path.abspath(folder), layer.pop("paths")), layer


def _with_paths_from(folder: str, layer: Layer) -> Layer:
    if "profile" in layer:
        layer["profile"] = tuple(os.path.join(folder, name) if is_path(name) else name for name in layer["profile"])
    if not all(isinstance(each, str) for each in layer.get("inputs", ())):
        raise UsageError("`inputs` must be a path or a list of paths")
    for key in layer.keys() & {"rules", "inputs"}:
        layer[key] = tuple(os.path.join(folder, path) for path in layer[key])
    for key in layer.keys() & {"baseline", "compare"}:
        layer[key] = os.path.join(folder, layer[key])
    return layer
