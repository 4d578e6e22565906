"""Makes the fixes that rules declare in YAML. A failed check is the match, and its `build` is the replacement.

Each replacement is checked as it is built. A new operator that breaks a rule is itself replaced by one of its own
fixes, and where none works, the next alternative is tried.
"""

from __future__ import annotations

from collections import ChainMap, Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

from ..diagnostics.findings import Finding, Violation
from ..graph import elements
from ..graph.constants import Constant
from ..graph.model import Block, Operator, Subject, Value
from ..rulebook.binding import BoundOperator
from ..rulebook.fix_rules import ALL_OUTPUTS, PREVIOUS, RESULT_KEYS, BuildStep, FixRule, Safety, step_key
from ..rulebook.language.expressions import OperandError, Scope, SilencedError
from ..rulebook.language.names import local_key
from ..rulebook.language.operands import NeighbourOperator, Operand
from ..rulebook.opacity import later_rule
from ..words import listed
from .builder import IDENTITY, BuildError
from .context import FixContext
from .fold_guards import FoldGuards
from .plans import Blocked, Plan, Proposal

ROUNDS = ", which a device may round otherwise"
_MAX_DEPTH = 12
# How far back from an operator the guards look for the operators that its fix goes round.
_MAX_BYPASSED = 4
_MAX_OPERATORS = 20_000
_MAX_SHARED_ELEMENTS = 16


class DoesNotApplyError(BuildError):
    """A fix's condition does not hold. The message is its `otherwise`, if it has one."""


