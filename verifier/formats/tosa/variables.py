"""Variables, put into the specification's form.

A file flags a tensor as a variable, again in each block that may use it. An operator reads the variable by taking that
tensor as an input, and writes it by giving it as an output. That operator is usually IDENTITY, but may be any.
"""

from collections.abc import Iterator, Sequence

from ...graph.constants import Constant
from ...graph.model import Attributes, Block, Operator, Value
from ...graph.types import Type, sizes_from_shape

ACCESSES = frozenset({"VARIABLE_READ", "VARIABLE_WRITE"})


class Variables:
    def __init__(self) -> None:
        self.declarations: list[Operator] = []
        # Each tensor that stands for a variable, with its block and the variable's name.
        self.tensors: dict[Value, tuple[Block, str]] = {}
        # The reads and writes that the file implies, and has no operator for.
        self.implied: set[Operator] = set()
        self._declared: dict[tuple[str, Type], tuple[dict[str, object], set[Block]]] = {}

    def declare(self, block: Block, tensor: Value, name: str, initial_value: Constant | None) -> None:
        """Declares a variable's tensor. Tensors of one name and type in different blocks are one variable."""
        type = tensor.type
        if type is None or tensor in self.tensors:
            return
        known = self._declared.get((name, type))
        if known is None or block in known[1]:
            declaration: dict[str, object] = {"name": name, "type": type.element}
            if type.shape is not None:
                declaration["var_shape"] = sizes_from_shape(type.shape)
            self.declarations.append(Operator("VARIABLE", (), (), declaration, tensor.position))
            known = self._declared[name, type] = declaration, set()
        declaration, blocks = known
        blocks.add(block)
        self.tensors[tensor] = block, name
        if initial_value is not None:
            declaration.setdefault("initial_value", initial_value)

    def normalize(self, block: Block) -> None:
        if not self.tensors and ACCESSES.isdisjoint([operator.name for operator in block.operators]):
            return
        operators: list[Operator] = []
        block.inputs = self._accessed("VARIABLE_WRITE", block.inputs, block.position, operators)
        for operator in block.operators:
            operators += self._normalized(operator)
        block.outputs = self._accessed("VARIABLE_READ", block.outputs, block.exit_position, operators)
        block.operators = operators

    def _normalized(self, operator: Operator) -> Iterator[Operator]:
        name, operands, results, position = operator.name, operator.operands, operator.results, operator.position
        if name == "VARIABLE" and not operands and results and all(result in self.tensors for result in results):
            return
        if len(operands) == len(results) == 1:
            (operand,), (result,) = operands, results
            copies = name == "IDENTITY" and (operand in self.tensors) != (result in self.tensors)
            if name == "VARIABLE_READ" or (copies and operand in self.tensors):
                operator = Operator("VARIABLE_READ", (), results, self._naming(operand), position)
            elif name == "VARIABLE_WRITE" or copies:
                operator = Operator("VARIABLE_WRITE", operands, (), self._naming(result), position)
        reads: list[Operator] = []
        writes: list[Operator] = []
        operator.operands = self._accessed("VARIABLE_READ", operator.operands, position, reads)
        operator.results = self._accessed("VARIABLE_WRITE", operator.results, position, writes)
        yield from (*reads, operator, *writes)

    def _naming(self, tensor: Value) -> Attributes:
        return {"name": self.tensors[tensor][1] if tensor in self.tensors else tensor.name}

    def _accessed(self, access: str, tensors: Sequence[Value], position: int, accesses: list[Operator]) -> list[Value]:
        """Returns `tensors`, with a stand-in for each variable. The read or write of each is added to `accesses`."""
        values = [Value(t.name, t.type, t.position) if t in self.tensors else t for t in tensors]
        for tensor, value in zip(tensors, values, strict=True):
            if value is not tensor:
                operands, results = ([], [value]) if access == "VARIABLE_READ" else ([value], [])
                accesses.append(Operator(access, operands, results, self._naming(tensor), position))
                self.implied.add(accesses[-1])
        return values
