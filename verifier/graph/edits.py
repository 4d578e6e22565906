"""Changes to a graph, which are described first, and then previewed or made together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy as shallow_copy
from itertools import chain, filterfalse

from .copies import Copy
from .model import Block, Graph, Operator, ReaderFinding, Value
from .types import Quantization, Type
from .use_def import UseDef

Use = tuple[Operator | Block, int]
"""An operator's operand or a block's output, by its index."""


class Edit:
    """One change, which holds whichever other edits are made with it. Two edits may share a new operator."""

    def __init__(self) -> None:
        # Whether it may change the graph's results or its interface.
        self.is_unsafe = False
        # Each new operator, and the one that it goes before.
        self.inserted: dict[Operator, Operator] = {}
        # Each operator, and the one whose name, operands and attributes it takes.
        self.rewritten: dict[Operator, Operator] = {}
        self.retyped: dict[Value, Type] = {}
        self.redirected: dict[Use, Value] = {}
        # Each value, and the one that takes its place in every use.
        self.replaced: dict[Value, Value] = {}
        # Appended to a block's inputs or outputs, or to an operator's results.
        self.more_inputs: dict[Block, list[Value]] = {}
        self.more_outputs: dict[Block, list[Value]] = {}
        self.more_results: dict[Operator, list[Value]] = {}
        # These go whatever uses them, since new operators give their results.
        self.removed: list[Operator] = []
        # Each is a clone of one of the graph's functions.
        self.functions: list[Copy] = []
        # Each function's input that goes. Nothing may use it, or call the function.
        self.removed_inputs: dict[Value, Block] = {}
        # Each function whose callers must apply other scales, with those of all its inputs and of all its outputs.
        self.quantizations: dict[Block, tuple[list[Quantization | None], list[Quantization | None]]] = {}
        # The version that the graph is in from now on.
        self.version: str | None = None
        # The reader's findings that writing the file anew mends.
        self.left_to_writer: list[ReaderFinding] = []
        # These go if nothing uses them any more.
        self.retired: list[Operator] = []
        # Each new value, and the one that it stands in for. It takes that one's name if that one goes.
        self.stands_for: dict[Value, Value] = {}


class Change:
    """The joint effect of some edits on a graph. Working it out changes nothing.

    An operator that only retired ones used goes with them, where `is_disposable` allows.
    """

    def __init__(
        self, graph: Graph, use_def: UseDef, edits: Sequence[Edit], is_disposable: Callable[[Operator], bool]
    ) -> None:
        self._graph, self._use_def = graph, use_def
        self._edit = edit = _merged(edits)
        self._reads = self._new_reads()
        self.gone = set(edit.removed)
        self._sweep(is_disposable)
        self._before = defaultdict(list)
        for operator, anchor in edit.inserted.items():
            self._before[anchor].append(operator)

    def _operators_of(self, block: Block) -> list[Operator]:
        operators = []
        for operator in block.operators:
            if operator in self._before:
                operators += self._before[operator]
            operators.append(operator)
        return list(filterfalse(self.gone.__contains__, operators))

    def _new_reads(self) -> dict[Operator | Block, Sequence[Value]]:
        """Returns the operands of each operator, and the outputs of each block, that the edits change."""
        edit, replaced = self._edit, self._edit.replaced

        def final(value: Value) -> Value:
            passed: dict[Value, None] = {}
            while value in replaced and value not in passed:
                passed[value] = None
                value = replaced[value]
            replaced.update(dict.fromkeys(passed, value))
            return value

        reads: dict[Operator | Block, Sequence[Value]] = {old: new.operands for old, new in edit.rewritten.items()}
        reads.update({block: [*block.outputs, *more] for block, more in edit.more_outputs.items()})
        users = {*reads, *(user for user, _ in edit.redirected), *chain(*map(self._use_def.users, replaced))}
        users.update(operator for operator in edit.inserted if not replaced.keys().isdisjoint(operator.operands))
        for user in users:
            values = reads.get(user, _read_by(user))
            reads[user] = [final(edit.redirected.get((user, index), value)) for index, value in enumerate(values)]
        return reads

    def _sweep(self, is_disposable: Callable[[Operator], bool]) -> None:
        edit, reads, use_def = self._edit, self._reads, self._use_def
        uses = use_def.use_counts.copy()
        readers = {*edit.inserted, *reads} - self.gone
        uses.update([value for user in readers for value in (reads[user] if user in reads else _read_by(user))])
        uses.subtract([value for user in {*self.gone, *reads} - edit.inserted.keys() for value in _read_by(user)])
        made = {value: operator for operator in edit.inserted for value in operator.results}
        pending, retired = list(edit.retired), set(edit.retired)
        while pending:
            operator = pending.pop()
            if operator in self.gone or any(map(uses.get, operator.results)):
                continue
            self.gone.add(operator)
            for value in reads.get(operator, operator.operands):
                uses[value] -= 1
                producer = None if uses[value] else made.get(value) or use_def.producers.get(value)
                if producer and (producer in retired or is_disposable(producer)):
                    pending.append(producer)

    def make(self) -> None:
        """Edits the graph."""
        edit = self._edit
        for block in self._use_def.blocks:
            self._edit_block(block, block)
        for operator in {*edit.more_results, *(user for user in self._reads if isinstance(user, Operator))}:
            self._edit_operator(operator, operator)
        for value, type in edit.retyped.items():
            value.type = type
        self._edit_graph(self._graph)

    def preview(self) -> tuple[Graph, dict[Operator, Operator]]:
        """Returns the graph as it would be, and each operator that is new or would change, with what it would be.

        The preview shares every other operator and value with the graph, which stays as it is.
        """
        edit = self._edit
        retyped = {value: Value(value.name, type, value.position) for value, type in edit.retyped.items()}
        changed = {operator: operator for operator in edit.inserted if operator not in self.gone}
        touched = {*self._reads, *edit.more_results}
        if retyped:
            is_kept, operators = retyped.keys().isdisjoint, chain(self._use_def.operators, changed)
            touched.update(each for each in operators if not (is_kept(each.operands) and is_kept(each.results)))
        blocks = {block: block.empty_copy() for block in self._use_def.blocks}

        def in_new_types(values: Iterable[Value]) -> list[Value]:
            return [retyped.get(value, value) for value in values]

        def previewed(old: Operator) -> Operator:
            regions = [blocks.get(region, region) for region in old.regions]
            new = changed[old] = self._edit_operator(old, Operator(old.name, (), (), {}, old.position, regions))
            new.operands, new.results = in_new_types(new.operands), in_new_types(new.results)
            return new

        for old, block in blocks.items():
            self._edit_block(old, block)
            block.inputs, block.outputs = in_new_types(block.inputs), in_new_types(block.outputs)
            block.operators = [previewed(each) if each in touched or each.regions else each for each in block.operators]
        graph = shallow_copy(self._graph)
        graph.declarations, *graph.functions = (blocks[block] for block in (graph.declarations, *graph.functions))
        self._edit_graph(graph)
        return graph, changed

    def _edit_graph(self, graph: Graph) -> None:
        graph.functions = [*graph.functions, *(clone.roots[0] for clone in self._edit.functions)]
        graph.version = self._edit.version or graph.version
        mended = set(map(id, self._edit.left_to_writer))
        graph.reader_findings = [fault for fault in graph.reader_findings if id(fault) not in mended]

    def _edit_block(self, old: Block, block: Block) -> None:
        edit = self._edit
        block.inputs = [*old.inputs, *edit.more_inputs.get(old, ())]
        if old in edit.quantizations:
            block.input_quantizations, block.output_quantizations = edit.quantizations[old]
        if not edit.removed_inputs.keys().isdisjoint(old.inputs):
            block.remove_inputs(edit.removed_inputs)
        block.operators, block.outputs = self._operators_of(old), list(self._reads.get(old, old.outputs))

    def _edit_operator(self, old: Operator, operator: Operator) -> Operator:
        model = self._edit.rewritten.get(old, old)
        operator.name, operator.attributes = model.name, model.attributes
        operator.operands = self._reads.get(old, old.operands)
        operator.results = [*old.results, *self._edit.more_results.get(old, ())]
        return operator


def _read_by(user: Operator | Block) -> Sequence[Value]:
    return user.outputs if isinstance(user, Block) else user.operands


def _merged(edits: Iterable[Edit]) -> Edit:
    whole = Edit()
    for edit in edits:
        whole.version = edit.version or whole.version
        for field, parts in vars(whole).items():
            if isinstance(parts, dict | list) and (more := getattr(edit, field)):
                (parts.update if isinstance(parts, dict) else parts.extend)(more)
    return whole
