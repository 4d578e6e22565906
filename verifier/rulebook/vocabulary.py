"""The words and fields that a user's expressions may name, from the specification and the user's own operators."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

from .language.kinds import ELEMENT, FEATURE, OPERATOR, Kind, Vocabulary, common
from .layers import merge
from .signature import ABSENT, OperatorRule
from .specification import Specification, foreign_layers, foreign_names, specifications
from .tables import Table

_ARGUMENTS = ("inputs", "attributes", "outputs")


def vocabulary(spec: Specification, own: Mapping[str, Sequence[Table]]) -> Vocabulary:
    """Returns the vocabulary of a version, with what the users' files in `own` add to each operator."""

    @cache
    def words(kind: Kind) -> set[str]:
        """Takes them from every version, since one expression may serve several."""
        specs = specifications()
        if kind == OPERATOR:
            return set(own).union(*([*spec.operator_names(), *spec.aliases] for spec in specs))
        if kind == ELEMENT:
            return {ABSENT}.union(*(spec.elements for spec in specs))
        return set[str]().union(*(spec.features if kind == FEATURE else spec.enum(kind.noun) or () for spec in specs))

    @cache
    def neighbour_fields() -> dict[str, Kind]:
        kinds: dict[str, list[Kind]] = {}
        shipped = [spec.layers("operators", name) for name in spec.operator_names()]
        for layers in (*shipped, *map(foreign_layers, foreign_names())):
            # The checks take most of the time to compile, and bind no name.
            merged, signature = merge(layers, spec), Table()
            signature.update(
                {key: merged[key] for key in (*_ARGUMENTS, "graphs") if key in merged}, types=[], checks=[]
            )
            for name, kind in OperatorRule("", signature, spec).kinds.items():
                kinds.setdefault(name, []).append(kind)
        tables = (file.table(key) for op in own for file in own[op] for key in _ARGUMENTS)
        added = {name: Kind() for table in tables for name in table}
        return {name: common(kinds[name]) for name in kinds} | added | {"name": OPERATOR}

    return Vocabulary(words, neighbour_fields)