class Rewriter:
    """Plans the YAML fixes of one pass. Equal small constants that they need in one block are built once."""

    def __init__(self, context: FixContext, safety: Safety) -> None:
        self._context = context
        self._safety = safety
        self._shared: dict[Hashable, tuple[Operator, Operator]] = {}
        self._operators_left = 0
        # The operators that the plans so far replace. A fix that would replace one again waits for the next round.
        self._taken: set[Operator] = set()
        self.guards = FoldGuards(context)

    def propose_for(self, findings: Iterable[Finding]) -> Iterator[Proposal]:
        """Proposes a fix for each operator that has one for these findings."""
        broken: dict[Subject, set[str]] = {}
        for finding in findings:
            broken.setdefault(finding.subject, set()).add(finding.violation.rule.id)
        for operator in filter(broken.__contains__, self._context.operators()):
            if proposal := self.propose(operator, self._context.fixes(operator, broken[operator])):
                yield proposal

    def propose(self, operator: Operator, fixes: Sequence[FixRule]) -> Proposal | None:
        """Plans the first fix that works, trying the safe ones first. If none works, returns the first reason given."""
        context, reasons = self._context, []
        if fixes and (reason := context.why_opaque(operator)):
            rules = tuple(rule for fix in fixes for rule in fix.rules)
            # Only a fix for a later version's attribute knows what that attribute does.
            fixes = [fix for fix in fixes if "attribute/needs-version" in fix.rules]
            if not fixes or not later_rule(operator, context.bind(operator).rule):
                return Blocked(operator, reason, [operator.position], rules)
        for fix in sorted(filter(self._is_allowed, fixes), key=lambda fix: fix.safety != "safe"):
            self._operators_left, used, context.builder.folded = _MAX_OPERATORS, [fix], []
            tolerated = context.broken_rules(operator).difference(() if fix.definition.get("prepares") else fix.rules)
            try:
                bound, replaced = context.bind(operator), replaced_by(context, operator, fix)
                if not self._taken.isdisjoint((operator, replaced)):
                    return None
                built = self._replace(bound, fix, tolerated, [], used)
                self._require_all_mended(operator, used)
                self._require_earlier_inputs(operator, replaced, built)
                rounds = "unsafe" in self._bypassed(replaced, built)
                if not self._mixes_quantization(operator) and any(map(self._mixes_quantization, built)):
                    raise BuildError("an operator would get both quantised and plain tensors, which MLIR refuses")
            except BuildError as error:
                if str(error) and fix.rules:
                    reasons.append(Blocked(operator, str(error), [operator.position], fix.rules))
            else:
                self._taken.update((operator, replaced))
                return self._plan(bound, built, used, rounds)
        return reasons[0] if reasons else None

    def _require_all_mended(self, operator: Operator, used: list[FixRule]) -> None:
        """Raises BuildError if the operator also has an invalid finding that these fixes are not for."""
        is_of_later_version = not operator.is_foreign and self._context.rule(operator) is None
        if is_of_later_version and not self.guards.keeps_its_conditions(self._context.bind(operator)):
            raise BuildError(f"its {operator.name} breaks a condition of TOSA")
        faults = {finding.violation.rule.id for finding in self._context.invalid.get(operator, ())}
        for fault in sorted(faults.difference(*(fix.rules for fix in used))):
            raise BuildError(f"{fault} must be mended first")

    def _require_earlier_inputs(self, operator: Operator, replaced: Operator, built: list[Operator]) -> None:
        """Raises BuildError if a replacement reads a tensor that a user has led it to, and that does not exist yet."""
        read = {value for new in built for value in new.operands}
        read.difference_update(operator.operands, *(new.results for new in built))
        for source in filter(None, map(self._context.use_def.producers.get, read)):
            if source is operator or self._places.get(source, 0) >= self._places[replaced]:
                raise BuildError("it reads the result of this operator or a later one; see `replaces_user`")

    @cached_property
    def _places(self) -> dict[Operator, int]:
        return {operator: place for place, operator in enumerate(self._context.operators())}

    def _bypassed(self, operator: Operator, built: list[Operator]) -> list[Safety]:
        """Returns the safety of each fold in a replacement. Raises BuildError if it goes round an opaque operator."""
        context, read = self._context, {value for new in built for value in new.operands}
        folded, passed = set(context.builder.folded), {operator}
        for _ in range(_MAX_BYPASSED):
            values = {value for each in passed for value in each.operands if value not in read}
            filled = (value for value in values if value.type and value.type.size != 0)
            folded.update(value for value in filled if context.checked.facts.of(value, "is_constant"))
            passed = set(filter(None, map(context.use_def.producers.get, values - folded)))
            for reason in sorted(filter(None, map(context.obstacle, passed))):
                raise BuildError(reason)
        return [self.guards.safety(context.use_def.producers[value]) for value in folded]

    def _mixes_quantization(self, operator: Operator) -> bool:
        """Says whether a quantised and a plain tensor of an operator share a type variable.

        A zero point, a padding value or a bias may be plain, and is not counted.
        """
        values = (*operator.operands, *operator.results)
        if not any(value.type and value.type.quantization for value in values) or operator.is_foreign:
            return False
        bound = self._context.bind(operator)
        exempt = bound.rule.outputs[0].element if self._context.has(operator, "accumulates") else None
        kinds = {
            (argument.element, operand.is_quantized)
            for argument, operand in bound.arguments
            if argument.element not in (None, exempt) and argument.shape not in ((), (1,))
        }
        return len(kinds) > len({element for element, _ in kinds})

    def _is_allowed(self, fix: FixRule) -> bool:
        return self._safety == "unsafe" or fix.safety == "safe"

    def _replace(
        self, bound: BoundOperator, fix: FixRule, tolerated: Collection[str], trail: list[FixRule], used: list[FixRule]
    ) -> list[Operator]:
        """Builds a fix, and fixes in turn each new operator that breaks a rule which is not tolerated.

        `trail` has the fixes that this one is nested in, and the nested ones that work are added to `used`.
        """
        if len(trail) > _MAX_DEPTH or self._operators_left < 0:
            rules = listed(list(dict.fromkeys(rule for each in trail for rule in each.rules)))
            raise BuildError(f"the fixes for {rules} undo each other, or go on without end")
        built = instantiate(self._context, bound, fix)
        self._operators_left -= len(built)
        if not trail and _is_copy(built):
            return built
        built = [new for operator in built for new in self._legal(operator, tolerated, [*trail, fix], used)]
        results = replaced_by(self._context, bound.operator, fix).results
        return _needed(built, results) if results else built

    def _legal(
        self, operator: Operator, tolerated: Collection[str], trail: list[FixRule], used: list[FixRule]
    ) -> list[Operator]:
        """Returns a new operator if it breaks only tolerated rules, and otherwise what its first working fix builds."""
        broken = [found for found in self._context.violations(operator) if found.rule.id not in tolerated]
        if not broken:
            return [operator]
        failure = BuildError(would_break(broken[0]))
        for fix in self._context.fixes(operator, (found.rule.id for found in broken)):
            if self._is_allowed(fix) and not fix.definition.get("replaces_user"):
                nested = [fix]
                try:
                    built = self._replace(self._context.bind(operator), fix, tolerated, trail, nested)
                except DoesNotApplyError:
                    continue
                except BuildError as error:
                    failure = error
                else:
                    used += nested
                    return built
        raise failure

    def _plan(self, bound: BoundOperator, built: list[Operator], used: list[FixRule], rounds: bool) -> Plan:
        operator, fix = bound.operator, used[0]
        what, caveat = self._describe(operator, built), ROUNDS if rounds else ""
        message = fix.message(bound.scope) if fix.message else f"replaced {bound.rule.name} with {what}"
        help = fix.help(bound.scope) if fix.help else f"replaces it with {what}"
        plan = Plan(operator, message + caveat, help + caveat)
        plan.is_unsafe, plan.declared = rounds or any(each.safety != "safe" for each in used), used
        multiplications = self._context.multiplications
        plan.added_multiplications = sum(map(multiplications, built)) - multiplications(operator)
        self.install(plan, replaced_by(self._context, operator, fix), built)
        return plan

    def install(self, plan: Plan, operator: Operator, built: list[Operator]) -> None:
        """Adds to a plan the edits that put `built` in the place of an operator."""
        context = self._context
        if _is_copy(built):
            plan.replaced[operator.results[0]] = built[0].operands[0]
            plan.removed.append(operator)
        else:
            if built and [*built[-1].results, *built[-1].regions] == [*operator.results, *operator.regions]:
                *built, plan.rewritten[operator] = built
            else:
                plan.removed.append(operator)
            self._insert(plan, operator, built)
        producers = map(context.use_def.producers.get, operator.operands)
        plan.retired += [producer for producer in producers if producer and context.is_disposable(producer)]

    def _insert(self, plan: Plan, anchor: Operator, built: list[Operator]) -> None:
        block, equals = self._context.block_of(anchor), dict[Value, Value]()
        # A user may stand after the anchors of later plans, which must not read the constants that go before it.
        is_user = any(fix.definition.get("replaces_user") for fix in plan.declared)
        shared = ChainMap({}, self._shared) if is_user else self._shared
        successors = self._constant_successors(anchor, plan.rewritten.get(anchor), built)
        for operator in built:
            if old := successors.get(operator):
                operator.position = old.position
                plan.inserted[operator], plan.stands_for[operator.results[0]] = old, old.results[0]
                continue
            key = _constant_key(operator, block) if not set(operator.results) & set(anchor.results) else None
            first, before = shared.setdefault(key, (operator, anchor)) if key else (operator, anchor)
            equals.update(zip(operator.results, first.results, strict=True))
            plan.inserted[first] = before
        for operator in (*built, *filter(None, [plan.rewritten.get(anchor)])):
            operator.operands = [equals.get(value, value) for value in operator.operands]

    def _constant_successors(
        self, old: Operator, new: Operator | None, built: list[Operator]
    ) -> dict[Operator, Operator]:
        """Pairs each new constant with the old operand that it replaces and nothing else reads, to take its name."""
        use_def, successors = self._context.use_def, {}
        if new and new.name == old.name:
            for before, after in zip(old.operands, new.operands, strict=False):
                producer, is_own = use_def.producers.get(after), len(use_def.users(before)) == 1
                if is_own and producer in built and self._context.literal(before) and self._context.literal(after):
                    successors[use_def.producers[after]] = use_def.producers[before]
        return successors

    def _describe(self, operator: Operator, built: list[Operator]) -> str:
        if _is_copy(built):
            return "its input"
        counts = Counter(new.name for new in built if not self._context.has(new, "constant"))
        names = [name if count == 1 else f"{count} {name}s" for name, count in counts.items()]
        return listed(names) or ("a constant" if built else "nothing")


