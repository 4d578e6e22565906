"""Reads the memory that a compiled partition needs from its `vela_bin_stream`."""

from __future__ import annotations

import struct
from typing import NamedTuple

from ...errors import UnreadableError
from ..io.content import FileSpan

# A block's name, the length of its data, and whether that data is only a key to bytes in another file.
_BLOCK_HEADER = struct.Struct("<16sI?11x")
_ALIGNMENT = 16
_MOST_BLOCKS = 100
_COMMAND_MAGICS = (b"COP1", b"COP2")


class Memory(NamedTuple):
    """What a compiled partition takes, in bytes."""

    scratch: int
    weights: int | None
    """None if the weights are kept in another file."""
    is_partly_external: bool
    """Whether the commands, the weights or any other block is kept in another file."""


def read_memory(stream: FileSpan) -> Memory:
    """Returns the memory that a stream asks for. Raises UnreadableError if the stream is damaged."""
    blocks = _blocks(stream)
    for name in ("cmd_data", "weight_data", "inputs", "outputs"):
        if name not in blocks:
            raise _damaged(f"it has no {name}")
    commands, weights = blocks["cmd_data"], blocks["weight_data"]
    if commands and commands.read(0, 4) not in _COMMAND_MAGICS:
        raise _damaged("its commands are not an Ethos-U's")
    return Memory(_scratch_bytes(blocks), weights.size if weights else None, None in blocks.values())


def _scratch_bytes(blocks: dict[str, FileSpan | None]) -> int:
    if (number := blocks.get("scratch_size")) and number.size == 4:
        return int.from_bytes(number.read(0, 4), "little")
    # Older releases store the scratch memory itself.
    if zeros := blocks.get("scratch_data"):
        return zeros.size
    raise _damaged("it has no scratch_size")


def _blocks(stream: FileSpan) -> dict[str, FileSpan | None]:
    """Returns the data of each block, or None for data that is in another file."""
    blocks: dict[str, FileSpan | None] = {}
    position = 0
    for _ in range(_MOST_BLOCKS):
        start = position + _BLOCK_HEADER.size
        if start > stream.size:
            break
        padded_name, size, is_external = _BLOCK_HEADER.unpack(stream.read(position, start))
        name = padded_name.rstrip(b"\0").decode("latin-1")
        blocks[name] = None if is_external else FileSpan(stream.content, stream.start + start, size)
        position = start + size + -size % _ALIGNMENT
    names = list(blocks)
    if position != stream.size or names[:1] != ["vela_bin_stream"] or names[-1] != "vela_end_stream":
        raise _damaged("its blocks do not lead from vela_bin_stream to vela_end_stream")
    return blocks


def _damaged(reason: str) -> UnreadableError:
    return UnreadableError(f"Vela's output is damaged: {reason}")
