"""Which frame of a stack trace is the model's own source."""

from __future__ import annotations

from collections.abc import Sequence

_FRAMEWORKS = frozenset({
    "torch", "torch_mlir", "torchao", "executorch", "ai_edge_torch", "litert_torch", "iree",
    "tensorflow", "keras", "tf_keras", "tosa_converter_for_tflite", "jax", "flax",
})  # fmt: skip
_INSTALL_FOLDERS = ("site-packages", "dist-packages")


def model_frame(frames: Sequence[tuple[str, int]]) -> str | None:
    """The first of `frames`, given innermost first, that is not a framework's or an exporter's, as `path:line`."""
    return next((f"{path}:{line}" for path, line in frames if line > 0 and _is_model_source(path)), None)


def _is_model_source(path: str) -> bool:
    # `<eval_with_key>.3` and `<string>` are generated code.
    if not path or path.startswith("<"):
        return False
    folders = path.replace("\\", "/").split("/")[:-1]
    for index in reversed(range(len(folders))):
        if folders[index] in _INSTALL_FOLDERS:
            return _FRAMEWORKS.isdisjoint(folders[index + 1 : index + 2])
    # In a checkout, `executorch/examples/models/llama/model.py` is a model all the same.
    last_framework = max((index for index, folder in enumerate(folders) if folder in _FRAMEWORKS), default=None)
    return last_framework is None or not {"examples", "models"}.isdisjoint(folders[last_framework:])