def would_break(found: Violation) -> str:
    return f"the result would break {found.rule.id}: {found.message}"


def _is_copy(built: Sequence[Operator]) -> bool:
    return len(built) == 1 and built[0].name == IDENTITY and built[0].operands[0].type == built[0].results[0].type


def _constant_key(operator: Operator, block: Block) -> Hashable | None:
    constants = [value for value in operator.attributes.values() if isinstance(value, Constant)]
    if operator.operands or len(constants) != 1 or (constants[0].type.size or 0) > _MAX_SHARED_ELEMENTS:
        return None
    # The numbers are compared as text, since 0.0 equals -0.0.
    numbers = elements.expand(constants[0])
    return None if numbers is None else (block, tuple(value.type for value in operator.results), repr(numbers))


def replaced_by(context: FixContext, operator: Operator, fix: FixRule) -> Operator:
    """Returns the operator whose results a fix builds: the given one, or with `replaces_user` its only user."""
    if not fix.definition.get("replaces_user"):
        return operator
    user, *others = {user for value in operator.results for user in context.use_def.users(value)} or [None]
    if others or not isinstance(user, Operator) or context.block_of(user) is not context.block_of(operator):
        raise DoesNotApplyError("")
    if reason := context.obstacle(user):
        raise BuildError(reason)
    return user


