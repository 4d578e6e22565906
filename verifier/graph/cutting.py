"""Takes the part of a file that the user asks for: one member or function, ended at some tensors or layers."""

import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cache
from typing import NamedTuple

from ..errors import UnreadableError
from ..words import first_few, nearest
from .constants import Constant
from .model import CALL, Block, Graph, Operator, Subject, Value, values_read
from .use_def import UseDef

_MAX_LISTED = 20


class Cut(NamedTuple):
    """The values of `--entry` and `--outputs`."""

    entry: str | None = None
    outputs: Sequence[str] = ()


def cut(graphs: list[Graph], wanted: Cut) -> list[Graph]:
    """Returns the graph that is asked for, or all of them if none is. Raises UnreadableError."""
    if not any(wanted):
        return graphs
    graph, function = _named_entry(graphs, wanted.entry) if wanted.entry else _with_outputs(graphs, wanted.outputs)
    function = function or (graph.entry() if wanted.outputs else None)
    if wanted.outputs and not function:
        raise UnreadableError(f"{wanted.entry} has no tensor to end at")
    part = _reduced(graph, function, _outputs(graph, function, wanted.outputs)) if function else graph
    if part is graph and len(graphs) == 1:
        return graphs
    part = copy(part)
    part.uncut, part.is_ended_early = graph, bool(wanted.outputs)
    return [part]


def cut_alike(graphs: list[Graph], wanted: Cut) -> list[Graph]:
    """Cuts the file of `--compare` too. It may have been cut already, so any name that it lacks is passed over."""
    for attempt in (wanted, Cut(None, wanted.outputs) if wanted.outputs else wanted, Cut(wanted.entry)):
        with suppress(UnreadableError):
            return cut(graphs, attempt)
    return graphs


def entry_argument(graph: Graph) -> str:
    """Returns the value of `--entry` that chooses a graph's entry, quoted for a shell. It is empty if there is none."""
    return shlex.join(_entry_names(graph)[:1])


def _entry_names(graph: Graph) -> list[str]:
    """Returns what to give `--entry` for each public function of a graph."""
    functions = graph.public_functions()
    if graph.member and len(functions) < 2:
        return [graph.member]
    return [f"{graph.member}/{each.name}" if graph.member else each.name for each in functions]


def _named_entry(graphs: Sequence[Graph], name: str) -> tuple[Graph, Block | None]:
    """Finds a member or a function by its whole name, or else by the start or the end of that."""
    entries: list[tuple[str, Graph, Block | None]] = [(graph.member, graph, None) for graph in graphs if graph.member]
    for graph in graphs:
        entries += [("/".join(filter(None, (graph.member, each.name))), graph, each) for each in graph.functions]
    name = name.removeprefix("@")
    found = (
        [entry for entry in entries if entry[0] == name]
        or [entry for entry in entries if entry[0].endswith(f"/{name}")]
        or [entry for entry in entries if entry[0].startswith(f"{name}/") and not entry[2]]
    )
    if len(found) == 1:
        return found[0][1:]
    names = [entry[0] for entry in found] or [each for graph in graphs for each in _entry_names(graph)]
    problem = f"the entry `{name}` may be" if found else f"there is no entry `{name}`; the file has"
    raise UnreadableError(f"{problem} {first_few(names, len(names), _MAX_LISTED) or 'none'}")


def _with_outputs(graphs: Sequence[Graph], names: Sequence[str]) -> tuple[Graph, Block | None]:
    """Finds the function that has these tensors or layers. Within a graph, its entry comes first."""
    held, found = [graph for graph in graphs if graph.functions], []
    for graph in held:
        own = [each for each in graph.public_functions() if all(named_values(graph, each, name) for name in names)]
        found += [(graph, function) for function in (own[:1] if graph.entry() in own else own)]
    if len(found) == 1:
        return found[0]
    if len(held) == 1 and not found:
        return held[0], None
    entries = [name for graph in held for name in _entry_names(graph)]
    choice = f"; choose with --entry among {first_few(entries, len(entries), _MAX_LISTED)}" if entries else ""
    raise UnreadableError(f"{'several functions have' if found else 'no function has'} the outputs asked for{choice}")


