"""Documents in the JSON form, and a way to compare the graphs that are read from them."""

import io
import json

from tests.support import selection
from tosa_verify.analysis.versions import version_of
from tosa_verify.checks.checker import check
from tosa_verify.formats import named, read
from tosa_verify.formats.io.content import Content
from tosa_verify.formats.tosa.binary.encoder import to_bytes as write
from tosa_verify.formats.tosa.schema import ATTRIBUTE_TABLES
from tosa_verify.graph.constants import Constant, Packed
from tosa_verify.writing import new_file


def tensor(name, shape=(2,), type="FP32", **fields):
    return {"name": name, "shape": list(shape), "type": type, **fields}


def operator(op, inputs=(), outputs=(), **attribute):
    table = {"attribute_type": ATTRIBUTE_TABLES[op], "attribute": attribute}
    return {"op": op, **table, "inputs": list(inputs), "outputs": list(outputs)}


def block(name, operators=(), tensors=(), inputs=(), outputs=(), **fields):
    lists = {"operators": operators, "tensors": tensors, "inputs": inputs, "outputs": outputs}
    return {"name": name, **{key: list(items) for key, items in lists.items()}, **fields}


def document(*blocks, version=(1, 0)):
    regions = [{"name": each["name"], "blocks": [each]} for each in blocks]
    return {"version": {"_major": version[0], "_minor": version[1], "_patch": 2}, "regions": regions}


def model():
    """Has a long constant, a shape, attributes of each kind, a location, a variable and control flow."""
    operators = [
        operator("CONST", [], ["weights"]),
        operator("CONST_SHAPE", [], ["size"]),
        {**operator("RESHAPE", ["weights", "size"], ["größe"]), "location": {"text": 'loc("net.py":7:0)'}},
        operator("CLAMP", ["größe"], ["low"], min_val=[251], max_val=[5], nan_mode="IGNORE"),
        operator("TRANSPOSE", ["low"], ["state"], perms=[1, 0]),
        operator("COND_IF", ["flag", "low"], ["out"], then_graph="branch", else_graph="branch"),
    ]
    tensors = [
        tensor("weights", [400], "INT8", data=[index % 256 for index in range(400)]),
        tensor("flag", [], "BOOL"),
        tensor("state", [20, 20], "INT8", variable=True),
        *(tensor(name, [20, 20], "INT8") for name in ("größe", "low", "out")),
    ]
    shapes = [{"name": "size", "rank": 2, "data": [20, 0, 0, 0, 0, 0, 0, 0] * 2}]
    branch = block("branch", [], [tensor("x", [20, 20], "INT8")], ["x"], ["x"])
    return document(block("main", operators, tensors, ["flag"], ["out"], shapes=shapes), branch)


def read_bytes(data):
    return read(Content(io.BytesIO(data))).graphs[0]


def read_binary(written):
    return read_bytes(write(written))


def read_json(written):
    return read_bytes(json.dumps(written).encode())


def written_as(format, source):
    """Converts a file or a text as it is, with no fix."""
    graphs = read(Content(io.BytesIO(source if isinstance(source, bytes) else source.encode()))).graphs
    checked = [check(graph, selection().target(version_of(graph, selection()))) for graph in graphs]
    return b"".join(new_file(named(format), checked))


def numbers(constant):
    return [number for chunk in constant.chunks() for number in chunk]


def outline(graph):
    """All that a graph says, as plain data."""

    def attribute(value):
        if isinstance(value, Packed):
            return value.type, value.stride, value.blob.read(0, value.blob.size), attribute(value.scales)
        return value.type if isinstance(value, Constant) else repr(value)

    def described(each):
        attributes = {name: attribute(value) for name, value in each.attributes.items()}
        return str(each), attributes, [region.name for region in each.regions], graph.source.origin(each).source

    blocks = [
        (each.name, each.is_private, repr(each.inputs), repr(each.outputs), list(map(described, each.operators)))
        for each in graph.blocks()
    ]
    return graph.version, blocks, [(each.rule, {**each.details, "is_binary": None}) for each in graph.reader_findings]
