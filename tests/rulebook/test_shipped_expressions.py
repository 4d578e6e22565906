"""The shipped rules are compiled only when a graph has their operator, so these compile them all."""

import pytest

from tests.support import selection
from tosa_verify.rulebook.profile_files import shipped_profiles
from tosa_verify.rulebook.specification import version_names


@pytest.mark.parametrize("version", version_names())
def test_every_one_compiles(version):
    target = selection("--profile dialect").target(version)
    fixes = [fix for rule in target.described_operators() for fix in target.fixes(rule)]
    assert fixes
    formulas = [(rule.computes, rule.range, rule.multiplications) for rule in target.described_operators()]
    assert all(map(any, zip(*formulas, strict=True)))


def test_a_check_comes_only_after_checks_that_exist():
    targets = [selection().target(version) for version in version_names()]
    targets += [selection(f"--profile {name}").target("1.0") for name in shipped_profiles() if name != "training"]
    rules = [rule for target in targets for rule in target.rules().values()]
    earlier = {name.rpartition("/")[2] for rule in rules for name in rule.definition.items_of("after")}
    assert earlier
    assert earlier <= {rule.id.rpartition("/")[2] for rule in rules}
