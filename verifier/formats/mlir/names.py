"""Translates the names of operators and element types between MLIR and the graph model."""

from __future__ import annotations

from functools import lru_cache

MODULE, FUNCTION, RETURN, YIELD = "builtin.module", "func.func", "func.return", "tosa.yield"

ENUMERATIONS = {"mode": "resize_mode", **{name: name for name in ("block_size", "nan_mode", "rounding_mode")}}
"""The enumeration that an attribute takes, by the attribute's name."""

_MLIR_ELEMENTS = {
    "bool": "i1",
    "fp8e4m3": "f8E4M3FN",
    "fp8e5m2": "f8E5M2",
    "fp8ue8m0": "f8E8M0FNU",
    "fp6e2m3": "f6E2M3FN",
    "fp6e3m2": "f6E3M2FN",
    "fp4e2m1": "f4E2M1FN",
    "mxint8": "!tosa.mxint8",
}
BUILTIN_MXINT8 = "mxi8"
"""LLVM 24's builtin name for mxint8. A block-scaled type must use it in place of `!tosa.mxint8`."""
_ELEMENTS = {spelled: element for element, spelled in _MLIR_ELEMENTS.items()} | {BUILTIN_MXINT8: "mxint8"}


def element_name(spelled: str) -> str:
    """Returns the graph model's name for an element type of MLIR."""
    return _ELEMENTS.get(spelled, spelled)


def mlir_element(element: str) -> str:
    """Returns MLIR's name for an element type of the graph model."""
    return _MLIR_ELEMENTS.get(element, element)


@lru_cache(maxsize=256)
def operator_name(spelled: str) -> str:
    """Returns the graph model's name for an operation: `ADD` for `tosa.add`, and another dialect's unchanged."""
    dialect, _, name = spelled.partition(".")
    name = name.replace("variable.", "variable_")
    return name.upper() if dialect == "tosa" and name.islower() and "." not in name else spelled


def mlir_operator(name: str) -> str:
    """Returns MLIR's name for an operator of the graph model."""
    return name if "." in name else f"tosa.{name.lower()}"
