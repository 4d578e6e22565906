"""Infers the dynamic sizes of a graph in one forward pass, through calls, branches, loops and variables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from functools import reduce
from typing import Any

from ..graph.constants import Constant
from ..graph.copies import Copy
from ..graph.model import Block, Graph, Operator, Value
from ..graph.revision import Revision
from ..graph.types import Shape, shape_from_sizes, sizes_from_shape
from ..graph.use_def import UseDef
from ..rulebook.binding import Ask, BoundOperator
from ..rulebook.language.functions.basic import refine
from ..rulebook.signature import OperatorRule
from ..rulebook.target import Target
from .equations import output_shapes
from .facts import Facts
from .memo import OperatorMemo

Shapes = Sequence[Shape | None]
_Work = Generator[tuple[Block, Shapes], Shapes, Shapes]
"""A step of inference. It yields each block that it enters with its input shapes, and is sent the output shapes."""
# Nested loops are visited again and again. Past this many visits for each operator, sizes stay as they are.
_VISITS_PER_OPERATOR = 64


def infer_shapes(graph: Graph, target: Target, pinned: Mapping[Value, Shape] | None = None) -> Revision:
    """Returns a copy of a well-formed graph, with these shapes for its inputs and every size that follows.

    A size that the graph declares is never changed, so that a contradiction shows when the copy is checked. A
    function that is called with different shapes is cloned for each.
    """
    revision = Revision(graph)
    inference = _Inference(revision, target)
    for function in inference.entry_functions():
        inference.visit(function, [(pinned or {}).get(revision.stands_for[value]) for value in function.inputs])
    return revision


def _common(first: Shape | None, second: Shape | None) -> Shape | None:
    """Returns what two shapes agree on."""
    if first is None or second is None or len(first) != len(second):
        return None
    return tuple(ours if ours == theirs else None for ours, theirs in zip(first, second, strict=True))


def _all_common(first: Shapes, second: Shapes) -> Shapes:
    return list(map(_common, first, second))


def _shapes(values: Sequence[Value]) -> Shapes:
    return [value.type.shape if value.type else None for value in values]


class _Inference:
    def __init__(self, revision: Revision, target: Target) -> None:
        self._revision = revision
        self._graph = graph = revision.graph
        self._target = target
        self._use_def = UseDef(graph)
        self._facts = Facts(self._use_def, target)
        self._memo = OperatorMemo(self._output_shapes)
        operators = self._use_def.operators
        self._visits_left = _VISITS_PER_OPERATOR * len(operators)
        # Each visit starts again from the shapes that the file gives.
        self._declared: dict[Value, Shape | None] = {}
        # The values whose sizes a contradiction left open. A later operator must not settle them, since a fix will.
        self._doubtful: set[Value] = set()
        self._entered: dict[Block, Shapes] = {}
        self._clones: dict[tuple[Block, tuple[Shape | None, ...]], Block] = {}
        self._callees = {operator: callee for operator in operators if (callee := self._use_def.callee(operator))}
        self._variables = {op.attributes.get("name"): op for op in self._having("declares-variable")}
        self._write_counts = Counter(op.attributes.get("name") for op in self._having("writes-variable"))

    def _having(self, trait: str) -> list[Operator]:
        operators = self._use_def.operators
        return [op for op in operators if (rule := self._target.operator(op.name)) and trait in rule.traits]

    def entry_functions(self) -> list[Block]:
        called = set(self._callees.values())
        return [block for block in self._graph.functions if not block.is_private or block not in called]

    def visit(self, block: Block, given: Shapes) -> None:
        """Infers a block's shapes from those given to it, now and on any earlier visit.

        Calls may be linked more deeply than Python's stack goes, so the blocks that are under way are kept in a list.
        """
        stack = [self._visit(block, given)]
        answer: Any = None
        while stack:
            try:
                stack.append(self._visit(*stack[-1].send(answer)))
                answer = None
            except StopIteration as finished:
                stack.pop()
                answer = finished.value

    def _visit(self, block: Block, given: Shapes) -> _Work:
        if block in self._entered:
            given = _all_common(given, self._entered[block])
            # What was known of the block's values, such as a DIM's result, held for the earlier shapes alone.
            self._facts = Facts(self._use_def, self._target)
        self._entered[block] = given
        self._assign(block.inputs, given)
        for operator in block.operators:
            self._visits_left -= 1
            shapes = (yield from self._infer(operator)) if self._visits_left >= 0 else ()
            self._assign(operator.results, shapes)
        return _shapes(block.outputs)

    def _assign(self, values: Sequence[Value], shapes: Shapes) -> None:
        for value, shape in zip(values, shapes if len(shapes) == len(values) else [None] * len(values), strict=True):
            if value.type and (value.type.is_dynamic or value in self._declared):
                declared = self._declared.setdefault(value, value.type.shape)
                value.type = value.type._replace(shape=refine(declared, shape))

    def _infer(self, operator: Operator) -> _Work:
        if not self._doubtful.isdisjoint(operator.operands):
            self._doubtful.update(operator.results)
            return ()
        if operator in self._callees:
            return (yield from self._call(operator, self._callees[operator]))
        rule = self._target.description(operator.name)
        traits = rule.traits if rule else frozenset()
        if "branches" in traits and operator.regions:
            branches = []
            for block in operator.regions:
                branches.append((yield block, _shapes(operator.operands[1:])))
            return reduce(_all_common, branches)
        if "loops" in traits and len(operator.regions) == 2:
            return (yield from self._loop(operator, *operator.regions))
        if not traits.isdisjoint(("reads-variable", "writes-variable")):
            return self._access(operator)
        if rule and any(
            value.type and (value.type.is_dynamic or value in self._declared) for value in operator.results
        ):
            shapes = self._memo.result(operator, self._facts)
            if any(None in (shape or ()) for shape in shapes) and self._contradicts_itself(rule, operator):
                self._doubtful.update(operator.results)
            return shapes
        return ()

    def _contradicts_itself(self, rule: OperatorRule, operator: Operator) -> bool:
        is_static = not any(value.type and value.type.is_dynamic for value in operator.operands)
        mismatches = BoundOperator(rule, operator, self._target).mismatches if is_static else []
        return any(mismatch.rule == "operator/shape" for mismatch in mismatches)

    def _output_shapes(self, operator: Operator, ask: Ask) -> Shapes:
        rule, target = self._target.reading(operator).description(operator.name), self._target
        shapes: Shapes = [None] * len(operator.results)
        for each in filter(None, (rule, *target.signatures(operator.name, operator.attributes))):
            shapes = list(map(refine, shapes, output_shapes(each, operator, target, ask)))
        return shapes

    def _loop(self, operator: Operator, condition: Block, body: Block) -> _Work:
        """Infers the shapes that a loop carries. Each size that the body changes becomes dynamic."""
        carried = _shapes(operator.operands)
        while (after := _all_common(carried, (yield body, carried))) != carried:
            carried = after
        yield condition, carried
        return carried

    def _call(self, operator: Operator, callee: Block) -> _Work:
        declared = [
            self._declared.get(value, shape) for value, shape in zip(callee.inputs, _shapes(callee.inputs), strict=True)
        ]
        given = tuple(map(refine, declared, _shapes(operator.operands)))
        if (callee, given) not in self._clones:
            is_taken = callee in self._entered or not callee.is_private
            is_as_declared = not callee.is_private and list(given) == declared
            self._clones[callee, given] = self._clone(callee) if is_taken and not is_as_declared else callee
            yield self._clones[callee, given], given
        function = self._clones[callee, given]
        if function.name != operator.attributes["callee"]:
            operator.attributes = {**operator.attributes, "callee": function.name}
        return _shapes(function.outputs)

    def _clone(self, function: Block) -> Block:
        copy = Copy([function])
        (clone,) = copy.roots
        clone.is_private = True
        while clone.name in self._use_def.functions:
            clone.name = (
                f"{function.name}_{len(self._graph.functions)}" if clone.name == function.name else f"{clone.name}_"
            )
        self._declared.update({new: self._declared[v] for new, v in copy.stands_for.items() if v in self._declared})
        self._callees.update({new: self._callees[op] for new, op in copy.places.items() if op in self._callees})
        self._graph.functions.append(clone)
        self._use_def.add_function(clone, list(copy.blocks))
        copy.trace_through(self._revision)
        self._revision.clones.append(copy)
        return clone

    def _access(self, operator: Operator) -> Shapes:
        """Returns the shapes that a variable's operator gives.

        A variable has the shape that it is declared with, that it starts with, or that its only write gives it.
        """
        name = operator.attributes.get("name")
        declaration = self._variables.get(name)
        if declaration is None:
            return ()
        written, initial = (declaration.attributes.get(key) for key in ("var_shape", "initial_value"))
        declared = shape = shape_from_sizes(written) if type(written) is tuple else None
        if isinstance(initial, Constant):
            shape = refine(shape, initial.type.shape)
        elif operator.operands and self._write_counts[name] == 1:
            shape = refine(shape, _shapes(operator.operands)[0])
        if shape is not None and shape != declared:
            declaration.attributes = {**declaration.attributes, "var_shape": sizes_from_shape(shape)}
        return [shape] * len(operator.results)
