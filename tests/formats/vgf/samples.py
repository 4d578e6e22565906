"""The stored VGF files, and ways to change them."""

import struct
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "data" / "vgf"


def vgf(name):
    return (FOLDER / f"{name}.vgf").read_bytes()


def source_of(name):
    return FOLDER / f"{name.partition('-')[0]}.mlir"


def instruction(opcode, *operands):
    return struct.pack(f"<HH{len(operands)}I", opcode, len(operands) + 1, *operands)


def changed(name, old, new):
    data = vgf(name)
    assert old in data and len(old) == len(new)
    return data.replace(old, new, 1)


def patched(name, at, layout, *numbers):
    data = bytearray(vgf(name))
    struct.pack_into(layout, data, at, *numbers)
    return bytes(data)
