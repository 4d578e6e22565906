"""Builds valid operators for a version, from their arguments' names and plain values.

A caller need not know how the version takes an argument. A list of sizes becomes a CONST_SHAPE, a CONST or an
attribute, a number becomes a constant of the right type and rank or an attribute, and the results' types are inferred.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..analysis.equations import output_shapes
from ..analysis.facts import Facts
from ..analysis.memo import OperatorMemo
from ..graph import dtypes, elements
from ..graph.constants import Constant, Listed, Packed, Splat
from ..graph.model import CALL, Attributes, Block, Operator, Scalar, Value
from ..graph.types import Shape, Type, shape_type
from ..graph.use_def import UseDef
from ..rulebook.binding import Ask, BoundOperator
from ..rulebook.language.expressions import show
from ..rulebook.language.operands import Operand
from ..rulebook.signature import INTEGERS, SHAPE, Argument, Attribute, OperatorRule, is_variable
from ..rulebook.target import Target

Arguments = Mapping[str, Any]
"""An operator's arguments by their names in its rule: values, constants, numbers, words, or tuples of these."""
# The operators that a fix may need without a rule naming them: to hold a constant, change a type or move data.
CONST, CONST_SHAPE, CAST, IDENTITY = "CONST", "CONST_SHAPE", "CAST", "IDENTITY"
RESHAPE, TRANSPOSE = "RESHAPE", "TRANSPOSE"
_CONSTANT_OPERATORS = {"tensor": CONST, "shape": CONST_SHAPE}


class BuildError(Exception):
    """An operator cannot be built. The message says why, as the end of "There is no fix: ..."."""


