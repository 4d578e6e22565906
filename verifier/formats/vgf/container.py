"""Reads the header and the four sections of a VGF into its segments, and checks every index and offset in them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from struct import Struct
from typing import NamedTuple

from ...errors import UnreadableError
from ...graph.types import Type, shape_from_sizes
from ..detect import VGF_MAGICS
from ..io.content import Content, FileSpan
from ..io.limits import MAX_RANK
from ..tosa.binary.buffer import Guard
from ..tosa.binary.decoder import decode_all
from ..tosa.names import given
from ..tosa.records import Record, Schema

# The magic, the major and minor version, and the offset and size of each section.
_HEADER = Struct("<4s4xBB6x8Q48x")
_NEWEST_MINOR = 5
# Every segment is wired to every output.
_MAX_SEGMENTS, _MAX_OUTPUTS = 1_000, 10_000
_CONSTANTS_TAG = b"CONST00\0"
_CONSTANTS_HEADER = Struct("<8xQ")
# A size and an offset, after a resource and a sparse axis. Sparse weights are stored in full all the same.
_CONSTANT = Struct("<8xQQ")
_NO_ALIAS = 0xFFFFFFFF
# By VkFormat. These serve only to accept a user's arrays for a shader, so any other format may pass for f32.
_ELEMENTS = {13: "ui8", 14: "i8", 74: "ui16", 75: "i16", 76: "f16", 98: "ui32", 99: "i32"}

# The fields of vgf.fbs, in the order of their slots. `words` is read as a blob, whose size is then in words.
_SCHEMA = Schema.parse(
    tables={
        "Modules": "modules:[Module]",
        "Module": "kind:byte name:text entry_point:string code_type:Code code:union",
        "Spirv": "words:blob",
        "Sequence": "segments:[Segment] inputs:[Slot] outputs:[Slot] input_names:[string] output_names:[string]",
        "Segment": """kind:byte name:string module:uint32 descriptor_sets:blob inputs:[Slot] outputs:[Slot]
            constants:[uint32] dispatch_shape:blob push_constants:blob constant_bindings:[ConstantBinding]""",
        "Slot": "binding:uint32 resource:uint32",
        "ConstantBinding": "id:uint32 constant:uint32",
        "Resources": "resources:[Resource]",
        "Resource": """descriptor_type:uint32 format:uint32 category:byte description:Description config_type:byte
            config:uint32 alias_group:uint32""",
        "Description": "shape:[int64]",
        "Constants": "constants:[Constant]",
        "Constant": "resource:uint32 sparse_axis:int64 data:blob",
    },
    enums={"Code": "NONE Spirv Glsl Hlsl"},
)
_GUARD = Guard("the VGF")
damaged = _GUARD.damaged


class Port(NamedTuple):
    """An input or an output, of a segment or of the whole model."""

    storage: str
    """The same for the ports that hold one tensor."""
    type: Type


class Segment(NamedTuple):
    """One step of the model: a graph, or a compute shader."""

    name: str
    code: FileSpan | None
    """A graph's SPIR-V; None for a shader."""
    entry_point: str
    inputs: list[Port]
    outputs: list[Port]
    constants: dict[int, FileSpan]
    """By the number that the SPIR-V knows each by."""


class Model(NamedTuple):
    segments: list[Segment]
    inputs: list[Port]
    outputs: list[Port]
    input_names: Sequence[str]
    output_names: Sequence[str]


