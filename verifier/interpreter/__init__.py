"""Runs graphs with numpy. Import it only on a path that runs one, since numpy is slow to load."""

from .evaluation import blaming, cost, evaluate
from .execution import Observer, Run, run_graph
from .inputs import match_inputs
from .outcomes import BrokenRequirement, InputError, LimitError, Limits, RunError
from .tensors import Array, dtype_of, storage_of, to_array, to_constant, to_operand

__all__ = [
    "Array",
    "BrokenRequirement",
    "InputError",
    "LimitError",
    "Limits",
    "Observer",
    "Run",
    "RunError",
    "blaming",
    "cost",
    "dtype_of",
    "evaluate",
    "match_inputs",
    "run_graph",
    "storage_of",
    "to_array",
    "to_constant",
    "to_operand",
]