class Builder:
    """Builds operators that are in no block yet, and registers each with `use_def` so that it can be checked."""

    def __init__(self, target: Target, use_def: UseDef, facts: Facts) -> None:
        self._target = target
        self._use_def = use_def
        self._facts = facts
        self._shapes = OperatorMemo(self._output_shapes)
        # The graph's values whose numbers it has copied, for the caller to put to the guards on folding.
        self.folded: list[Value] = []

    def operator(
        self,
        name: str,
        arguments: Arguments,
        position: int,
        *,
        like: BoundOperator | None = None,
        element: str | None = None,
        shape: Shape | None = None,
    ) -> list[Value]:
        """Builds an operator and the constants that it needs, and returns its results.

        Arguments that the version lacks are left out. Those that are not given come from `like`, which may be of
        another version. `element` and `shape` are the results', where the arguments do not decide them.
        """
        rule = self._target.operator(name)
        if rule is None:
            raise BuildError(f"TOSA {self._target.spec.version} has no operator {name}")
        given = {key: _plain(value) for key, value in arguments.items()}
        if rule.traits & {"constant"}:
            (values,) = given.values()
            kind = rule.outputs[0].element
            return [self.constant(values, SHAPE if kind == SHAPE else element, shape, position)]
        inherited = {key: _plain(value) for key, value in {**like.attributes, **like.inputs}.items()} if like else {}
        if like and len(like.operator.results) == 1 and (type := like.operator.results[0].type):
            is_retyped = _first_element(rule, given) not in (None, _first_element(rule, inherited))
            element = element or (None if is_retyped else type.element)
        every = {**inherited, **given}
        types = _type_variables(rule, every, element)
        operands = [value for input in rule.inputs for value in self._operands(rule, input, every, types, position)]
        operator = Operator(rule.name, operands, (), self._attributes(rule, every, types, given, like), position)
        if like and (like.operator.regions or any(output.is_list or output.element is None for output in rule.outputs)):
            operator.regions = like.operator.regions
            operator.results = [Value("", value.type) for value in like.operator.results]
        else:
            self._infer_results(rule, operator, types, element, shape, like)
        if rule.graphs and given.keys() >= set(rule.graphs):
            operator.regions = [self._calling(str(given[graph]), position) for graph in rule.graphs]
        self._use_def.adopt(operator)
        return list(operator.results)

    def _calling(self, name: str, position: int) -> Block:
        """Builds a region for a control-flow operator. The region calls a function and yields its results."""
        function = self._use_def.functions.get(name)
        if function is None:
            raise BuildError(f"the file has no body for the function {name}")
        block = Block("", position)
        block.inputs = [Value("", value.type, position) for value in function.inputs]
        block.outputs = [Value("", value.type) for value in function.outputs]
        block.operators = [Operator(CALL, list(block.inputs), list(block.outputs), {"callee": name}, position)]
        return block

    def constant(self, values: Any, element: str | None, shape: Shape | None, position: int) -> Value:
        """Builds a constant from a number, a list that may be nested, or another constant. `element` may be SHAPE."""
        constant = self._constant(values, "index" if element == SHAPE else element, shape)
        type = shape_type(constant.type.size or 0) if element == SHAPE else constant.type
        operator = self.constant_operator(constant, Value("", type), position)
        self._use_def.adopt(operator)
        return operator.results[0]

    def constant_operator(self, constant: Constant, result: Value, position: int) -> Operator:
        """Returns the operator that gives a constant as `result`."""
        name = _CONSTANT_OPERATORS.get(result.type.kind if result.type else "tensor")
        if name is None:
            raise BuildError(f"no constant has the type {result.type}")
        rule = self._target.operator(name)
        if rule is None:
            raise BuildError(f"TOSA {self._target.spec.version} has no operator {name}")
        return Operator(name, [], [result], {rule.attributes[0].spellings[0]: constant}, position)

    def as_constant(self, value: Value) -> Constant:
        """Returns the numbers of a value that constants alone decide, in the value's own shape."""
        constant = self._facts.of(value, "constant")
        if constant is None or value.type is None:
            raise BuildError(f"{value.name or 'an input'} is not a constant")
        if value.type.kind == "tensor" and value.type.is_dynamic and not self._facts.of(value, "is_literal"):
            raise BuildError(f"the shape of {value.name or 'an input'} is not known")
        self.folded.append(value)
        return reshaped(constant, value.type.shape) if value.type.size == constant.type.size else constant

    def _constant(self, values: Any, element: str | None, shape: Shape | None) -> Constant:
        values = self.as_constant(values) if isinstance(values, Value) else values
        if isinstance(values, Constant):
            if element in (None, values.type.element) and (shape is None or Type("", shape).size == values.type.size):
                return values if shape is None else reshaped(values, shape)
            element, shape = element or values.type.element, values.type.shape if shape is None else shape
            values = elements.expand(values)
        if element is None:
            raise BuildError("a constant has no element type")
        numbers, written_shape = _flattened(values)
        numbers = [_as_element(number, element) for number in numbers]
        type = Type(element, written_shape if shape is None else shape)
        if not written_shape or (len(numbers) == 1 and element != "index"):
            return Splat(type, numbers[0])
        if type.size != len(numbers):
            raise BuildError(f"{len(numbers)} numbers do not fill {type}")
        return Listed(type, type.static_shape, lambda: (numbers,))

    def _operands(
        self, rule: OperatorRule, input: Argument, arguments: Arguments, types: Mapping[str, str], position: int
    ) -> list[Value]:
        if input.name not in arguments:
            if input.is_optional:
                return []
            raise BuildError(f"{rule.name} needs its input {input.name}")
        element = "i32" if input.element == INTEGERS else types.get(input.element or "", input.element)
        # A zero point that has no type of its own in the rule takes its tensor's.
        element = element or _element_of(arguments.get(input.name.removesuffix("_zp")))
        items = arguments[input.name] if input.is_list else [arguments[input.name]]
        operands = []
        for given in items:
            kind = given.type.kind if isinstance(given, Value) and given.type else None
            if kind and (input.element == INTEGERS or (kind == "shape") == (element == SHAPE)):
                operands.append(given)
            elif element == SHAPE:
                operands.append(self.constant(_flattened(self._numbers(given))[0], SHAPE, None, position))
            else:
                shape = _constant_shape(input, arguments) if isinstance(given, int | float) else None
                operands.append(self.constant(given, element, shape, position))
        return operands

    def _numbers(self, given: Any) -> Any:
        """Returns the elements of a constant value of the graph, and any other argument unchanged."""
        if isinstance(given, Value):
            constant = self._facts.of(given, "constant")
            numbers = elements.expand(constant) if constant else None
            if numbers is None:
                raise BuildError(f"the numbers of {given.name or 'an input'} are not known")
            self.folded.append(given)
            return numbers
        return given

    def _attributes(
        self,
        rule: OperatorRule,
        arguments: Arguments,
        types: Mapping[str, str],
        changed: Arguments,
        like: BoundOperator | None,
    ) -> Attributes:
        """Returns a new operator's attributes.

        Within one version, an attribute of `like` that is not changed stays as its file wrote it.
        """
        is_kept = like is not None and like.rule is rule
        attributes = dict(like.operator.attributes) if like and is_kept else {}
        # A number is written with the sign of the quantised type that it goes with.
        for input in rule.inputs:
            value = arguments.get(input.name)
            if isinstance(value, Value) and value.type and value.type.quantization and input.element in types:
                types = {**types, str(input.element): value.type.quantization.storage}
        for attribute in rule.attributes:
            if is_kept and attribute.name not in changed and attribute.kind != "type":
                continue
            # A flatbuffer has no default for an enumerator.
            value = arguments.get(attribute.name, attribute.default if attribute.enumerators else None)
            value = types.get(attribute.element or "", value) if attribute.kind == "type" else value
            is_stated = attribute.enumerators or (attribute.name in changed and "." not in attribute.spellings[0])
            if value is not None and (is_stated or value != attribute.default):
                spelling = next((name for name in attribute.spellings if name in attributes), attribute.spellings[0])
                attributes[spelling] = self._attribute(attribute, value, types)
        return like.operator.attributes if like and attributes == like.operator.attributes else attributes

    def _attribute(self, attribute: Attribute, given: Any, types: Mapping[str, str]) -> object:
        if attribute.kind == "constant":
            return self._constant(given, types.get(attribute.element or "", attribute.element), None)
        value = self._numbers(given)
        if attribute.kind in ("ints", "sizes"):
            return tuple(_flattened(value)[0])
        if attribute.kind in ("int", "number"):
            (value, *_), _ = _flattened(value)
        if attribute.kind == "number":
            element = types.get(attribute.element or "") or ("f32" if isinstance(value, float) else "i64")
            return Scalar(_as_element(value, element), element)
        return bool(value) if attribute.kind == "bool" else value

    def _infer_results(
        self,
        rule: OperatorRule,
        operator: Operator,
        types: Mapping[str, str],
        stated_element: str | None,
        shape: Shape | None,
        like: BoundOperator | None,
    ) -> None:
        results = []
        for output in rule.outputs:
            element = types.get(output.element, output.element) if output.element else stated_element
            if element is None or (output.element and is_variable(element)):
                raise BuildError(f"the element type of {rule.name}'s {output.name} does not follow from its inputs")
            # A result takes the quantisation of the input whose type it shares, or else of the result that it replaces.
            is_as_input = operator.operands and rule.inputs[0].element == output.element
            models = operator.operands[:1] if is_as_input else like.operator.results[:1] if like else ()
            model = next((value.type for value in models if value.type and value.type.element == element), None)
            type = Type("index", None, "shape") if element == SHAPE else Type(element, None)
            results.append(Value("", type._replace(quantization=model and model.quantization)))
        operator.results = results
        shapes = self._shapes.result(operator, self._facts)
        for value, inferred in zip(results, shapes, strict=True):
            value.type = value.type and value.type._replace(shape=inferred if shape is None else shape)

    def _output_shapes(self, operator: Operator, ask: Ask) -> tuple[Shape | None, ...]:
        rule = self._target.operator(operator.name)
        assert rule
        return output_shapes(rule, operator, self._target, ask)


