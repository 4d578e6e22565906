"""Stored files from real writers, and a small writer for the files that no real one makes."""

import io
from pathlib import Path

from tosa_verify import formats
from tosa_verify.formats.io.content import Content

DATA = Path(__file__).parents[3] / "data" / "bytecode"


def stored(name):
    return (DATA / name).read_bytes()


def read(data):
    return formats.read(Content(io.BytesIO(data))).graphs


def numbers(*values):
    """Encodes integers, each in one byte or in nine."""
    return b"".join(bytes([2 * each + 1]) if each < 128 else b"\0" + each.to_bytes(8, "little") for each in values)


def sized(data):
    return numbers(len(data)) + data


STRINGS = [b"builtin", b"func", b"tosa", b"x", b"module", b"return", b"rescale", b"op", b"a", b"sym_name"]
STRINGS += [b"function_type"]
MODULE, FUNCTION, RETURN, RESCALE, FOREIGN = range(5)
UNKNOWN_LOCATION, NAME_A, FUNCTION_ATTRIBUTES, FIRST_ATTRIBUTE = 0, 1, 5, 6
F32, FIRST_TYPE = 0, 2


def operation(name, parts=0, rest=b"", location=UNKNOWN_LOCATION):
    return numbers(name) + bytes([parts]) + numbers(location) + rest


def region(*operations, values=0):
    """Encodes one region that is not isolated, with one block."""
    return numbers(1 << 1, 1, values, len(operations) << 1) + b"".join(operations)


def bytecode(*operations, attributes=(), types=(), properties=(), values=0, foreign_types=(), producer=b"MLIR22.1.0"):
    """Writes a module whose one function holds these operations. An attribute or type is encoded, or text."""
    attributes = [
        *(numbers(15), numbers(2, 8), numbers(2, 9), numbers(2, 10), numbers(6, 1), numbers(1, 2, 2, 1, 3, 4)),
        *attributes,
    ]
    entries = [*attributes, numbers(5), numbers(2, 0, 0), *types, *foreign_types]
    data = [each.encode() + b"\0" if isinstance(each, str) else each for each in entries]
    sizes = [len(encoded) << 1 | isinstance(each, bytes) for each, encoded in zip(entries, data, strict=True)]
    builtin = len(entries) - len(foreign_types)
    groups = [0, builtin, *sizes[:builtin], 3, len(foreign_types), *sizes[builtin:]]
    body = region(*operations, operation(RETURN), values=values)
    function = operation(FUNCTION, 0x11, numbers(FUNCTION_ATTRIBUTES) + body)
    names = numbers(0, 1, 4 << 1 | 1, 1, 2, 1 << 1 | 1, 5 << 1 | 1, 2, 1, 6 << 1 | 1, 3, 1, 7 << 1)
    sections = {
        0: numbers(len(STRINGS), *(len(each) + 1 for each in reversed(STRINGS))) + b"\0".join([*STRINGS, b""]),
        1: numbers(4, 0, 2, 4, 6, 5) + names,
        2: b"".join(data),
        3: numbers(len(attributes), len(entries) - len(attributes), *groups),
        4: numbers(1 << 1) + operation(MODULE, 0x10, region(function)),
        8: numbers(len(properties)) + b"".join(map(sized, properties)),
    }
    header = b"ML\xefR" + numbers(6) + producer + b"\0"
    return header + b"".join(bytes([number]) + sized(section) for number, section in sections.items())


def with_attribute(*attributes, types=()):
    """Writes a file in which an operator has the last of these attributes."""
    last = FIRST_ATTRIBUTE + len(attributes) - 1
    dictionary = numbers(1, 1, NAME_A, last)
    return bytecode(operation(FOREIGN, 0x01, numbers(last + 1)), attributes=[*attributes, dictionary], types=types)
