"""The functions that expressions may call. Their docstrings are the manual's reference."""

import importlib

from .registry import FUNCTIONS as FUNCTIONS
from .registry import Function

# The modules that most runs need come first.
_MODULES = ("basic", "reshapes", "tensors", "constants", "ranges", "computing", "rewriting", "resizing", "wording")


def find_function(name: str) -> Function | None:
    """Returns the function of this name, importing modules only until it is found."""
    for module in _MODULES:
        if name not in FUNCTIONS:
            importlib.import_module(f".{module}", __name__)
    return FUNCTIONS.get(name)


def all_functions() -> dict[str, Function]:
    for module in _MODULES:
        importlib.import_module(f".{module}", __name__)
    return FUNCTIONS
