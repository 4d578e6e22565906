"""Writes a graph of one function, given in MLIR's generic form, in each of the other serializations."""

import json
import re
import struct

from tests.formats.tosa.samples import block, document, operator, read_bytes, tensor
from tosa_verify.formats.tosa.binary.encoder import to_bytes as write
from tosa_verify.formats.tosa.schema import ATTRIBUTE_TABLES, DTYPES, TABLES
from tosa_verify.graph import dtypes, elements
from tosa_verify.graph.model import Scalar

_GENERIC = re.compile(r'"(tosa\.\w+)"\(([^)]*)\)(?: <\{(.*)\}>)? :')
_ATTRIBUTE = re.compile(r"(\w+) = (.*?)(?=, \w+ = |$)")


def llvm22(generic):
    def custom(match):
        attributes = re.sub(r"#tosa\.\w+<(\w+)>", r"\1", match[3] or "")
        return f"{match[1]} {match[2]} {'{' + attributes + '} ' if attributes else ''}:"

    return _GENERIC.sub(custom, generic)


def llvm24(generic):
    def attribute(name, value):
        if enumerator := re.fullmatch(r"#tosa\.\w+(<\w+>)", value):
            return name + enumerator[1]
        value = re.sub(r"array<i\d+:? ?(.*)>", r"[\1]", value)
        return f"{name}({value.removesuffix(' : i32') if name == 'axis' else value})"

    def custom(match):
        return " ".join([match[1], match[2], *(attribute(*pair) for pair in _ATTRIBUTE.findall(match[3] or "")), ":"])

    return _GENERIC.sub(custom, generic)


def _encoded(element, values):
    if element in ("f16", "f32"):
        return list(struct.pack(f"<{len(values)}{'e' if element == 'f16' else 'f'}", *values))
    size = -(-dtypes.width(element) // 8)
    return [byte for value in values for byte in int(value).to_bytes(size, "little", signed=True)]


def _field(name, value):
    if name in ("min_val", "max_val"):
        return _encoded(value.element, [value.value])
    if name == "implementation_attrs":
        return list(value.encode())
    if isinstance(value, Scalar):
        return value.value
    return DTYPES[value] if name == "acc_type" else list(value) if isinstance(value, tuple) else value


def as_document(generic):
    (function,) = read_bytes(generic.encode()).functions
    tensors, shapes, operators = [], [], []

    def declare(value, **data):
        if value.type.kind == "shape":
            shapes.append({"name": value.name, "rank": value.type.size, **data})
        else:
            sizes = [-1 if size is None else size for size in value.type.shape or ()]
            is_unranked = value.type.shape is None
            tensors.append(tensor(value.name, sizes, DTYPES[value.type.element], is_unranked=is_unranked, **data))

    for value in function.inputs:
        declare(value)
    for op in function.operators:
        attributes = dict(op.attributes)
        constant = attributes.pop("values", None)
        for value in op.results:
            declare(value, **{"data": _encoded(constant.type.element, elements.expand(constant))} if constant else {})
        fields = {name: _field(name, value) for name, value in attributes.items()}
        if "nan_mode" in TABLES[ATTRIBUTE_TABLES[op.name]]:
            fields.setdefault("nan_mode", "PROPAGATE")
        operators.append(operator(op.name, [v.name for v in op.operands], [v.name for v in op.results], **fields))
    inputs, outputs = ([value.name for value in side] for side in (function.inputs, function.outputs))
    return document(block("main", operators, tensors, inputs, outputs, shapes=shapes))


def every_spelling(generic):
    written = as_document(generic)
    return {"llvm22": llvm22(generic), "llvm24": llvm24(generic), "json": json.dumps(written), "tosa": write(written)}
