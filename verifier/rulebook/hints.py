"""Reads rules/hints.yaml. A hint guesses from a finding what the model meant, and says how to do that in TOSA."""

from functools import cache
from typing import NamedTuple

from .documents import load_shipped, shipped
from .language.expressions import Expression, Template
from .language.names import ANY_NAME
from .tables import Table

UNKNOWN_ATTRIBUTE = "attribute/unknown"


class Hint(NamedTuple):
    name: str
    when: Expression
    uses: dict[str, Expression]
    """The operators that the help names, each with the element type that it would work on."""
    note: Template
    help: Template
    definition: Table


def hint_definitions() -> Table:
    return load_shipped(shipped("rules", "hints.yaml")).table("hints")


@cache
def hints_for(operator: str, rule_id: str) -> list[Hint]:
    """Returns the hints for an operator that breaks a rule, in the order in which they are tried."""
    spellings = {rule_id, rule_id.removeprefix(f"{operator.lower()}/")}
    return [
        _compile(name, hint)
        for name, hint in hint_definitions().items()
        if operator in hint.items_of("op") and not spellings.isdisjoint(hint.items_of("for"))
    ]


def _compile(name: str, hint: Table) -> Hint:
    uses = {op: Expression(element, ANY_NAME, hint.where("uses")) for op, element in hint.table("uses").items()}
    note, help = (Template(hint.get(key, ""), ANY_NAME, hint.where(key)) for key in ("note", "help"))
    return Hint(name, Expression(hint.get("when", True), ANY_NAME, hint.where("when")), uses, note, help, hint)