def read_model(content: Content) -> Model:
    """Raises UnreadableError."""
    magic, major, minor, *places = _HEADER.unpack(_GUARD.span(content, 0, _HEADER.size).read(0, _HEADER.size))
    if magic not in VGF_MAGICS:
        raise damaged("it lacks the identifier of a VGF file")
    if major or minor > _NEWEST_MINOR:
        raise UnreadableError(f"the VGF has the format {major}.{minor}, and those up to 0.{_NEWEST_MINOR} are read")
    sections = [content.window(*_GUARD.span(content, *places[at : at + 2])[1:]) for at in range(0, len(places), 2)]
    modules, sequence, resources = map(partial(decode_all, _SCHEMA), sections, ("Modules", "Sequence", "Resources"))
    if not 0 < (count := len(sequence.get("segments", ()))) <= _MAX_SEGMENTS:
        raise UnreadableError(f"the VGF has {count:,} segments, and from 1 to {_MAX_SEGMENTS:,} are read")
    if len(sequence.get("outputs", ())) > _MAX_OUTPUTS:
        raise UnreadableError(f"there are more outputs than the limit of {_MAX_OUTPUTS:,}")
    ports = [_port(index, resource) for index, resource in enumerate(resources.get("resources", ()))]
    constants = _constants(sections[-1])

    def ports_of(slots: Sequence[Record]) -> list[Port]:
        return [_GUARD.item(ports, slot.get("resource", 0), "resource") for slot in slots]

    segments = []
    for record in sequence["segments"]:
        module = _GUARD.item(modules.get("modules", ()), record.get("module", 0), "module")
        if record.get("kind", 0) != module.get("kind", 0) or module.get("kind", 0) > 1:
            raise damaged("a segment and its module are not both graphs or both shaders")
        code = _code(module) if module.get("kind") else None
        inputs, outputs = (ports_of(_distinct(record.get(side, ()))) for side in ("inputs", "outputs"))
        # Before 0.5, a constant's number was its index.
        indices = {each.get("id", 0): each.get("constant", 0) for each in record.get("constant_bindings", ())}
        indices = indices or {index: index for index in record.get("constants", ())}
        own = {number: _GUARD.item(constants, index, "constant") for number, index in indices.items()}
        segments.append(Segment(record.get("name", ""), code, module.get("entry_point", ""), inputs, outputs, own))
    inputs, outputs = ports_of(sequence.get("inputs", ())), ports_of(sequence.get("outputs", ()))
    # Version 0.8 of the converter leaves out an input that is returned, and keeps its name.
    input_names = given(sequence.get("input_names", ()), inputs)
    return Model(segments, inputs, outputs, input_names, given(sequence.get("output_names", ()), outputs))


def _port(index: int, resource: Record) -> Port:
    group, sizes = resource.get("alias_group", _NO_ALIAS), resource.get("description", {}).get("shape", ())
    if len(sizes) > MAX_RANK:
        raise UnreadableError(f"a tensor has rank {len(sizes):,}, and ranks up to {MAX_RANK} are read")
    type = Type(_ELEMENTS.get(resource.get("format", 0), "f32"), shape_from_sizes(sizes))
    return Port(f"resource_{index}" if group == _NO_ALIAS else f"shared_{group}", type)


def _distinct(slots: Sequence[Record]) -> list[Record]:
    """A tensor that the model returns twice is listed twice by its segment, and only once by the SPIR-V."""
    return list({(slot.get("binding", 0), slot.get("resource", 0)): slot for slot in slots}.values())


def _code(module: Record) -> FileSpan:
    words = module.get("code", {}).get("words")
    if not words or not words.size:
        raise UnreadableError("a graph of the VGF is a placeholder, with no SPIR-V")
    return _GUARD.span(words.content, words.start, 4 * words.size)


def _constants(section: Content) -> list[FileSpan]:
    if section.read(0, len(_CONSTANTS_TAG)) != _CONSTANTS_TAG:
        # Before 0.4, this section was a flatbuffer too.
        constants = decode_all(_SCHEMA, section, "Constants").get("constants", ())
        return [each.get("data", FileSpan(section, 0, 0)) for each in constants]
    (count,) = _CONSTANTS_HEADER.unpack(_GUARD.span(section, 0, _CONSTANTS_HEADER.size).read(0, _CONSTANTS_HEADER.size))
    records = _GUARD.span(section, _CONSTANTS_HEADER.size, count * _CONSTANT.size)
    start = records.start + records.size
    return [_GUARD.span(section, start + at, size) for size, at in _CONSTANT.iter_unpack(records.read(0, records.size))]
