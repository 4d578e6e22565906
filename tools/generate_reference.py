"""Writes the reference pages of docs/ from the rules. With --check, only says whether they are stale."""

import argparse
import ast
import inspect
import json
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar

from tosa_verify.analysis.operator_view import ArgumentView, OperatorView, operator_view
from tosa_verify.diagnostics.policy import family
from tosa_verify.rulebook.catalog import FAMILIES
from tosa_verify.rulebook.fix_rules import FixRule
from tosa_verify.rulebook.language.expressions import Expression, Scope
from tosa_verify.rulebook.language.functions import all_functions
from tosa_verify.rulebook.language.kinds import Kind
from tosa_verify.rulebook.language.names import Names
from tosa_verify.rulebook.profiles import TargetOptions, TargetResolver
from tosa_verify.rulebook.rules import Rule
from tosa_verify.rulebook.specification import version_names, versions_file
from tosa_verify.rulebook.target import Target
from tosa_verify.settings.selectors import targets

Versions = dict[str, OperatorView]
"""One operator in each version that has it."""
Fact = TypeVar("Fact")

DOCS = Path(__file__).parent.parent / "docs"
SCHEMAS = DOCS.parent / "rules" / "schemas"
KEYED_PARTS = {
    "A profile": "profile.json#",
    "An operator": "operator.json#/$defs/operator",
    "An input or an output": "operator.json#/$defs/argument",
    "An attribute": "operator.json#/$defs/attribute",
    "A check": "common.json#/$defs/rule",
    "A fix": "fix.json#/$defs/fix",
    "A step of a fix": "fix.json#/$defs/step",
}
NOTICE = "Generated from the YAML in `rules/` and `profiles/` by `python tools/generate_reference.py`."


def cell(text: object) -> str:
    """Leaves code spans as they are."""
    parts = re.split(r"(`[^`]*`)", " ".join(str(text).split()))
    parts[::2] = [re.sub(r"[*<]", r"\\\g<0>", part) for part in parts[::2]]
    return "".join(parts).replace("|", r"\|")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(map(cell, row))} |\n" for row in (header, ["---"] * len(header), *rows))


def versions_in_words(versions: Collection[str]) -> str:
    return "all" if len(versions) == len(version_names()) else ", ".join(v for v in version_names() if v in versions)


def version_targets() -> dict[str, Target]:
    return {version: TargetResolver(TargetOptions(spec=version)).target(version) for version in version_names()}


def rules_and_where() -> Iterator[tuple[Rule, str]]:
    """Each rule, in the default version's words, with the versions or the devices that have it."""
    rules: dict[str, Rule] = {}
    versions: dict[str, set[str]] = {}
    devices: dict[str, dict[str, None]] = {}
    for target, flags in targets([]):
        for rule in target.rules().values():
            rules.setdefault(rule.id, rule)
            if flags.startswith("--spec"):
                versions.setdefault(rule.id, set()).add(target.spec.version)
            elif rule.id not in versions:
                devices.setdefault(rule.id, {})[target.name] = None
    for rule_id, rule in sorted(rules.items()):
        yield rule, versions_in_words(versions[rule_id]) if rule_id in versions else ", ".join(devices[rule_id])


def rules_page() -> str:
    sections: dict[str, list[Sequence[str]]] = {"General rules": [], "Operators' rules": [], "Devices' rules": []}
    for rule, where in rules_and_where():
        is_of_a_device = where != "all" and not where[0].isdigit()
        title = "Devices'" if is_of_a_device else "General" if family(rule.id) in FAMILIES else "Operators'"
        name = f"`{rule.id}`" + ("" if rule.severity == "error" else f" ({rule.severity})")
        sections[f"{title} rules"].append((name, rule.summary, rule.clause.removeprefix(f"{rule.operator}: "), where))
    header = ("rule", "what must hold", "clause", "in")
    return "\n".join(
        [
            f"# Rules\n\n{NOTICE}\n",
            "A rule is an error unless it is marked otherwise. `tosa-verify --explain RULE` adds its condition, and a\n"
            "graph that fails it and one that passes. Types and level limits are under [Operators](operators.md).\n",
            *(f"## {title}\n\n{table(header, rows)}" for title, rows in sections.items() if rows),
        ]
    )


