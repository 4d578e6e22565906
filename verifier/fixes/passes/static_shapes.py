"""Writes out the sizes that follow from a graph's inputs, as declared or as the user pins them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ...analysis.input_shapes import flag_for, member_prefix, open_inputs
from ...analysis.shapes import infer_shapes
from ...diagnostics.findings import Finding
from ...graph.model import CALL, Block, Operator, Value
from ...graph.revision import Revision
from ...graph.types import Shape
from ...rulebook.fix_rules import Safety
from ...words import listed, plural
from ..context import FixContext
from ..plans import Blocked, Pass, Plan, Proposal

_RULES = ("tensor/dynamic-size", "tensor/unranked")
# The sizes to try for an open dimension other than the batch. The first that fits the graph is suggested.
_LIKELY_SIZES = (224, 128, 64, 32, 16, 8, 1)


def pinning(pins: Mapping[Value, Shape]) -> Pass:
    """Returns the pass that gives some inputs these shapes, and the rest of the graph every size that follows."""
    return Pass(partial(_from_pinned_inputs, pins=pins), needs_finding=False)


def _from_pinned_inputs(context: FixContext, safety: Safety, pins: Mapping[Value, Shape]) -> Iterator[Proposal]:
    if plan := _plan(context, infer_shapes(context.checked.graph, context.target, pins)):
        plan.subject = next(iter(pins))
        yield plan


def _from_static_inputs(context: FixContext, safety: Safety) -> Iterator[Proposal]:
    graph = context.checked.graph
    findings = [finding for finding in context.wanted_findings if finding.violation.rule.id in _RULES]
    positions = {finding.position for finding in findings}
    function = graph.entry()
    if function and (inputs := open_inputs(function)):
        pins, errors = _suitable_pins(context, function)
        names = {value: member_prefix(graph) + flag_for(function, value) for value in inputs}
        reason, help, flags = _ask_for_sizes(names, pins)
        still_open = positions & {error.position for error in errors if error.violation.rule.id in _RULES}
        yield Blocked(inputs[0], reason, positions - still_open, _RULES, help=help, flags=flags)
        if subject := next((finding.subject for finding in findings if finding.position in still_open), None):
            help = "This size would not follow even from static inputs. Declare it where it starts."
            yield Blocked(subject, "the size would not follow even from static inputs", still_open, _RULES, help=help)
        return
    plan, repeated = _plan(context, infer_shapes(graph, context.target)), _repeated_by_opaque_operators(context)
    if plan and repeated.keys().isdisjoint(plan.retyped):
        yield plan
    elif reader := next((reader for value, reader in repeated.items() if value.type and value.type.is_dynamic), None):
        yield Blocked(reader, f"{reader.name} may need its result to have its operand's type", positions, _RULES)
    elif not any(map(open_inputs, graph.functions)):
        reason = "the size does not follow from the inputs, which are static"
        help = "This size does not follow from the inputs, which are static. Declare it where it starts."
        yield Blocked(findings[0].subject, reason, positions, _RULES, help=help)


def _repeated_by_opaque_operators(context: FixContext) -> dict[Value, Operator]:
    """Returns the values that must keep their types, each with a reader that has no rule and repeats the type."""
    return {
        value: reader
        for reader in context.operators()
        if reader.is_foreign and reader.name != CALL and not context.target.description(reader.name)
        for value in reader.operands
        if any(result.type == value.type for result in reader.results)
    }


def _is_shared(context: FixContext, value: Value) -> bool:
    """Says whether a signature, a call or control flow has to agree with a value's type."""
    ends = (context.use_def.producers.get(value), *context.use_def.users(value))
    return not all(isinstance(end, Operator) and not end.regions and end.name != CALL for end in ends)


def _plan(context: FixContext, inferred: Revision) -> Plan | None:
    """Returns the edit that gives a graph the types of its inferred copy."""
    held = {value for value in _repeated_by_opaque_operators(context) if not _is_shared(context, value)}
    pairs = inferred.stands_for.items()
    changed = {old: new.type for new, old in pairs if new.type and new.type != old.type and old not in held}
    if not changed:
        return None
    first = next(iter(changed))
    producers = (old for old in inferred.places.values() if first in old.results)
    what = plural(len(changed), "tensor")
    plan = Plan(
        next(producers, first), f"wrote out the sizes of {what}", "writes out the sizes, which follow from the inputs"
    )
    plan.retyped, plan.uncovers_errors = changed, True
    for new, old in inferred.places.items():
        if new.attributes is not old.attributes:
            plan.rewritten[old] = Operator(old.name, old.operands, (), new.attributes)
    plan.functions = inferred.clones
    return plan


def _ask_for_sizes(inputs: Mapping[Value, str], pins: Mapping[Value, Shape]) -> tuple[str, str, tuple[str, ...]]:
    """Names the open inputs, and gives flags with sizes that were tried on the graph."""
    names = listed([f"{name} ({value.type})" for value, name in inputs.items()])
    what = f"the input{'s' if len(inputs) > 1 else ''} {names} {'are' if len(inputs) > 1 else 'is'} open"
    sizes = {value: "x".join(map(str, pins[value])) if pins else "SIZES" for value in inputs}
    words = tuple(word for value in inputs for word in ("--input-shape", f"{inputs[value]}={sizes[value]}"))
    flags = " ".join(words)
    advice = f"Give the sizes to deploy at, as in {flags}; --fix-output then writes the static graph."
    help = f"{what[0].upper()}{what[1:]}. {advice}"
    return f"{what}; give the sizes, as in {flags}", help, words if pins else ()


def _likely_pins(function: Block, sample_shapes: Sequence[Shape]) -> Iterator[dict[Value, Shape]]:
    inputs = open_inputs(function)
    if len(sample_shapes) == len(function.inputs):
        # With `--inputs` still given, any other sizes would be refused.
        pins = {value: shape for value, shape in zip(function.inputs, sample_shapes, strict=True) if value in inputs}
        yield from [pins] if all(0 not in shape for shape in pins.values()) else []
        return
    shapes = {value: value.type.shape for value in inputs if value.type and value.type.shape is not None}
    has_open_size = any(None in shape[1:] for shape in shapes.values())
    # No option can give an input a size below 1.
    if len(shapes) == len(inputs) and all(size is None or size > 0 for shape in shapes.values() for size in shape):
        candidates = _LIKELY_SIZES if has_open_size else _LIKELY_SIZES[:1]
        for likely in candidates:
            yield {
                value: tuple(size or (likely if axis else 1) for axis, size in enumerate(shape))
                for value, shape in shapes.items()
            }


def _suitable_pins(context: FixContext, function: Block) -> tuple[dict[Value, Shape], list[Finding]]:
    """Returns the first likely sizes at which the graph has no new error, with the errors that it has there."""
    checked = context.checked
    known = {(error.violation.rule.id, error.position) for error in (*checked.errors, *context.beyond_limits)}
    for pins in _likely_pins(function, checked.graph.sample_shapes):
        inferred = infer_shapes(checked.graph, context.target, pins)
        pinned = checked.checker.check(inferred.graph)._replace(revision=inferred)
        errors = [*pinned.errors, *context.limits(pinned)]
        if known.issuperset((error.violation.rule.id, error.position) for error in errors):
            return pins, errors
    return {}, []


FROM_INPUTS = Pass(_from_static_inputs, _RULES)
