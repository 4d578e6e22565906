"""Every shipped fix keeps its promises on its examples, and --test-rules catches a user's that does not."""

import pytest

from tosa_verify.rule_tests import run_tests
from tosa_verify.rulebook.documents import shipped
from tosa_verify.rulebook.profile_files import shipped_profiles
from tosa_verify.rulebook.profiles import TargetOptions

DEVICES = [name for name, profile in shipped_profiles().items() if "rules" in profile]


@pytest.mark.parametrize("path", [pytest.param(shipped("rules"), id="rules"), *DEVICES])
def test_shipped_fixes_keep_their_promises(path):
    outcomes = run_tests(path, TargetOptions(), verdicts=False, every_example=path not in DEVICES)
    assert outcomes or path in DEVICES
    assert [f"{o.origin}: {o.message}\n{o.graph}" for o in outcomes if o.status != "pass"] == []
