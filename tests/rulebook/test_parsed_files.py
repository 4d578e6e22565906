"""An install keeps the shipped files parsed, and must give exactly what their YAML does."""

import shutil
from pathlib import Path

import pytest

from tosa_verify.errors import UsageError
from tosa_verify.rulebook import documents
from tosa_verify.rulebook.language.names import Origin
from tosa_verify.rulebook.tables import Table, from_json, to_json

ADD = documents.shipped("rules", "1.0", "operators", "add.yaml")


def spelled_out(value):
    if isinstance(value, Table):
        return value.origin, [(key, value.where(key), spelled_out(item)) for key, item in value.items()]
    return list(map(spelled_out, value)) if isinstance(value, list) else repr(value)


def parsed(path):
    return documents.parse(Path(path).read_bytes(), str(path))


def test_every_shipped_file_keeps_its_values_and_lines():
    for path in (
        *Path(documents.shipped("rules")).rglob("*.yaml"),
        *Path(documents.shipped("profiles")).rglob("*.yaml"),
    ):
        expected = spelled_out(document := parsed(path))
        assert spelled_out(from_json(to_json(document).encode(), Origin(str(path), is_shipped=True))) == expected
        assert spelled_out(documents.load_shipped(str(path))) == expected, "the parser has changed, so install again"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """The place of the parsed ADD, in an install that has nothing else parsed."""
    shipped = documents.shipped
    monkeypatch.setattr(documents, "shipped", lambda *at: tmp_path / at[2] if "parsed" in at else shipped(*at))
    return documents.parsed_path(Path(ADD).read_bytes(), "operator")


def test_a_shipped_file_is_taken_as_it_was_parsed(stored):
    stored.write_text(to_json(documents.parse(b"\nop: STORED", "elsewhere.yaml")))
    document = documents.load(ADD, "operator")
    assert (document, str(document.where("op"))) == ({"op": "STORED"}, f"{ADD}:2")


@pytest.mark.parametrize("text", [None, '{"line":'])
def test_a_shipped_file_is_parsed_if_the_install_lacks_it(stored, text):
    if text:
        stored.write_text(text)
    assert spelled_out(documents.load(ADD, "operator")) == spelled_out(parsed(ADD))


def test_a_shipped_file_is_parsed_again_once_a_schema_has_changed(stored, monkeypatch):
    stored.write_text(to_json(documents.parse(b"op: STORED", "elsewhere.yaml")))
    monkeypatch.setattr(documents, "_schemas_crc", lambda: 1)
    assert documents.load(ADD, "operator") == parsed(ADD)


def test_a_shipped_file_is_not_taken_as_valid_under_another_schema():
    with pytest.raises(UsageError, match=r"add\.yaml"):
        documents.load(ADD, "profile")


def test_a_users_copy_of_a_shipped_file_is_parsed(stored):
    stored.write_text(to_json(documents.parse(b"op: STORED", "elsewhere.yaml")))
    assert documents.load(shutil.copy(ADD, str(stored.with_name("add.yaml"))), "operator") == parsed(ADD)
