"""Input tensors under which every REQUIRE that depends on them holds."""

from __future__ import annotations

from tools.differential.graphs import BITS, Block, Tensor, encode

# By operator and the input's index. Every other input is zero.
_VALUES = {("INTDIV", 1): 1, ("POW", 0): 1, ("POW", 1): 1, ("RESCALE", 2): 62, ("SUB", 0): -1}
# How the reference model wants each type in a .npy file: the array's descriptor, and the type that it is encoded as.
_ARRAYS = {
    "BOOL": ("|b1", "BOOL"), "INT4": ("<i4", "INT32"), "INT8": ("<i4", "INT32"), "INT16": ("<i4", "INT32"),
    "INT32": ("<i4", "INT32"), "INT48": ("<i8", "INT64"), "INT64": ("<i8", "INT64"), "SHAPE": ("<i8", "INT64"),
    "FP8E4M3": ("<V1", "FP8E4M3"), "FP8E5M2": ("|u1", "FP8E5M2"), "FP16": ("<f2", "FP16"), "BF16": ("<V2", "BF16"),
    "FP32": ("<f4", "FP32"),
}  # fmt: skip


def safe_values(block: Block, name: str) -> list[float]:
    """Returns the values to repeat over an input."""
    shape = block.tensors[name].shape
    for operator in block.operators:
        if name not in operator.inputs:
            continue
        role = operator.name, operator.inputs.index(name)
        if operator.name == "IDENTITY" and operator.outputs:
            name = operator.outputs[0]
            continue
        if operator.name in ("COND_IF", "WHILE_LOOP"):
            return [1]
        if role == ("SCATTER", 1):
            return list(range(min(max([1, *shape[-1:]]), 1 << 16)))
        if role == ("RESCALE", 0):
            return next((zero.values[:1] for zero in block.declared(operator.inputs[3:4]) if zero.values), [0])
        if role == ("INTDIV", 0) and name in operator.inputs[1:]:
            return [1]
        return [_VALUES.get(role, 0)]
    return [0]


def array_file(tensor: Tensor, values: list[float]) -> bytes:
    """Returns a .npy file, with descriptors that numpy itself cannot write."""
    descriptor, stored = _ARRAYS[tensor.type]
    header = repr({"descr": descriptor, "fortran_order": False, "shape": tuple(map(abs, tensor.shape))})
    header += " " * (-(len(header) + 11) % 64) + "\n"
    data = (encode(stored, values) * (tensor.size // len(values) + 1))[: tensor.size * BITS[stored] // 8]
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header.encode() + data
