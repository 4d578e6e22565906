"""Recognises an exporter by the names that it leaves in a file."""

from __future__ import annotations

import re

from ...graph.model import Exporter

# The first that is found wins: the TFLite converter keeps TensorFlow's attributes beside its own.
# Each pattern starts with a literal, which `re` finds many times faster than an alternation.
_MARKS: tuple[tuple[Exporter, str], ...] = (
    ("tflite", r"tfl\.(?:description|metadata|schema_version)"),
    ("tensorflow", r"tf(?:_saved_model\.|\.entry_function)"),
    ("torch-mlir", r"torch(?:_tensor_|_c\b|\.(?:vtensor|aten|debug_module_name)|[/\\]+nn\b)"),
    ("executorch", r"aten_[a-z_]"),
    ("executorch", r"quantized_decomposed_"),
)


def exporter_in(text: str) -> Exporter | None:
    """Returns the exporter whose marks are in a file's text, or in its names."""
    for exporter, mark in _MARKS:
        # `flatten_dense` is no ATen operator.
        if any(not text[found.start() - 1 : found.start()].isalpha() for found in re.finditer(mark, text)):
            return exporter
    return None
