"""Each release's layouts, against a file that the release wrote and the text that it printed for that file."""

import pytest

from tools.check_bytecode import outlines
from tosa_verify.errors import UnreadableError
from tosa_verify.formats.mlir.bytecode.properties import _CHANGES, _full_names, possible_releases

from .samples import FIRST_ATTRIBUTE, RESCALE, bytecode, numbers, operation, read, stored


def from_producer(data, producer):
    return data[:5] + producer + data[data.index(b"\0") :]


def attributes(data):
    blocks = [block for graph in read(data) for block in graph.blocks()]
    return [(operator.name, sorted(operator.attributes)) for block in blocks for operator in block.operators]


@pytest.mark.parametrize("name", [*(f"llvm{release}" for release in _CHANGES), "snapshot20"])
def test_properties_get_the_names_that_their_writer_prints(name):
    binary, text = stored(f"{name}.mlirbc"), stored(f"{name}.mlir")
    assert attributes(binary) == attributes(text)
    assert outlines(binary) == outlines(text)


@pytest.mark.parametrize("release", _CHANGES)
def test_a_releases_file_has_every_operator_that_it_changed(release):
    text = stored(f"llvm{release}.mlir").decode()
    assert [name for names in _CHANGES[release] for name in _full_names(names) if f'"{name}"' not in text] == []
    assert stored(f"llvm{release}.mlirbc")[5:].startswith(b"MLIR%d." % release)


@pytest.mark.parametrize(
    ("producer", "releases"),
    [
        ("MLIR19.1.7", [19]),
        ("MLIR17.0.6", [17]),
        ("MLIR20.1.0-rc3", [20]),
        ("MLIR18.1.8", [17, 19]),
        ("MLIR21.0.0git", [20, 21]),
        ("MLIR21.0.0", [20, 21]),
        ("MLIR23.1.0", [22, 23, 24]),
        ("MLIR24.0.0git", [22, 23, 24]),
        ("MLIR25.0.0git", []),
        ("MLIR16.0.6", []),
        ("StableHLO_v1.0.0", []),
    ],
)
def test_a_snapshot_lies_between_two_releases(producer, releases):
    assert list(possible_releases(producer)) == releases


@pytest.mark.parametrize(
    ("release", "producer"), [(21, b"MLIR21.0.0git"), (21, b"MLIR22.0.0git"), (23, b"MLIR24.0.0git")]
)
def test_a_snapshot_may_have_the_layouts_of_either_release(release, producer):
    binary = stored(f"llvm{release}.mlirbc")
    assert outlines(from_producer(binary, producer)) == outlines(binary)


@pytest.mark.parametrize(
    ("name", "producer", "reason"),
    [
        ("llvm24", "MLIR25.0.0git", "release of LLVM is not known"),
        ("llvm22", "some compiler", "release of LLVM is not known"),
        ("llvm21", "MLIR20.1.8", "layout that is not known"),
        ("llvm24", "MLIR22.1.8", "layout that is not known"),
        # Both of the layouts that CUSTOM had are three strings.
        ("llvm17", "MLIR18.1.8", "tosa.custom in a layout that is not known"),
    ],
)
def test_an_unknown_layout_is_refused_by_its_producers_name(name, producer, reason):
    with pytest.raises(UnreadableError, match=f"from '{producer}' .*{reason}"):
        read(from_producer(stored(f"{name}.mlirbc"), producer.encode()))


def test_a_layout_between_releases_is_not_taken_for_one_of_its_length():
    def rescale(fourth):
        properties = [numbers(*(FIRST_ATTRIBUTE + (index == 3) for index in range(5)))]
        operator = operation(RESCALE, 0x40, numbers(0))
        return bytecode(operator, attributes=["true", fourth], properties=properties, producer=b"MLIR21.0.0git")

    assert read(rescale('"SINGLE_ROUND"'))[0].functions[0].operators[0].attributes["rounding_mode"] == "SINGLE_ROUND"
    with pytest.raises(UnreadableError, match=r"tosa\.rescale in a layout that is not known"):
        read(rescale("false"))


def test_any_producer_is_read_where_attributes_have_names():
    binary = stored("tf217_unet_f32.mlirbc")
    assert outlines(from_producer(binary, b"some compiler")) == outlines(binary)


def test_a_newer_format_or_dialect_is_refused_by_its_producers_name():
    binary = stored("llvm24.mlirbc")
    with pytest.raises(UnreadableError, match=r"'MLIR24.0.0git' is in version 7"):
        read(binary[:4] + numbers(7) + binary[5:])
    with pytest.raises(UnreadableError, match=r"'MLIR24.0.0git' has version 2 of the builtin dialect"):
        read(binary.replace(b"\x07" + numbers(1, 1), b"\x07" + numbers(1, 2), 1))