def argument_in_words(argument: ArgumentView) -> str:
    marks = "..." * ("list" in argument.notes) + "?" * ("optional" in argument.notes)
    constant = "const " * any(note.startswith("constant") for note in argument.notes)
    return f"{argument.name}{marks}: {constant}{argument.type}"


def signature(operator: OperatorView) -> str:
    inputs, outputs = (", ".join(map(argument_in_words, side)) for side in (operator.inputs, operator.outputs))
    names = [attribute.name + "?" * ("optional" in attribute.notes) for attribute in operator.attributes]
    attributes = ", ".join([*names, *operator.graphs])
    return f"`({inputs}){f' {{{attributes}}}' if attributes else ''} -> ({outputs})`"


def limits(operator: OperatorView) -> str:
    return "; ".join(f"{name} on `{'`, `'.join(quantities)}`" for name, quantities in operator.limits.items())


def type_rows(operator: OperatorView) -> list[tuple[str, str]]:
    return [(row.choices_in_words(), row.needs) for row in operator.types]


def by_version(operators: Versions, facts: Callable[[OperatorView], Iterable[Fact]]) -> list[tuple[Fact, str]]:
    """Each distinct fact, with the versions of which it is true."""
    found: dict[Fact, set[str]] = {}
    for version, operator in operators.items():
        for fact in facts(operator):
            found.setdefault(fact, set()).add(version)
    return [(fact, versions_in_words(versions)) for fact, versions in found.items()]


def operator_section(name: str, operators: Versions) -> str:
    summary = operators.get(versions_file()["default"], [*operators.values()][-1]).summary
    lines = [f"- Arguments ({where}): {fact}" for fact, where in by_version(operators, lambda o: [signature(o)])]
    lines += [f"- Limits ({where}): {fact}" for fact, where in by_version(operators, lambda o: [limits(o)]) if fact]
    rows = [(*row, where) for row, where in by_version(operators, type_rows)]
    parts = [f"## {name}\n", cell(summary) + "\n", "\n".join(lines) + "\n"]
    return "\n".join([*parts, table(("types", "needs", "in"), rows)] if rows else parts)


def operators_page() -> str:
    operators: dict[str, Versions] = {}
    for version, target in version_targets().items():
        for operator in target.operator_rules():
            operators.setdefault(operator.name, {})[version] = operator_view(operator, target)
    return "\n".join(
        [
            f"# Operators\n\n{NOTICE}\n",
            "Arguments read `(inputs) {attributes} -> (outputs)`. `...` marks a list, `?` what may be left out, and\n"
            "`const` a compile-time constant. A row admits every combination of the types that it lists. The level's\n"
            "limits on rank and size hold for every tensor. The conditions are under [Rules](rules.md), and\n"
            "`tosa-verify --explain CONV2D` prints all that is known of one operator.\n",
            " ".join(f"[{name}](#{name.lower()})" for name in sorted(operators)) + "\n",
            *(operator_section(name, operators[name]) for name in sorted(operators)),
        ]
    )


def functions_page() -> str:
    rows = []
    for name, function in sorted(all_functions().items()):
        parameters = inspect.signature(function.call).parameters.values()
        names = (parameter.name + "..." * (parameter.kind is parameter.VAR_POSITIONAL) for parameter in parameters)
        rows.append((f"`{name}({', '.join(names)})`", function.call.__doc__ or ""))
    return "\n".join(
        [
            "# Functions\n\nGenerated from the functions' docstrings by `python tools/generate_reference.py`.\n",
            "What an expression of the [rule language](rule-language.md) may call. Unless a function says otherwise,\n"
            "an unknown argument makes its result unknown.\n",
            table(("function", "gives"), rows),
        ]
    )


