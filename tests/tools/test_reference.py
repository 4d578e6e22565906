"""The generated pages of the manual match the rule files."""

import pytest

from tools.generate_reference import DOCS, PAGES


@pytest.mark.parametrize("name", PAGES)
def test_page_is_not_stale(name):
    is_current = (DOCS / name).read_text("utf-8") == PAGES[name]()
    assert is_current, f"docs/{name} is stale; run python tools/generate_reference.py"
