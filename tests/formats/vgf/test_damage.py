"""A damaged VGF, or one of an unknown version, is refused with the cause."""

import struct

import pytest

from tests.formats.vgf.samples import changed, instruction, patched, vgf
from tests.support import verify

ADD = instruction(12, 2, 15, 16, 14, 12, 14)
CONSTANTS = vgf("add-0.4").index(b"CONST00")
SPIRV = vgf("add-0.4").index(struct.pack("<I", 0x07230203))


def add_with(old, new):
    return changed("add-0.4", old, new)


def starting_with(*instructions):
    code = b"".join(instruction(*each) for each in instructions)
    return patched("add-0.4", SPIRV + 20, f"{len(code)}s", code)


# The last of these repeats a row four thousand million times.
HUGE_CONSTANT = [
    *(
        (21, 1, 32, 0),
        (43, 1, 2, 1),
        (43, 1, 3, 2),
        (43, 1, 4, 0xFFFFFFFF),
        (28, 5, 1, 2),
        (28, 6, 1, 3),
        (44, 5, 7, 2),
    ),
    *((44, 6, 8, 4, 2), (4163, 9, 1, 2, 7), (4163, 10, 1, 3, 8), (46, 9, 11), (4461, 10, 12, 11)),
]
REFUSED = {
    "the format 0.6, and those up to 0.5 are read": patched("add-0.4", 9, "B", 6),
    "the format 1.4": patched("add-0.4", 8, "B", 1),
    "the instruction set `TOSA.001001.1`": add_with(b"TOSA.001000.1", b"TOSA.001001.1"),
    "a number type that TOSA 1.0 lacks": add_with(instruction(21, 3, 32, 0), instruction(21, 3, 4, 0)),
    "it needs 18,446,744,073,709,551,743 bytes": patched("add-0.4", 24, "<Q", 2**64 - 1),
    "it needs 25,769,803,792 bytes": patched("add-0.4", CONSTANTS + 8, "<Q", 2**30),
    "it needs 1,112 bytes": patched("add-0.4", CONSTANTS + 32, "<Q", 1000),
    "refers to constant 0, and has 0": patched("add-0.4", CONSTANTS + 8, "<Q", 0),
    "a placeholder": patched("add-0.4", SPIRV - 4, "<I", 0),
    "is not SPIR-V": patched("add-0.4", SPIRV, "<I", 0),
    "has no valid length": patched("add-0.4", SPIRV + 20, "<I", 17),
    "uses constant 1, which its segment lacks": add_with(instruction(4181, 2, 14, 0), instruction(4181, 2, 14, 1)),
    "uses %99, which is not defined": add_with(ADD, instruction(12, 2, 15, 16, 14, 12, 99)),
    "uses %15, which is not defined": add_with(ADD, instruction(12, 2, 15, 16, 14, 12, 15)),
    "defines %12 twice": add_with(ADD, instruction(12, 2, 12, 16, 14, 12, 14)),
    "has no operator 66": add_with(ADD, instruction(12, 2, 15, 16, 66, 12, 14)),
    "the instruction 128 with 6 operands": add_with(ADD, instruction(128, 2, 15, 16, 14, 12, 14)),
    "no whole graph": add_with(
        instruction(4185, 15, 13) + instruction(4186), instruction(4185, 15, 13) + instruction(0)
    ),
    "leaves out or repeats": add_with(instruction(4185, 15, 13), instruction(4185, 15, 4)),
    "differ in their numbers": add_with(instruction(4185, 15, 13), instruction(0) * 3),
    "do not make a": add_with(instruction(44, 5, 6, 4, 7), instruction(44, 5, 6, 4) + instruction(0)),
    "is bound to a resource of the shape [2, 9]": add_with(instruction(43, 3, 7, 9), instruction(43, 3, 7, 8)),
    "spells out far more than it holds": starting_with(*HUGE_CONSTANT),
}


@pytest.mark.parametrize("words", REFUSED)
def test_the_error_names_the_cause(words):
    report = verify(REFUSED[words])
    assert report.status == "unreadable" and words in report.diagnostics[0].message


def test_a_file_that_is_cut_short_anywhere_is_refused():
    data = vgf("add-0.4")
    assert {verify(data[:size]).status for size in range(4, len(data), 13)} == {"unreadable"}


def test_an_output_that_no_segment_gives_is_refused():
    data, slot = vgf("bindings"), struct.pack("<II", 1, 5)
    # The model and its last segment each name the resource 5. One of them is given a constant in its place.
    messages = [each.message for each in verify(data.replace(slot, struct.pack("<II", 1, 0), 1)).diagnostics]
    assert messages == ["the VGF is damaged: no segment gives one of its outputs"]


def test_weights_that_do_not_fill_their_tensor_are_a_finding():
    report = verify(patched("add-0.4", CONSTANTS + 24, "<Q", 68))
    assert [found.rule for found in report.diagnostics] == ["constant/data-too-short"]