def reshaped(constant: Constant, shape: Shape | None) -> Constant:
    """Returns a constant with the same numbers in another shape of the same size."""
    if shape == constant.type.shape:
        return constant
    type = constant.type._replace(shape=shape)
    if isinstance(constant, Splat):
        return Splat(type, constant.value)
    if isinstance(constant, Packed):
        return Packed(type, constant.blob, constant.stride, constant.alignment, constant.scales)
    if not constant.is_readable:
        raise BuildError("the numbers of a constant are not in the file")
    chunks = constant.chunks if isinstance(constant, Listed) else lambda: [list(elements.in_order(constant))]
    return Listed(type, type.static_shape, chunks)


def _plain(given: Any) -> Any:
    """Replaces each Operand in an expression's result with the graph's value or constant behind it."""
    if isinstance(given, Operand):
        return given.ask("value") or given.ask("constant")
    return tuple(map(_plain, given)) if isinstance(given, tuple) else given


def _element_of(given: Any) -> str | None:
    values = given if isinstance(given, tuple) else (given,)
    return next((value.type.element for value in values if isinstance(value, Value) and value.type), None)


def _first_element(rule: OperatorRule, arguments: Arguments) -> str | None:
    return _element_of(arguments.get(rule.inputs[0].name)) if rule.inputs else None


