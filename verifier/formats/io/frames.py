"""Picks the model's own line and layer out of the frames and names that a file records."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...graph.model import ModelOrigin

_FRAMEWORKS = frozenset({
    "torch", "torch_mlir", "torchao", "executorch", "ai_edge_torch", "litert_torch", "iree",
    "tensorflow", "keras", "tf_keras", "tosa_converter_for_tflite", "jax", "flax",
})  # fmt: skip
# What follows one of those folders in a framework's checkout, which tells it from a user's own folder called `torch`.
_FRAMEWORK_PARTS = (
    r"_|functional\.py|fx\.py|utils/(_|checkpoint)|(ao|autograd|backends|compiler|core|devtools|engine|exir|experimental"
    r"|export|extension|extras|fx|jit|linen|lite|nn|nnx|odml_torch|python|quantization|src)/"
)
_INSTALL_FOLDERS = ("site-packages", "dist-packages")


def model_frame(frames: Sequence[tuple[str, int]]) -> str | None:
    """Returns as `path:line` the first frame, innermost first, that is not a framework's or an exporter's."""
    return next((f"{path}:{line}" for path, line in frames if line > 0 and _is_model_source(path)), None)


def named(name: str) -> ModelOrigin:
    """Returns what one name in an MLIR location says."""
    # TensorFlow gives an operation's kind as `Conv2D:`, and TFLite joins the names of fused layers with semicolons.
    layer = None if name.endswith(":") else name.partition(";")[0]
    return ModelOrigin(node=name or None, layer=layer or None)


def combined(parts: Iterable[ModelOrigin]) -> ModelOrigin:
    """Returns what an MLIR location says, from its parts in the order in which they are written.

    Around a frame, the first name is the layer's and later ones are those of callers. With no frame, the node's name
    comes first and the layer's last.
    """
    frame = node = layer = None
    for part in parts:
        if part.layer and not (layer and (frame or part.frame)):
            layer = part.layer
        frame, node = frame or part.frame, node or part.node
    return ModelOrigin(frame, node, layer)


def framework_path(path: str) -> str | None:
    """Returns the end of a path, from a framework's folder on, or None if it is not in a framework's checkout."""
    parts = path.replace("\\", "/").split("/")
    starts = [index for index, folder in enumerate(parts[:-1]) if folder in _FRAMEWORKS]
    return "/".join(parts[starts[-1] :]) if starts and not _is_model_source(path) else None


def _is_model_source(path: str) -> bool:
    # `<eval_with_key>.3` and `<string>` are generated code.
    if not path or path.startswith("<"):
        return False
    parts = path.replace("\\", "/").split("/")
    folders = parts[:-1]
    for index in reversed(range(len(folders))):
        if folders[index] in _INSTALL_FOLDERS:
            return _FRAMEWORKS.isdisjoint(folders[index + 1 : index + 2])
    inside = ("/".join(parts[index + 1 :]) for index, folder in enumerate(folders) if folder in _FRAMEWORKS)
    # `executorch/backends/arm/test/models/net.py` is a model all the same.
    return not any(re.match(_FRAMEWORK_PARTS, rest) and not re.search("/(examples|models)/", rest) for rest in inside)