def named_values(graph: Graph, function: Block, name: str) -> list[Value]:
    """Returns the output or the tensor of this name, or else the tensors that the layer of this name hands on."""
    if name in function.output_names:
        return [function.outputs[function.output_names.index(name)]]
    values = [*function.inputs, *(value for operator in function.operators for value in operator.results)]
    if tensor := next((value for value in values if value.name in (name, f"%{name}")), None):
        return [tensor]
    origins = {operator: graph.source.origin(operator) for operator in function.operators}
    layer = [op for op, origin in origins.items() if name in (origin.layer, *(origin.node or "").split(";"))]
    layer += [op for op, origin in origins.items() if (origin.layer or "").startswith((f"{name}.", f"{name}/"))]
    inside = set(layer)
    read = {value for operator in function.operators if operator not in inside for value in values_read(operator)}
    handed_on = read.union(function.outputs).intersection(varying_values(function)) if layer else ()
    return [value for op in function.operators if op in inside for value in op.results if value in handed_on]


def varying_values(function: Block) -> set[Value]:
    """Returns the values of a function that constants alone do not decide."""
    constants = set[Value]()
    for operator in function.operators:
        holds_numbers = any(isinstance(value, Constant) for value in operator.attributes.values())
        if (operator.operands or holds_numbers) and constants.issuperset(values_read(operator)):
            constants.update(operator.results)
    return {*function.inputs, *(value for operator in function.operators for value in operator.results)} - constants


def _outputs(graph: Graph, function: Block, names: Sequence[str]) -> list[tuple[str, Value]]:
    """Returns each new output, with the name that callers will know it by."""
    outputs = []
    for name in dict.fromkeys(names):
        if not (values := named_values(graph, function, name)):
            layers = filter(None, (graph.source.origin(operator).layer for operator in function.operators))
            tensors = (value.name for operator in function.operators for value in operator.results)
            hint = nearest(name, {*function.output_names, *layers, *tensors})
            raise UnreadableError(
                f"{function.name} has no tensor `{name}`, nor a layer of that name with a result{hint}"
            )
        is_ssa_name = values[0].name.startswith("%") and values[0].name in (name, f"%{name}")
        if is_ssa_name and name not in function.output_names:
            outputs.append(
                (dict(zip(function.outputs, function.output_names, strict=False)).get(values[0], ""), values[0])
            )
        else:
            outputs += [(f"{name}:{index}" if len(values) > 1 else name, value) for index, value in enumerate(values)]
    return outputs


