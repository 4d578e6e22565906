"""Files that other programs wrote, against what flatc reads from them."""

from pathlib import Path

import pytest

from tests.formats.tosa.samples import outline, read_bytes, written_as

DATA = Path(__file__).parents[2] / "data" / "tosa"
EXPORTS = ["cond", "dynamic_gate", "pixel_shuffle", "shrink"]


def graph_of(name):
    return read_bytes((DATA / name).read_bytes())


def attributes(name, op):
    return [operator.attributes for operator in graph_of(name).functions[0].operators if operator.name == op]


@pytest.mark.parametrize("name", [*EXPORTS, "every_field"])
def test_a_file_reads_as_flatc_reads_it(name):
    graph = graph_of(f"{name}.tosa")
    assert outline(graph) == outline(graph_of(f"{name}.json"))
    assert graph.read_only is None


def test_a_convolution_has_the_values_that_flatc_shows():
    (convolution,) = attributes("pixel_shuffle.tosa", "CONV2D")
    assert (convolution["pad"], convolution["stride"], convolution["acc_type"]) == ((0, 0, 0, 0), (1, 1), "i32")


def test_each_flag_of_a_rescale_has_its_own_slot():
    flags = [
        [name for name, value in each.items() if value is True] for each in attributes("every_field.tosa", "RESCALE")
    ]
    assert flags[:4] == [["scale32"], ["per_channel"], ["input_unsigned"], ["output_unsigned"]]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_written_alike_from_either_form(name):
    binary, text = ((DATA / f"{name}{suffix}").read_bytes() for suffix in (".tosa", ".json"))
    assert written_as("tosa", binary) == written_as("tosa", text) == written_as("tosa", written_as("json", binary))
    before, after = read_bytes(binary), read_bytes(written_as("tosa", binary))
    for old, new in zip(before.blocks(), after.blocks(), strict=True):
        copies = [f"IDENTITY({value!r})" for value in old.outputs if value in old.inputs]
        assert [str(each).partition(" -> (output_")[0] for each in new.operators] == [*map(str, old.operators), *copies]
