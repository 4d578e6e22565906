"""Every shipped rule says whether breaking it makes a graph invalid."""

import pytest

from tests.support import selection


@pytest.mark.parametrize(
    ("flags", "version"),
    [("", "0.80"), ("", "1.0"), ("", "1.1"), ("--profile ethos-u55", "1.0"), ("--profile ethos-u85", "1.0")],
)
def test_every_shipped_rule_says_what_its_breach_is(flags, version):
    rules = selection(flags).target(version).rules().values()
    assert [rule.id for rule in rules if "breach" not in rule.definition] == []
    # A graph without meaning fails, and no feature of a target gives it one.
    assert [
        rule.id for rule in rules if rule.is_invalid and (rule.severity != "error" or "unless" in rule.definition)
    ] == []
