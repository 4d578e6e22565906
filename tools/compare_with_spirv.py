"""Compares the rules of TOSA 1.0 and the VGF reader's table with Khronos's grammar. Exits 1 if they differ.

    python -m tools.compare_with_spirv SPIRV-Headers/include/spirv/unified1/extinst.tosa.001000.1.grammar.json

The reader names an instruction's attributes by its table, and hands the other operands to the operator's rule in their
order. That is right only while the grammar lists those attributes and then the rule's inputs.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tosa_verify.formats.vgf.operators import OPERATORS, SHAPE_INPUTS, attribute_kinds
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver
from tosa_verify.rulebook.signature import SHAPE, OperatorRule

Grammar = Mapping[int, tuple[str, Sequence[str]]]
"""The name and the operands of each instruction, by its number. A list ends in `*`."""


def rules() -> dict[str, OperatorRule]:
    target = TargetResolver(TargetOptions(("vgf",))).target("1.0")
    return {rule.name: rule for rule in target.operator_rules()}


def differences(grammar: Grammar) -> Iterator[str]:
    by_name, numbered = rules(), dict(enumerate(OPERATORS))
    for number in sorted({*grammar, *numbered}):
        name, operands = grammar.get(number, ("nothing", ()))
        if name != numbered.get(number):
            yield f"operator {number} is {name} in the grammar, and {numbered.get(number, 'nothing')} in the reader"
            continue
        rule = by_name[name]
        ours = [*attribute_kinds(name), *(each.name + "*" * each.is_list for each in rule.inputs)]
        if list(operands) != ours:
            yield f"{name} has {operands} in the grammar, and is read as {ours}"
        if set(attribute_kinds(name)) != {each.name for each in rule.attributes}:
            yield f"{name} has other attributes in the reader than in its rule"
        if SHAPE_INPUTS.get(name, ()) != tuple(at for at, each in enumerate(rule.inputs) if each.element == SHAPE):
            yield f"{name} has other shapes among its inputs in the reader than in its rule"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grammar", type=Path)
    grammar = {
        each["opcode"]: (each["opname"], [one["name"] + one.get("quantifier", "") for one in each["operands"]])
        for each in json.loads(parser.parse_args().grammar.read_bytes())["instructions"]
    }
    found = list(differences(grammar))
    print(*found, f"{len(found)} differences in {len(grammar)} operators", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
