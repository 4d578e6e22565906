"""The functions that expressions may call. Their docstrings are the manual's reference."""

from . import basic, constants, ranges, rewriting, tensors
from .registry import FUNCTIONS

__all__ = ["FUNCTIONS", "basic", "constants", "ranges", "rewriting", "tensors"]
