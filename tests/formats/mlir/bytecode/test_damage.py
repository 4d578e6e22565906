"""A damaged file is refused in one line, whatever it claims of its own sizes."""

import random

import pytest

import tosa_verify
from tosa_verify.errors import UnreadableError

from .samples import (
    F32,
    FIRST_ATTRIBUTE,
    FIRST_TYPE,
    FOREIGN,
    bytecode,
    numbers,
    operation,
    read,
    region,
    sized,
    stored,
    with_attribute,
)

HUGE = 1 << 62


def nested_regions(depth):
    inner = operation(FOREIGN)
    for _ in range(depth):
        inner = operation(FOREIGN, 0x10, region(inner))
    return bytecode(inner)


def doubling_lists(count):
    return [numbers(7), *(numbers(0, 2, FIRST_ATTRIBUTE + index, FIRST_ATTRIBUTE + index) for index in range(count))]


def tensor(*sizes, element=F32):
    return numbers(13, len(sizes), *(2 * size for size in sizes), element)


REFUSED = {
    "contains itself": with_attribute(numbers(0, 1, FIRST_ATTRIBUTE)),
    "a type contains itself": with_attribute(numbers(6, FIRST_TYPE), types=[numbers(9, FIRST_TYPE)]),
    "far more text": with_attribute(*doubling_lists(60)),
    "an attribute ends too soon": with_attribute(numbers(0, HUGE)),
    "longer than its contents": with_attribute(numbers(2, 0, 0)),
    f"entry {HUGE} in a table": with_attribute(numbers(2, HUGE)),
    "'MLIR22.1.0' has an attribute in an unknown encoding": with_attribute(numbers(99)),
    "'MLIR22.1.0' has a type in an unknown encoding": with_attribute(numbers(6, FIRST_TYPE), types=[numbers(99)]),
    "which the MLIR bytecode holds: expected": with_attribute("[1, "),
    "has 8 bytes": with_attribute(numbers(18, FIRST_TYPE) + sized(bytes(8)), types=[tensor(3)]),
    "length is not that of its data": with_attribute(numbers(17, F32, HUGE) + sized(bytes(4))),
    "rank is past the limit": with_attribute(numbers(6, FIRST_TYPE), types=[tensor(*[1] * 65)]),
    "negative size": with_attribute(numbers(6, FIRST_TYPE), types=[numbers(13, 1, 3, F32)]),
    "not dense": with_attribute(numbers(20, FIRST_TYPE, FIRST_ATTRIBUTE, FIRST_ATTRIBUTE), types=[tensor(3)]),
    "than the file's size allows": with_attribute(
        numbers(18, FIRST_TYPE + 1) + sized(bytes(8)),
        numbers(20, FIRST_TYPE + 1, FIRST_ATTRIBUTE, FIRST_ATTRIBUTE),
        types=[numbers(0, 64 << 2), tensor(HUGE // 2, 1, element=FIRST_TYPE)],
    ),
    "some other kind of attribute": bytecode(operation(FOREIGN, location=1)),
    "not among the values": bytecode(operation(FOREIGN, 0x04, numbers(1, 0))),
    "more values than it declares": bytecode(operation(FOREIGN, 0x02, numbers(1, F32))),
    "fewer values than it declares": bytecode(operation(FOREIGN, 0x04, numbers(1, 0)), values=1),
    "regions and blocks are past": bytecode(operation(FOREIGN, 0x10, numbers(2_000_000 << 1) + bytes(2_000_000))),
    "no known kind": bytecode(operation(FOREIGN, 0x80)),
    "regions nest deeper": nested_regions(302),
    "unknown or repeated": bytecode() + b"\x04" + sized(b""),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_each_bound_is_checked(reason):
    with pytest.raises(UnreadableError, match=reason):
        read(REFUSED[reason])


def test_the_same_files_are_read_within_the_bounds():
    assert tosa_verify.verify(bytecode()).passed
    assert len(list(read(nested_regions(300))[0].blocks())) == 302
    assert str(read(with_attribute(*doubling_lists(1)))[0].functions[0].operators[0].attributes["a"]) == "[unit, unit]"


@pytest.mark.parametrize("name", ["features.v0.mlirbc", "features.v6.mlirbc", "llvm24.mlirbc"])
def test_every_truncation_is_refused(name):
    data = stored(name)
    for size in range(4, len(data)):
        with pytest.raises(UnreadableError, match="truncated or damaged"):
            read(data[:size])


@pytest.mark.parametrize("name", ["features.v1.mlirbc", "features.v6.mlirbc", "llvm19.mlirbc", "llvm24.mlirbc"])
def test_changed_bytes_give_a_graph_or_one_line(name):
    choices, refusals = random.Random(name), []
    for _ in range(80):
        data = bytearray(stored(name))
        for _ in range(choices.randint(1, 2)):
            data[choices.randrange(4, len(data))] = choices.choice([0, 1, 0xFF, choices.randrange(256)])
        try:
            read(bytes(data))
        except UnreadableError as error:
            refusals.append(str(error))
    assert len(refusals) > 30
    assert all(refusal.isprintable() for refusal in refusals)
