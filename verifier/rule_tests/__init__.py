"""Tests rules and their fixes on the examples that their files give. `--test-rules` and our own tests both run it."""

from .cases import RuleTestResult
from .suite import run_tests

__all__ = ["RuleTestResult", "run_tests"]
