"""Puts a finding's help together: what is going on, the fix or the change to make, and the options that allow it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ..checks.type_support import supports
from ..diagnostics.findings import Checked, Finding, FindingKey, Offer
from ..errors import UsageError
from ..graph.model import Operator
from ..rulebook import needs
from ..rulebook.binding import Ask, BoundOperator, Slot
from ..rulebook.hints import Hint, hints_for
from ..rulebook.language.expressions import OperandError, Scope, SilencedError
from ..rulebook.language.operands import Fact
from ..rulebook.profiles import TargetResolver
from ..rulebook.specification import relaxations
from . import floats, retyping
from .flags import FlagSearch

if TYPE_CHECKING:
    from .whole_model import ModelAdvice

_NO_OFFER = Offer()
_ROW_RULES = ("type/unsupported", "type/needs-profile", "type/needs-extension", "type/needs-version")
_RETYPED_RULES = (*_ROW_RULES, "type/mismatch", "type/operand", "type/unknown", "attribute/missing")
_FLOAT_RULES = (*_ROW_RULES, "type/f64")


class _Hinted(NamedTuple):
    name: str | None = None
    note: str = ""
    help: str = ""


_NOT_HINTED = _Hinted()


class Advisor:
    """Advises on the findings of one graph."""

    def __init__(
        self, checked: Checked, resolver: TargetResolver, fixes: Mapping[FindingKey, Offer], errors: Iterable[Finding]
    ) -> None:
        """`errors` are those that the rules find in the graph, and that the user has not ignored."""
        self._checked, self._target, self._fixes = checked, checked.target, fixes
        self._flags = FlagSearch(checked, resolver)
        self._stuck = _stuck(errors, fixes)
        # Keyed by the violation's id. Equal operators share one violation, which the findings keep alive.
        self._hints_by_violation: dict[int, _Hinted] = {}
        self._retypings: dict[Hashable, str | None] = {}

    def offer(self, finding: Finding) -> Offer:
        """Returns what --fix can do about a finding, with the whole of its help."""
        violation, key = finding.violation, finding.key
        offer, hinted = self._fixes.get(key, _NO_OFFER), _NOT_HINTED
        if (
            self._stuck
            and violation.rule.severity == "error"
            and not finding.is_from_run
            and (root := self._model.root_cause(finding, offer))
        ):
            return root
        try:
            hinted = self._hinted(finding)
            ways = self._ways(finding, offer, hinted.help)
            if violation.rule.id == "run/output-differs" and self._checked.graph.is_ended_early:
                ways.append("With --outputs, an expected array is for the new output, and not for the model's own.")
            if key in self._stuck:
                offer = offer._replace(flags=self._flags.extension_arguments(finding) if violation.lacking else ())
                ways += self._model.ways_round(finding)
        except UsageError:
            # A user's rule broke on a type or a target that was only being tried. The diagnosis stands.
            ways = [offer.help or violation.help]
        return _with_help(offer, hinted, *ways)

    @cached_property
    def _model(self) -> ModelAdvice:
        from .whole_model import ModelAdvice

        return ModelAdvice(self._checked, list(self._stuck.values()))

    def _ways(self, finding: Finding, offer: Offer, hinted: str) -> list[str | None]:
        """Returns a sentence for each way to remove a finding, the likeliest first."""
        violation = finding.violation
        change = offer.help or self._quantising(finding) or hinted or self._retyping(finding) or violation.help
        # Where a fix removes a type such as f64, no flag that would only allow the type is suggested.
        flags = None if offer.help and violation.offending_types else self._flags.advice(finding)
        if not flags:
            return [self._lack(finding), change]
        if not change:
            return [_sentence(flags)]
        if violation.lacking and not offer.help and violation.lacking[0].isdisjoint(relaxations()):
            return [_sentence(flags), f"Otherwise {_continued(change)}"]
        return [f"{change.removesuffix('.')}.", f"Or, {flags}."]

    def _lack(self, finding: Finding) -> str | None:
        """Says that the device cannot have what the message asks for."""
        lacking, unavailable = finding.violation.lacking, self._target.unavailable
        if not lacking or any(option.isdisjoint(unavailable) for option in lacking):
            return None
        devices = " or ".join(self._target.devices)
        if self._quantising(finding):
            return f"There are no floats on {devices}."
        return f"There is no {needs.spell((lacking[0] & unavailable,))} on {devices}."

    def _quantising(self, finding: Finding) -> str | None:
        if finding.violation.rule.id not in _FLOAT_RULES or self._has_floats:
            return None
        return self._how_to_quantise if floats.works_on_floats(finding, self._checked) else None

    @cached_property
    def _has_floats(self) -> bool:
        return floats.has_floats(self._target)

    @cached_property
    def _how_to_quantise(self) -> str:
        return floats.advice(self._checked)

    def _retyping(self, finding: Finding) -> str | None:
        violation, operator = finding.violation, finding.operator
        if not operator or violation.rule.id not in _RETYPED_RULES:
            return None
        # A constant's type follows from its user's, so the advice is about the user.
        reader = self._failing_reader(operator) if violation.lacking and not operator.operands else None
        subject = reader or operator
        elements = tuple(value.type and value.type.element for value in (*subject.operands, *subject.results))
        key = violation.message, subject.name, elements
        if key not in self._retypings:
            self._retypings[key] = retyping.advice(subject, violation, self._checked)
        advice = self._retypings[key]
        return f"In the {reader.name} that reads it, {_continued(advice)}" if reader and advice else advice

    def _failing_reader(self, constant: Operator) -> Operator | None:
        checked = self._checked
        for user in (user for value in constant.results for user in checked.use_def.users(value)):
            if isinstance(user, Operator) and any(v.lacking for v in checked.checker.violations(user, checked.facts)):
                return user
        return None

    def _hinted(self, finding: Finding) -> _Hinted:
        """Returns what the hints say of a finding. Equal operators share the answer, unless a hint read a neighbour."""
        if known := self._hints_by_violation.get(id(finding.violation)):
            return known
        operator, questions = finding.operator, []
        if not operator or not (hints := hints_for(operator.name, finding.violation.rule.id)):
            return _NOT_HINTED

        def ask(slot: Slot, fact: Fact) -> Any:
            questions.append(fact)
            return self._checked.facts.ask(operator, slot, fact)

        hinted = self._first_fitting(hints, operator, self._scope(operator, ask))
        # A tensor's violation is shared by operators of different kinds, whose hints differ.
        if not questions and not finding.violation.offending_types:
            self._hints_by_violation[id(finding.violation)] = hinted
        return hinted

    def _first_fitting(self, hints: list[Hint], operator: Operator, scope: Scope) -> _Hinted:
        """Returns the first hint that fits an operator, with the first help whose operators the target has."""
        hinted = _NOT_HINTED
        for hint in hints:
            # The operator has an error, which may leave a name without a meaning.
            with suppress(SilencedError, OperandError):
                if _fits(hint, operator, scope):
                    hinted = hinted if hinted.note else _Hinted(hint.name, hint.note(scope))
                    can_follow = all(supports(self._target, op, on(scope)) for op, on in hint.uses.items())
                    if can_follow and hint.help.text:
                        return hinted._replace(help=hint.help(scope))
        return hinted

    def _scope(self, operator: Operator, ask: Ask) -> Scope:
        scope = Scope({**self._target.names, "op": operator.name})
        if rule := self._target.operator(operator.name):
            bound = BoundOperator(rule, operator, self._target, ask)
            scope = bound.scope
            # A hint looks also at the operands that do not fit.
            scope.update({operand.name: operand for _, operand in bound.arguments})
        if operator.operands and (type := operator.operands[0].type):
            scope["element"] = type.element
        return scope


@lru_cache(maxsize=256)
def _with_help(offer: Offer, hinted: _Hinted, *ways: str | None) -> Offer:
    obstacle = None if offer.help else offer.obstacle
    return offer._replace(help=" ".join(filter(None, (hinted.note, *ways, obstacle))) or None, idiom=hinted.name)


def _stuck(errors: Iterable[Finding], fixes: Mapping[FindingKey, Offer]) -> dict[FindingKey, Finding]:
    """Returns the errors that have no fix, and are not just waiting for a flag or for the fix of another error."""
    waiting = {key for key, offer in fixes.items() if offer.kind != "none" or offer.help}
    return {
        each.key: each
        for each in errors
        if each.key not in waiting
        and (each.violation.rule.definition.get("symptom_of"), each.subject, None) not in waiting
    }


def _fits(hint: Hint, operator: Operator, scope: Scope) -> bool:
    names = hint.definition.items_of("attribute")
    return (not names or any(name in operator.attributes for name in names)) and hint.when(scope) is True


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _continued(sentence: str) -> str:
    """Lowers a sentence's first letter, unless the sentence starts with an operator's name."""
    return sentence[0].lower() + sentence[1:] if sentence[1:2].islower() else sentence