def _type_variables(rule: OperatorRule, arguments: Arguments, result: str | None) -> dict[str, str]:
    """Gives each type variable the element type that an argument has, or else the first that the rows allow."""
    types: dict[str, str] = {}
    for input in rule.inputs:
        if input.element and is_variable(input.element) and (element := _element_of(arguments.get(input.name))):
            types.setdefault(input.element, element)
    for attribute in rule.attributes:
        if attribute.kind == "type" and attribute.element and attribute.name in arguments:
            types.setdefault(attribute.element, arguments[attribute.name])
    if result and rule.outputs and rule.outputs[0].element in rule.variables:
        types.setdefault(str(rule.outputs[0].element), result)
    # No row fits f64 that has yet to be narrowed. The first row still says which type variables are equal.
    row = next((row for row in rule.rows if row.admits(types)), rule.rows[0] if rule.rows else None)
    for variable in rule.variables:
        if variable not in types and row and variable in row.choices:
            choice = row.choices[variable][0]
            types[variable] = types.get(choice, choice)
    return types


def _constant_shape(input: Argument, arguments: Arguments) -> Shape:
    """Returns the shape of the constant that a number becomes.

    A number fills the shape that the argument must have, or else is broadcast against the other inputs.
    """
    if isinstance(input.shape, tuple):
        return tuple(size if isinstance(size, int) else 1 for size in input.shape)
    types = (value.type for value in arguments.values() if isinstance(value, Value))
    shapes = [type.shape for type in types if type and type.kind == "tensor"]
    if shapes and all(shape is None for shape in shapes):
        raise BuildError("a rank that it needs is not known")
    return (1,) * max((len(shape or ()) for shape in shapes), default=0)


def _flattened(values: Any) -> tuple[Sequence[Any], tuple[int, ...]]:
    """Returns the numbers of a nested list, and its shape."""
    if isinstance(values, int | float):
        return [values], ()
    if not isinstance(values, tuple | list):
        raise BuildError("a number that it needs is not known" if values is None else f"{show(values)} is no number")
    if all(isinstance(item, int | float) for item in values):
        return values, (len(values),)
    parts = [_flattened(item) for item in values]
    if len({shape for _, shape in parts}) > 1:
        raise BuildError("the rows of a constant differ in length")
    return [number for numbers, _ in parts for number in numbers], (len(parts), *parts[0][1])


def _as_element(number: dtypes.Number, element: str) -> dtypes.Number:
    """Returns a number as an element of a type. An integer may be given by its unsigned value."""
    if dtypes.is_float(element):
        is_too_large = dtypes.overflows(element, number)
        return math.copysign(math.inf, number) if is_too_large else dtypes.rounded(element, float(number))
    least, greatest = dtypes.integer_range(element) or (0, 1)
    if not least <= number <= greatest - least or number % 1:
        raise BuildError(f"{element} does not hold {show(number)}")
    return dtypes.from_bits(element, int(number))
