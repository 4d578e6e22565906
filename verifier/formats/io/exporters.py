"""Recognises an exporter by the names that it leaves in a file."""

from __future__ import annotations

import re

from ...graph.model import Exporter

# The first that is found wins: the TFLite converter keeps TensorFlow's attributes beside its own.
_MARKS: dict[Exporter, str] = {
    "tflite": r"tfl\.(?:description|metadata|schema_version)",
    "tensorflow": r"tf_saved_model\.|tf\.entry_function",
    "torch-mlir": r"torch(?:_tensor_|_c\b|\.(?:vtensor|aten|debug_module_name)|[/\\]+nn\b)",
    "executorch": r"aten_[a-z_]|quantized_decomposed_",
}


def exporter_in(text: str) -> Exporter | None:
    """Returns the exporter whose marks are in a file's text, or in its names."""
    # `flatten_dense` is no ATen operator.
    return next((name for name, mark in _MARKS.items() if re.search(rf"(?<![A-Za-z])(?:{mark})", text)), None)
