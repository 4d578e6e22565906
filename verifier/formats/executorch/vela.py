"""Reads a partition that Vela has compiled: its NPU, and the memory that its `vela_bin_stream` asks for."""

from __future__ import annotations

import re
import struct

from ...graph.model import Figures, Graph, ReaderFinding, Value
from ...graph.types import Type
from ...results.summaries import Summary
from ..io.content import FileSpan
from ..partitions import note_unchecked, without_operators
from .program import Delegate, damaged

# A block's name, the length of its data, and whether that data is only a key to bytes in another file.
_BLOCK_HEADER = struct.Struct("<16sI?11x")
_ALIGNMENT = 16
_MOST_BLOCKS = 100
_COMMAND_MAGICS = (b"COP1", b"COP2")
_NPUS_WITH_PROFILES = ("ethos-u55", "ethos-u65", "ethos-u85")


def read_compiled(delegate: Delegate) -> Graph:
    """Returns a graph with the partition's findings and figures, and no operators. Raises UnreadableError."""
    blocks = _blocks(delegate.data)
    scratch, weights = _scratch_bytes(blocks), blocks["weight_data"].size if blocks["weight_data"] else None
    npus = re.findall(r"--accelerator-config[= ](\S{1,40})", delegate.compile_spec("compile_flags").lower())
    if not npus:
        raise damaged("the partition's compile_flags name no NPU")
    graph = without_operators(delegate.backend)
    summary = Summary(weights, None, scratch, is_compiled=True)
    graph.stated_figures = lambda: Figures(summary, weights=[Value("Vela's weights", Type("ui8", (weights,)))])
    # Vela uses the last of repeated flags.
    graph.compiled_for = npus[-1]
    graph.default_profile = next((name for name in _NPUS_WITH_PROFILES if npus[-1].startswith(f"{name}-")), None)
    stored = "weights that are in another file" if weights is None else f"{weights:,} bytes of weights"
    details = {"npu": npus[-1], "scratch": f"{scratch:,}", "weights": stored}
    graph.reader_findings.append(ReaderFinding("program/compiled", graph.declarations, details))
    if None in blocks.values():
        note_unchecked(graph, "the part of this partition that is in a .ptd file")
    return graph


def _scratch_bytes(blocks: dict[str, FileSpan | None]) -> int:
    if (number := blocks.get("scratch_size")) and number.size == 4:
        return int.from_bytes(number.read(0, 4), "little")
    # Older releases store the scratch memory itself.
    if zeros := blocks.get("scratch_data"):
        return zeros.size
    raise damaged("Vela's output has no scratch_size")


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
        raise damaged("Vela's blocks do not lead from vela_bin_stream to vela_end_stream")
    for name in ("cmd_data", "weight_data", "inputs", "outputs"):
        if name not in blocks:
            raise damaged(f"Vela's output has no {name}")
    if (commands := blocks["cmd_data"]) and commands.read(0, 4) not in _COMMAND_MAGICS:
        raise damaged("Vela's commands are not an Ethos-U's")
    return blocks