class _Needs:
    """What a function's outputs need: its operators, the functions that those call, and the variables of both."""

    def __init__(self, graph: Graph, function: Block) -> None:
        self._use_def = UseDef(graph)
        self._declared = {operator.attributes.get("name") for operator in graph.declarations.operators} - {None}
        self._of_blocks = cache(self._walk)
        self.operators = set[Operator]()
        self.things = set[object]()
        """The values, the functions and the names of the variables."""
        # The operators that must stay once each thing is needed.
        self._givers: dict[object, list[Operator]] = {}
        for operator in function.operators:
            for thing in (*operator.results, *self._affected(operator)):
                self._givers.setdefault(thing, []).append(operator)

    def add(self, things: Iterable[object], operators: Iterable[Operator] = ()) -> None:
        pending = [*things, *(thing for operator in operators for thing in self._used(operator))]
        self.operators.update(operators)
        while pending:
            if (thing := pending.pop()) not in self.things:
                self.things.add(thing)
                givers = [operator for operator in self._givers.get(thing, ()) if operator not in self.operators]
                self.operators.update(givers)
                pending += (used for operator in givers for used in self._used(operator))

    def keeps(self, declaration: Operator, functions: Collection[Block]) -> bool:
        """Says whether an operator outside every function declares a variable that is needed, or names nothing gone."""
        named = self._use_def.named_by(declaration)
        return self.things.issuperset(self._variable(declaration)) and all(each in functions for each in named)

    def _used(self, operator: Operator) -> Iterator[object]:
        yield from (*values_read(operator), *self._variable(operator), *self._of_blocks(self._entered(operator))[0])

    def _affected(self, operator: Operator) -> Iterable[object]:
        """Returns what an operator may act on besides its results: a variable, or an operand such as a handle."""
        own = () if operator.results else self._variable(operator) or operator.operands
        return *own, *self._of_blocks(self._entered(operator))[1]

    def _entered(self, operator: Operator) -> tuple[Block, ...]:
        return *operator.regions, *self._use_def.named_by(operator)

    def _walk(self, roots: tuple[Block, ...]) -> tuple[set[object], set[object]]:
        """Returns the blocks and variables that some blocks use, through calls too, and the variables written."""
        used, written, pending = set[object](roots), set[object](), list(roots)
        for operator in (operator for block in pending for operator in block.operators):
            pending += (block for block in self._entered(operator) if block not in used)
            used.update(self._entered(operator), self._variable(operator))
            written.update(() if operator.results else self._variable(operator))
        return used, written

    def _variable(self, operator: Operator) -> list[object]:
        return [name] if (name := operator.attributes.get("name")) in self._declared else []


def _reduced(graph: Graph, function: Block, outputs: Sequence[tuple[str, Value]]) -> Graph:
    """Returns a graph whose only public function is this one, and ends at `outputs` if there are any."""
    entry, needs = function.empty_copy(), _Needs(graph, function)
    entry.is_private, entry.outputs = False, [value for _, value in outputs] or function.outputs
    ends_early = entry.outputs != function.outputs
    needs.add(entry.outputs, () if ends_early else function.operators)
    if ends_early and function in needs.things:
        raise UnreadableError(f"{function.name} is called, so it cannot end at other outputs")
    functions = [each for each in graph.functions if each is function or each in needs.things]
    if not ends_early and functions == graph.functions and graph.public_functions() == [function]:
        return graph
    entry.operators = [operator for operator in function.operators if operator in needs.operators]
    was_read = {*function.outputs, *(value for operator in function.operators for value in values_read(operator))}
    entry.inputs = function.inputs
    entry.remove_inputs(was_read - needs.things)
    if ends_early:
        known = dict(zip(function.outputs, function.output_quantizations, strict=False))
        entry.output_names = [name for name, _ in outputs] if any(name for name, _ in outputs) else ()
        entry.output_quantizations = [known.get(v) or (v.type and v.type.quantization) for v in entry.outputs]
    copies = {each: entry if each is function else copy(each) for each in (graph.declarations, *functions)}
    part = copy(graph)
    part.edges = None if ends_early else graph.edges
    part.declarations, *part.functions = copies.values()
    part.declarations.operators = [each for each in graph.declarations.operators if needs.keeps(each, functions)]
    for each in part.functions:
        each.is_private = each is not entry
    _forget_dropped(graph, part, dict(copies.items()))
    return part


def _forget_dropped(graph: Graph, part: Graph, copies: Mapping[Subject, Subject]) -> None:
    """Drops the reader's findings on whatever the cut has removed, and `unread` if no other dialect is left."""
    before, after = UseDef(graph), UseDef(part)
    kept = {*copies, *after.blocks, *after.operators, *after.values}
    dropped = {*before.blocks, *before.operators, *before.values} - kept
    faults = (fault for fault in graph.reader_findings if fault.subject not in dropped)
    part.reader_findings = [fault._replace(subject=copies.get(fault.subject, fault.subject)) for fault in faults]
    if _has_other_dialect(before) and not _has_other_dialect(after):
        part.unread = None


def _has_other_dialect(use_def: UseDef) -> bool:
    has_operator = any(operator.is_foreign and operator.name != CALL for operator in use_def.operators)
    return has_operator or any(type.kind == "other" for type in use_def.types_made)
