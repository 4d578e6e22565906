"""Inputs past a limit, and small ones that stand for much work. tools/fuzz/measure_extremes.py times them."""

import io
import json
import re

import pytest

from tests.formats.tosa.samples import model
from tests.formats.tosa.test_binary import CountingStream
from tests.support import selection, verify
from tools.fuzz import extremes
from tosa_verify import formats, pipeline
from tosa_verify.errors import UnreadableError, UsageError
from tosa_verify.formats.io.content import Content
from tosa_verify.formats.mlir.text import reader
from tosa_verify.formats.tosa import to_graph
from tosa_verify.formats.tosa.binary.encoder import to_bytes as write
from tosa_verify.formats.tosa.json import text as json_text

job = pipeline.Job("graph", b"", selection())


@pytest.fixture(autouse=True)
def smaller(monkeypatch):
    monkeypatch.setattr(extremes, "SHARERS", 40)
    monkeypatch.setattr(extremes, "SHARED_ELEMENTS", 1 << 15)


def as_bytes(graph):
    return graph.encode() if isinstance(graph, str) else graph


@pytest.mark.parametrize("name", extremes.SMALL)
def test_an_extreme_input_gets_its_answer(name, tmp_path):
    extreme, rules = extremes.SMALL[name], tmp_path / "rules.yaml"
    rules.write_text(extreme.rules or "")
    try:
        result = verify(extreme.graph(), f"--rules '{rules}'" if extreme.rules else "")
        said = [f"{found.rule} {found.message}" for found in result.diagnostics] or ["passes"]
        assert all(len(found.message + found.location.graph_path) < 2000 for found in result.diagnostics)
    except UsageError as error:
        said = [str(error)]
    assert any(extreme.expected in line for line in said), said[:3]


@pytest.mark.parametrize("name", [name for name in extremes.SMALL if re.match("shared (?!scales|.*lengths)", name)])
def test_shared_data_is_not_read_again_for_each_constant(name, monkeypatch):
    def times_read(sharers):
        monkeypatch.setattr(extremes, "SHARERS", sharers)
        stream = CountingStream(as_bytes(extremes.SMALL[name].graph()))
        document = formats.read(Content(stream))
        pipeline._report(job, document.format, pipeline.check_document(document, job))
        return stream.bytes_read / len(stream.getvalue())

    assert times_read(24) < times_read(4) + 1


def test_constants_that_share_data_and_differ_in_type_have_their_own_answers():
    lines = []
    for name, type in (("wide", "tensor<100xi32>"), ("narrow", "tensor<400xi8>")):
        lines += [extremes.constant(name, "dense_resource<all>", type)]
        lines += [extremes.binary(f"{name}_shifted", "logical_left_shift", name, name, type)]
    resources = f'{{-# dialect_resources: {{builtin: {{all: "0x04000000{"01010000" * 100}"}}}} #-}}'
    (found,) = verify(extremes.function(lines) + resources).diagnostics
    assert (found.location.line, "257" in found.message) == (3, True)


def test_operators_are_counted_before_any_is_read(monkeypatch):
    monkeypatch.setattr(reader, "MAX_OPERATORS", 3)
    monkeypatch.setattr(json_text, "MAX_OPERATORS", 3)
    monkeypatch.setattr(json_text, "MAX_JSON_CONTAINERS", 200)
    monkeypatch.setitem(to_graph._MOST, "operators", 3)
    broken_mlir = extremes.function(["%0 = ???"] * 4)
    broken_json = json.dumps(model()).replace('"name"', "???")
    broken_binary = write(model()).replace(b"\7\0\0\0weights", b"\7\0\0\7weights")
    for graph in (broken_mlir, broken_json, broken_binary):
        assert "more operators than the limit" in verify(graph).diagnostics[0].message


def test_json_containers_are_counted_before_they_are_parsed(monkeypatch):
    monkeypatch.setattr(json_text, "MAX_JSON_CONTAINERS", 10)
    assert "more objects and lists" in verify(json.dumps(model())).diagnostics[0].message


def test_running_out_of_memory_is_a_clear_error():
    class Greedy(io.BytesIO):
        def read(self, size):
            raise MemoryError

    with pytest.raises(UnreadableError, match="not enough memory"):
        formats.read(Content(Greedy(b"module {}")))
