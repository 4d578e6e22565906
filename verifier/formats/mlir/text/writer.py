"""Writes graphs as a new file, in the generic form that LLVM 22 and later parse; for TOSA 0.80, LLVM 19 or 20."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....graph.model import Block, DeclaredTarget, Graph, Operator, Value
from ...io.splices import Piece, Span
from ...tosa.names import UniqueNames
from ..attributes import VERSION, version_text
from ..names import FUNCTION, MODULE, RETURN
from .printer import INDENT, Printer, interface_dictionaries
from .releases import FIRST_OF_1_0, PORTABLE
from .spelling import key_text, origin_text, string_text, type_text


def write(graphs: Sequence[Graph]) -> Iterator[bytes]:
    """Yields one module for each graph, in pieces of bounded size."""
    for graph in graphs:
        for piece in _ModuleWriter(graph).module(is_named=len(graphs) > 1):
            assert not isinstance(piece, Span)
            yield from [piece] if isinstance(piece, bytes) else piece


class _ModuleWriter(Printer):
    def __init__(self, graph: Graph) -> None:
        super().__init__(FIRST_OF_1_0 - 1 if graph.version and graph.version.startswith("0.") else PORTABLE)
        self._graph = graph
        # A flatbuffer's blocks may share a name. It has no calls, which would need the new one.
        self._symbols = UniqueNames()
        self._names: dict[Value, str] = {}
        # A region that two operators share is printed twice, so values are counted apart from `_names`.
        self._defined = 0

    def module(self, is_named: bool) -> Iterator[Piece]:
        graph = self._graph
        name = f" <{{sym_name = {string_text(graph.member)}}}>" if is_named and graph.member else ""
        yield f'"{MODULE}"(){name} ({{\n'.encode()
        for operator in graph.declarations.operators:
            yield from (INDENT.encode(), *self.operator(operator, INDENT), b"\n")
        for function in graph.functions:
            yield from self._function(function)
        attributes = [f"{VERSION} = {string_text(version_text(graph.version))}"] if graph.version else []
        if graph.version and graph.declared_target and graph.declared_target.profiles:
            attributes.append(_target_text(graph.version, graph.declared_target))
        yield f"}}) {{{', '.join(attributes)}}} : () -> ()\n".encode()

    def _function(self, function: Block) -> Iterator[Piece]:
        properties = {"function_type": self.signature(function.inputs, function.outputs)}
        properties["sym_name"] = string_text(self._symbols.take(function.name))
        if function.is_private:
            properties["sym_visibility"] = '"private"'
        sides = (
            ("arg_attrs", function.inputs, function.input_names, function.input_quantizations),
            ("res_attrs", function.outputs, function.output_names, function.output_quantizations),
        )
        for key, values, names, quantizations in sides:
            if "=" in (dictionaries := interface_dictionaries(values, names, quantizations)):
                properties[key] = dictionaries
        text = ", ".join(f"{key} = {value}" for key, value in sorted(properties.items()))
        yield f'{INDENT}"{FUNCTION}"() <{{{text}}}> ('.encode()
        self._names, self._defined = {}, 0
        yield from self.region(function, INDENT, RETURN)
        yield b") : () -> ()\n"

    def name(self, value: Value) -> str:
        return self._names[value]

    def define(self, values: Sequence[Value]) -> list[str]:
        names = [f"%{self._defined + index}" for index in range(len(values))]
        self._names.update(zip(values, names, strict=True))
        self._defined += len(values)
        return names

    def type(self, value: Value) -> str:
        assert value.type
        # An encoding means nothing to TOSA, and may name aliases that the new file lacks.
        return type_text(value.type._replace(encoding=None) if value.type.encoding else value.type)

    def location(self, subject: Operator | Value) -> list[Piece]:
        text = origin_text(self._graph.source.origin(subject))
        return [f" {text}".encode()] if text else []


def _target_text(version: str, target: DeclaredTarget) -> str:
    profiles, extensions = (
        ", ".join(key_text(word.replace("-", "_")) for word in words or ["none"])
        for words in (target.profiles, target.extensions)
    )
    fields = f"level = {key_text(target.level or '8k')}, profiles = [{profiles}], extensions = [{extensions}]"
    specification = string_text(version_text(version, in_target=True))
    return f"tosa.target_env = #tosa.target_env<specification_version = {specification}, {fields}>"