def schema_at(reference: str) -> Any:
    file, _, pointer = reference.partition("#")
    schema = json.loads((SCHEMAS / file).read_text("utf-8"))
    for key in pointer.split("/")[1:]:
        schema = schema[key]
    return schema


def keys_table(reference: str) -> str:
    """Gives each key its own description, or else that of the shared definition that it refers to."""
    rows = [
        (f"`{key}`", schema.get("description") or schema_at(schema["$ref"])["description"])
        for key, schema in schema_at(reference)["properties"].items()
    ]
    return table(("key", "meaning"), rows)


def keys_page() -> str:
    return "\n".join(
        [
            "# Keys of profiles and rule files\n",
            "Generated from the JSON Schemas in `rules/schemas/` by `python tools/generate_reference.py`.\n",
            "[Writing a device profile](writing-rules.md), [the rule language](rule-language.md) and\n"
            "[Writing fixes](writing-fixes.md) show these keys in use.\n",
            *(f"## {title}\n\n{keys_table(reference)}" for title, reference in KEYED_PARTS.items()),
        ]
    )


def may_apply(fix: FixRule, name: str) -> bool:
    """Says whether a fix's `when` leaves an operator in, judged by its name alone."""
    if fix.when is None:
        return True
    tree = ast.parse(fix.when.text, mode="eval").body
    for term in tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else [tree]:
        if {node.id for node in ast.walk(term) if isinstance(node, ast.Name)} == {"op"}:
            names = Names()
            names.define("op", 0, itemgetter("op"), Kind())
            if not Expression(ast.unparse(term), names, fix.when.origin)(Scope({"op": name})):
                return False
    return True


def rewrites_page() -> str:
    """Lists each fix once, with all the operators and the versions or devices that have it."""
    found: dict[tuple[str, str], tuple[dict[str, None], dict[str, None]]] = {}
    for target, flags in targets([]):
        is_device = not flags.startswith("--spec")
        for operator in target.described_operators():
            for fix in target.fixes(operator):
                if is_device == bool(fix.definition.origin.namespace) and may_apply(fix, operator.name):
                    summary = fix.definition.get("summary") or f"Mends `{'`, `'.join(fix.rules)}`."
                    operators, where = found.setdefault((summary, fix.safety), ({}, {}))
                    operators[operator.name] = where[target.name if is_device else target.spec.version] = None
    rows: dict[str, list[Sequence[str]]] = {"TOSA's operators": [], "Other dialects": [], "Devices": []}
    for (summary, safety), (operators, where) in found.items():
        names = ", ".join(operators)
        if not where.keys() <= set(version_names()):
            rows["Devices"].append((names, summary, safety, ", ".join(where)))
        else:
            title = "Other dialects" if "." in names else "TOSA's operators"
            rows[title].append((names, summary, safety, versions_in_words(where)))
    header = ("operators", "fix", "safety", "in")
    return "\n".join(
        [
            f"# Rewrites\n\n{NOTICE}\n",
            "Each of these [fixes](fixes.md) replaces one operator, and is [written in YAML](writing-fixes.md) beside\n"
            "its check. Those for `ethos-u55` hold for `ethos-u65` too, and [Ethos-U](ethos-u.md#fixes) says what\n"
            "they cost.\n",
            *(f"## {title}\n\n{table(header, own)}" for title, own in rows.items() if own),
        ]
    )


PAGES = {
    "rules.md": rules_page,
    "operators.md": operators_page,
    "rewrites.md": rewrites_page,
    "keys.md": keys_page,
    "functions.md": functions_page,
}


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    stale = []
    for name, page in PAGES.items():
        text, path = page(), DOCS / name
        if not check:
            path.write_text(text, "utf-8", newline="\n")
        elif not path.exists() or path.read_text("utf-8") != text:
            stale.append(f"docs/{name}")
    return f"stale: {', '.join(stale)}; run python tools/generate_reference.py" if stale else None


if __name__ == "__main__":
    sys.exit(main())
