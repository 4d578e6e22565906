"""Reads a .pte file into a graph for each Arm partition, and one more for the findings on the whole program."""

from __future__ import annotations

import copy
import re
from collections import Counter
from collections.abc import Sequence

from ...errors import UnreadableError
from ...graph.model import Block, Figures, Graph, ReaderFinding
from .. import named
from ..io.content import Content, FileSpan
from ..io.limits import MAX_OPERATORS, MAX_PARTITIONS, TOO_MANY_OPERATORS, Budget
from ..partitions import READ_ONLY, note_unchecked, without_operators
from ..tosa import schema
from . import cpu
from .edges import MethodFlow
from .program import Delegate, Method, damaged, read_methods

# The `output_format` of each of Arm's backends.
_ARM_FORMATS = {"TOSABackend": "tosa", "EthosUBackend": "vela", "VgfBackend": "vgf"}
# Up to ExecuTorch 0.5, one backend held every format.
_OLD_ARM_BACKEND = "ArmBackend"


def read(content: Content) -> list[Graph]:
    methods = read_methods(content)
    partitions = _Partitions(content.size)
    count = Budget(MAX_PARTITIONS, f"there are more partitions than the limit of {MAX_PARTITIONS:,}")
    graphs, other_backends = [], []
    for method in methods:
        flow = MethodFlow(method)
        for number, delegate in enumerate(method.delegates):
            member = f"{method.name}/partition[{number}]"
            try:
                own = partitions.read(delegate)
            except UnreadableError as error:
                raise UnreadableError(f"in {member}, {error}") from None
            for graph in own:
                graph.member = f"{member}/{graph.member}" if len(own) > 1 else member
            if len(own) == 1:
                flow.connect(own[0], number)
            graphs += own
            other_backends += [] if own else [delegate.backend]
            count.spend(len(own) or 1)
    graphs.append(_whole_program(methods, graphs, other_backends))
    for graph in graphs:
        graph.read_only, graph.exporter = graph.read_only or READ_ONLY, "executorch"
    return graphs


def _whole_program(methods: Sequence[Method], partitions: Sequence[Graph], other_backends: Sequence[str]) -> Graph:
    """Returns the graph that carries the findings on the program as a whole."""
    graph = without_operators("program")
    if not partitions:
        graph.delegates = f"only to {', '.join(dict.fromkeys(other_backends))}" if other_backends else "nothing"
    # Set here and not on the partition, whose own target string may name a device that the user did not.
    if any(partition.functions and not partition.compiled_for for partition in partitions):
        graph.compiled_for = "tosa"
    if work := [call for method in methods for call in cpu.work_on_cpu(method)]:
        where = Block(", ".join(dict.fromkeys(call.method for call in work)))
        graph.reader_findings.append(ReaderFinding("program/on-cpu", where, cpu.describe(work)))
    for backend, count in Counter(other_backends).items():
        note_unchecked(graph, f"what is delegated to {backend}", count)

    def figures() -> Figures:
        from .figures import of_program

        return of_program(methods, work, bool(other_backends))

    graph.stated_figures = figures
    return graph


class _Partitions:
    """Reads the partitions of one file, within limits that hold for all of them together."""

    def __init__(self, file_size: int) -> None:
        self._bytes = Budget(file_size, "the ExecuTorch program is damaged: its partitions overlap")
        self._operators = Budget(MAX_OPERATORS, TOO_MANY_OPERATORS)
        # ExecuTorch stores equal partitions once.
        self._graphs: dict[tuple[str, FileSpan], list[Graph]] = {}

    def read(self, delegate: Delegate) -> list[Graph]:
        """Returns a partition's graph, or one for each segment of a VGF, or none if its backend is not Arm's."""
        format = _ARM_FORMATS.get(delegate.backend)
        if delegate.backend == _OLD_ARM_BACKEND:
            format = delegate.compile_spec("output_format")
        if format == "tosa":
            return [self._tosa(delegate)]
        if format == "vela":
            from .vela import read_compiled

            return [read_compiled(delegate)]
        graphs = self._copies("vgf", delegate.data) if format == "vgf" else []
        for graph in graphs:
            graph.compiled_for = "vgf"
        return graphs

    def _copies(self, format: str, data: FileSpan) -> list[Graph]:
        if (format, data) not in self._graphs:
            self._bytes.spend(data.size)
            self._graphs[format, data] = named(format).read(data.content.window(data.start, data.size))
        graphs = list(map(copy.copy, self._graphs[format, data]))
        self._operators.spend(sum(len(block.operators) for graph in graphs for block in graph.blocks()))
        return graphs

    def _tosa(self, delegate: Delegate) -> Graph:
        if delegate.data.read(4, 8) != schema.IDENTIFIER:
            raise damaged("the partition lacks the identifier of a TOSA flatbuffer")
        (graph,) = self._copies("tosa", delegate.data)
        graph.default_profile = delegate.compile_spec("tosa_spec")
        # Any other text would be taken for the name or the path of a profile.
        if not re.fullmatch(r"TOSA-[0-9.]{1,9}(\+\w{1,30}){1,30}", graph.default_profile):
            raise damaged("the partition's tosa_spec is not a target such as TOSA-1.0+INT")
        return graph