def instantiate(context: FixContext, bound: BoundOperator, fix: FixRule) -> list[Operator]:
    """Builds a fix's operators, in order, with the replaced operator's own results. Raises BuildError."""
    scope, operator = bound.scope, replaced_by(context, bound.operator, fix)
    if bound.operator.is_foreign and bound.rule.outputs and "outputs" not in scope:
        raise DoesNotApplyError("")
    if "operator/rank" in fix.rules:
        # A tensor of the wrong rank is unbound for the checks, and is what this fix is about.
        scope.update({argument.name: operand for argument, operand in bound.arguments if not argument.is_list})
    first_built = len(context.use_def.adopted)
    steps = {key: partial(_run, context, bound, step) for key, step in fix.steps.items()}
    scope.definitions = {**scope.definitions, **steps}
    try:
        if fix.when and not fix.when(scope):
            raise DoesNotApplyError(fix.otherwise(scope) if fix.otherwise else "")
        names = [ALL_OUTPUTS] if step_key(ALL_OUTPUTS) in steps else [output.name for output in bound.rule.outputs]
        given = [scope[step_key(name)] for name in names]
    except SilencedError:
        raise DoesNotApplyError("") from None
    except OperandError:
        if fix.definition.origin.is_shipped:
            raise DoesNotApplyError("") from None
        raise
    groups = (each if isinstance(each, tuple) else (each,) for each in given)
    operands = [item for group in groups for item in group]
    if len(operands) != len(operator.results) or not all(isinstance(item, Operand) for item in operands):
        raise BuildError(f"the fix does not give {bound.rule.name} its outputs")
    built = context.use_def.adopted[first_built:]
    if operator.results:
        built = _needed(_with_results(built, [item.ask("value") for item in operands], operator), operator.results)
    return built


def _run(context: FixContext, bound: BoundOperator, step: BuildStep | Callable[[Scope], Any], scope: Scope) -> Any:
    """Works out one step of a fix. An operator's step gives its result, or the list of them."""
    if not isinstance(step, BuildStep):
        return step(scope)

    def build(**more: Any) -> Any:
        arguments = {**{name: _run(context, bound, given, scope) for name, given in step.arguments.items()}, **more}
        element, shape = (arguments.pop(key, None) for key in RESULT_KEYS)
        like, position = _model(context, bound, step, scope), bound.operator.position
        results = context.builder.operator(step.operator, arguments, position, like=like, element=element, shape=shape)
        first = context.use_def.producers[results[0]].operands[:1] if step.if_needed and results else []
        if [value.type for value in first] == [value.type for value in results]:
            results = list(first)
        operands = tuple(map(context.checked.facts.operand, results))
        return operands[0] if len(operands) == 1 else operands

    if step.each and step.chain:
        result = step.chain(scope)
        for _ in step.each.over(_known_list(step.each.items(scope)), scope):
            scope[local_key(PREVIOUS)] = result
            result = build()
        return result
    if step.each:
        return tuple([build() for _ in step.each.over(_known_list(step.each.items(scope)), scope)])
    if step.fold:
        rule = context.target.operator(step.operator)
        total, *others = _known_list(step.fold(scope)) or _known_list(None)
        for other in others:
            total = build(
                **{input.name: each for input, each in zip(rule.inputs if rule else (), (total, other), strict=False)}
            )
        return total
    return build()


def _model(context: FixContext, bound: BoundOperator, step: BuildStep, scope: Scope) -> BoundOperator | None:
    """Returns the operator that a step's `like` names."""
    if not callable(step.like):
        return bound if step.like else None
    neighbour = step.like(scope)
    model: BoundOperator | None = neighbour.bound() if isinstance(neighbour, NeighbourOperator) else None
    if model is None or not context.is_disposable(model.operator):
        reason = model and context.obstacle(model.operator)
        raise BuildError(reason or f"`{step.like.text}` is no operator that a fix can copy")
    return model


def _known_list(items: Any) -> tuple[Any, ...]:
    if not isinstance(items, tuple):
        raise BuildError("a size that it needs is not known")
    return items


def _with_results(built: list[Operator], values: list[Value], replaced: Operator) -> list[Operator]:
    """Makes the new operators give the replaced operator's results, so that their users and names need no change."""
    made, renamed = {value for operator in built for value in operator.results}, dict[Value, Value]()
    copies = []
    for value, result in zip(values, replaced.results, strict=True):
        if value in made and value not in renamed:
            renamed[value] = result
        else:
            copies.append(Operator(IDENTITY, [value], [result], {}, replaced.position))
    for operator in (*built, *copies):
        operator.operands = [renamed.get(value, value) for value in operator.operands]
        operator.results = [renamed.get(value, value) for value in operator.results]
    return [*built, *copies]


def _needed(built: list[Operator], results: Sequence[Value]) -> list[Operator]:
    """Returns the operators that the results depend on. The others were built only for an expression to read."""
    wanted, kept = set(results), []
    for operator in reversed(built):
        if not wanted.isdisjoint(operator.results):
            wanted.update(operator.operands)
            kept.append(operator)
    return kept[::-1]
