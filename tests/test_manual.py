"""Holds that the manual's links lead somewhere, and that its reference pages leave nothing out."""

import json
import re
import shutil
from pathlib import Path

import numpy
import pytest

import tosa_verify
from tosa_verify.settings.options import OPTION_KEYS

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """Gives the names that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def left_out(names, *pages):
    """Gives the names that are in no code span of the pages."""
    spans = [span for page in pages for span in re.findall(r"`([^`]*)`", prose(ROOT / "docs" / page))]
    return set(names) - set(re.findall(r"[\w-]+", " ".join(spans)))


def schema_keys(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from schema_keys(part)


def report_keys(value):
    if isinstance(value, list):
        for item in value:
            yield from report_keys(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield key
            # The keys of these two are the names of rules and of operators.
            if key not in ("undecided_rules", "operators"):
                yield from report_keys(item)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    known = {}
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            known[path] = known.get(path) or anchors(target)
            assert anchor in known[path], f"{path}#{anchor}"


def test_readme_leads_to_every_page():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []


def test_results_has_every_json_key(cli, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    numpy.savez("in.npz", numpy.ones((1, 3), "float32"))
    runs = [
        ("--diff", "--inputs", "in.npz", "examples/f64.mlir"),
        ("--requirements", "examples/graph.json", "examples/failing.json"),
        (str(ROOT / "tests" / "data" / "executorch" / "methods.pte"),),
    ]
    keys = set(report_keys([json.loads(cli("--format", "json", *run).out)["files"] for run in runs]))
    assert {"became_zero", "is_within_tolerance", "occurrences", "obstacles", "name"} <= keys
    assert left_out(keys, "results.md") == set()


def test_configuration_has_every_key():
    assert left_out((key.replace("_", "-") for key in OPTION_KEYS), "configuration.md") == set()


def test_api_has_every_name_keyword_and_field():
    records = [record for name in tosa_verify.__all__ if hasattr(record := getattr(tosa_verify, name), "_fields")]
    fields = [field for record in records for field in vars(record) if not field.startswith("_")]
    assert left_out([*tosa_verify.__all__, *OPTION_KEYS, *fields], "api.md", "results.md") == set()


@pytest.mark.parametrize("schema", ["profile", "operator", "common", "fix"])
def test_every_key_of_a_users_file_is_described(schema):
    keys = schema_keys(json.loads((ROOT / "rules" / "schemas" / f"{schema}.json").read_text("utf-8")))
    assert left_out(keys, "keys.md") == set()
