"""Compares the compiled rules of every version with the specification's XML, in both directions.

    python tools/compare_with_spec.py FOLDER_WITH_THE_XML [VERSION...]

Differences that are meant are listed in spec_differences/VERSION.yaml. Each entry has `why` and `differences`, which
maps a line of this tool's output, with `*` for any text, to the number of lines that it stands for.
Exits 1 on a difference that is not listed, and on a listed one that no longer occurs.
"""

from __future__ import annotations

import argparse
import itertools
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, parse

import yaml

from tosa_verify.rulebook import needs
from tosa_verify.rulebook.needs import Need
from tosa_verify.rulebook.signature import ABSENT, SHAPE, Argument, Attribute, OperatorRule, is_variable
from tosa_verify.rulebook.specification import Specification, relaxations, specification, version_names
from tosa_verify.rulebook.target import Target

LISTS = Path(__file__).parent / "spec_differences"

ANY = "any"
ELEMENT_NAMES = {"fp16": "f16", "fp32": "f32", "tensor_size": SHAPE, "String": "string", "-": ABSENT}
ENUM_NAMES = {"nan_propagation_mode": "nan_mode"}
ATTRIBUTE_ELEMENTS = {"int": "i32", "ints": "i32", "sizes": SHAPE, "bytes": "string"}
# An enumeration of element types stands for a type variable.
ENUM_VARIABLES = {"acc_type_t": "acc_t", "acc_size_t": "acc_t", "var_t": "in_t"}
UNDECLARED_VARIABLES = {"acc_t", "in_t", "out_t", "mul_t"}

# The XML uses these two tables, but they are in the text of the specification's introduction.
BLOCK_SCALED = {
    f"bs32_fp8ue8m0_{element}": {"EXT-MX-COMMON", f"EXT-MX-{element.upper().removeprefix('MX')}"}
    for element in ("fp4e2m1", "fp6e2m3", "fp6e3m2", "fp8e4m3", "fp8e5m2", "mxint8")
}
DEDUCED = {
    **BLOCK_SCALED,
    **{f"i{bits}": {f"EXT-INT{bits}"} for bits in (4, 16, 64)},
    **{element: {f"EXT-{element.upper()}"} for element in ("bf16", "fp8e4m3", "fp8e5m2")},
    # The table has only extensions, and takes this profile for granted.
    **{element: {"PRO-FP"} for element in ("f16", "f32")},
}

Facts = dict[str, str]


class Parameter(NamedTuple):
    """An argument, in terms that both sides can be put in."""

    category: str
    element: str
    rank: str
    shape: str
    constant: str = "never"


class Signature(NamedTuple):
    parameters: dict[str, Parameter]
    rows: list[tuple[dict[str, str], Need]]
    limits: Facts
    """The limit on each quantity."""


def spell_need(need: Need) -> str:
    return needs.spell(tuple(sorted(need, key=sorted))) or "no need"


def spell_quantity(text: str) -> str:
    """One spelling for the XML's pseudocode and the rule language."""
    text = re.sub(r"\b(?:length\()?(?:length|tensor_list_shape)\((\w+)\)+", r"len(\1)", text)
    return re.sub(r"(\w+)\.size", r"len(\1)", text).replace("//", "/").replace(" ", "")


# The XML


def xml_name(written: str) -> str:
    name = written.removesuffix("_t")
    return ELEMENT_NAMES.get(name) or ENUM_NAMES.get(name, name)


def xml_need(options: Iterable[Element], elements: Iterable[str] = ()) -> Need:
    deduced = frozenset[str]().union(*(DEDUCED.get(element, ()) for element in elements))
    written = [frozenset(option.attrib.values()) for option in options]
    return tuple(w - {"DEDUCE-EXT"} | deduced if "DEDUCE-EXT" in w else w for w in written) or needs.NOTHING


def xml_globals(root: Element) -> Facts:
    facts = {f"profile {profile.attrib['name']}": "it" for profile in root.iterfind("profiles/profile")}
    for extension in root.iter("profile_extension"):
        hosts = tuple(frozenset({host.text or ""}) for host in extension)
        facts[f"extension {extension.attrib['name']}"] = spell_need(hosts)
    for level in root.iter("level"):
        limits = dict(level.attrib)
        name = limits.pop("name")
        facts |= {f"level {name} {limit.upper()}": value for limit, value in limits.items()}
    for enum in root.iter("enum"):
        for value in enum:
            facts[f"enum {xml_name(enum.attrib['name'])} {value.attrib['name']}"] = value.get("extension", "no need")
    if root.find(".//levellimit[@limit='MAX_RANK']") is not None:
        facts["limit on every tensor's rank"] = "MAX_RANK"
    return facts


def xml_parameters(argument: Element, variables: set[str]) -> Iterator[tuple[str, Parameter]]:
    name, kind, shape = (argument.attrib[key] for key in ("name", "type", "shape"))
    element = argument.attrib["tensor-element-type"]
    element = element if kind.startswith("tensor") else kind.replace("_list", "")
    element = ENUM_VARIABLES.get(element, element)
    element = ANY if element == "-" else element if element in variables | UNDECLARED_VARIABLES else xml_name(element)

    ranks = argument.find("rank")
    least, most = (ranks.attrib["min"], ranks.attrib["max"]) if ranks is not None else ("0", "")
    is_scalar = ranks is None and not kind.startswith("tensor")
    rank = "1" if element == SHAPE else least if least == most or is_scalar else f"{least} or more"

    lifted_by = argument.find("ctc_remove")
    constant = "never" if argument.find("ctc") is None else "always"
    constant = constant if lifted_by is None else f"unless {spell_need(xml_need(lifted_by))}"

    category = argument.attrib["category"]
    parameter = Parameter(category, element, rank, ANY if shape == "-" else shape.replace(" ", ""), constant)
    if scale := argument.get("tensor-element-scale-type"):
        yield name, parameter._replace(shape=ANY)
        yield f"{name}_scale", parameter._replace(element=scale, shape=ANY)
    else:
        yield name, parameter._replace(category=f"{category} list") if "_list" in kind else parameter


def xml_rows(support: Element, variables: set[str]) -> Iterator[tuple[dict[str, str], Need]]:
    sets = {}
    for type_set in support.iter("type_set"):
        groups = (BLOCK_SCALED if "_set_" in name else [xml_name(name)] for name in type_set.attrib["values"].split())
        sets[type_set.attrib["name"]] = list(itertools.chain(*groups))
    binds = {bind.attrib["type"]: bind.attrib for bind in support.iter("type_bind")}
    choices = {name: [xml_name(element)] for name, element in support.attrib.items() if name in variables}
    choices |= {name: sets[bind["set"]] for name, bind in binds.items() if bind.keys() == {"type", "set"}}
    options = [*support.iter("op_profile"), *support.iter("profile")]
    for chosen in itertools.product(*choices.values()):
        row = dict(zip(choices, chosen, strict=True))
        for name in binds.keys() - choices.keys():
            other = row[binds[name].get("same_as") or binds[name]["access_elem_type"]]
            row[name] = "f32" if other in BLOCK_SCALED and "access_elem_type" in binds[name] else other
        yield row, xml_need(options, row.values())


def xml_signature(operator: Element) -> Signature:
    arguments = operator.findall("arguments/argument")
    variables = {variable.attrib["name"] for variable in operator.iterfind("types/type")} - {"shape_t"}
    rows = [row for support in operator.iter("typesupport") for row in xml_rows(support, variables)]
    return Signature(
        dict(parameter for argument in arguments for parameter in xml_parameters(argument, variables)),
        rows or [({}, needs.NOTHING)],
        {spell_quantity(limit.attrib["value"]): limit.attrib["limit"] for limit in operator.iter("levellimit")},
    )


# The rules


def rule_globals(target: Target) -> Facts:
    spec = target.spec
    facts = {f"profile {name}": "it" for name in spec.profiles}
    facts |= {f"extension {name}": spell_need(spec.host_profiles(name)) for name in spec.extensions}
    for level, limits in spec.levels.items():
        facts |= {f"level {level} {limit}": str(value) for limit, value in limits.items()}
    for attribute in (attribute for rule in target.operator_rules() for attribute in rule.attributes):
        enumerators = attribute.enumerators or {}
        facts |= {f"enum {attribute.kind} {value}": spell_need(need) for value, need in enumerators.items()}
    for limit, quantity in target.tensor_limits:
        if quantity.text == "tensor.rank":
            facts["limit on every tensor's rank"] = limit
    return facts


def argument_parameter(argument: Argument, category: str) -> Parameter:
    shape, lifted_by = argument.shape, argument.literal_unless
    rank = str(len(shape)) if isinstance(shape, tuple) else f"{argument.min_rank} or more"
    return Parameter(
        f"{category} list" if argument.is_list else category,
        argument.element or ANY,
        "1" if argument.element == SHAPE else rank,
        f"[{','.join(map(str, shape))}]" if isinstance(shape, tuple) and shape else str(shape or ANY),
        "never" if lifted_by is None else f"unless {spell_need(lifted_by)}" if lifted_by else "always",
    )


def attribute_parameter(attribute: Attribute) -> Parameter:
    return Parameter(
        "attribute",
        attribute.element or ATTRIBUTE_ELEMENTS.get(attribute.kind, attribute.kind),
        {"ints": "1", "sizes": "1", "constant": "0 or more"}.get(attribute.kind, "0"),
        f"[{len(attribute.value_names)}]" if attribute.value_names else ANY,
    )


def rule_rows(rule: OperatorRule) -> Iterator[tuple[dict[str, str], Need]]:
    """Without what only a relaxation admits, or the members of a named set that the version lacks."""
    if not rule.rows:
        yield {}, rule.need
    for written in rule.rows:
        for chosen in itertools.product(*written.choices.values()):
            row = dict(zip(written.choices, chosen, strict=True))
            row = {variable: row.get(element, element) for variable, element in row.items()}
            options = needs.both(rule.need, rule.need_of(row))
            if need := tuple(option for option in options if option.isdisjoint(relaxations())):
                yield row, need


def rule_signature(rule: OperatorRule) -> Signature:
    parameters = {argument.name: argument_parameter(argument, "input") for argument in rule.inputs}
    parameters |= {attribute.name: attribute_parameter(attribute) for attribute in rule.attributes}
    parameters |= dict.fromkeys(rule.graphs, Parameter("attribute", "tosa_graph", "0", ANY))
    parameters |= {argument.name: argument_parameter(argument, "output") for argument in rule.outputs}
    limits = {spell_quantity(quantity.text): limit for limit, quantity in rule.limits}
    return Signature(parameters, list(rule_rows(rule)), limits)


# The comparison


def first_owners(values: Mapping[str, str]) -> dict[str, str]:
    """The first argument that has each value. It names a type variable or a shape alike on both sides."""
    return {value: name for name, value in reversed(list(values.items()))}


def argument_facts(signature: Signature, common: list[str]) -> Facts:
    parameters = signature.parameters
    facts = {f"argument {name}": parameter.category for name, parameter in parameters.items()}
    types = first_owners({name: parameters[name].element for name in common})
    shapes = first_owners({name: parameters[name].shape for name in common})
    for name in common:
        _, element, rank, shape, constant = parameters[name]
        if is_variable(element):
            element = "a variable" if types[element] == name else f"that of {types[element]}"
        if shape != ANY and not shape.startswith("["):
            shape = ANY if shapes[shape] == name else f"that of {shapes[shape]}"
        facts |= {f"{name} type": element, f"{name} rank": rank, f"{name} shape": shape, f"{name} constant": constant}
    # Files give attributes by name, so only these have an order.
    for side in ("input", "output"):
        order = [name for name in parameters if name in common and parameters[name].category.split()[0] == side]
        facts[f"order of {side}s"] = ", ".join(order) or "none"
    # The rules limit the rank of every tensor, wherever it is.
    return facts | {f"limit on {text}": limit for text, limit in signature.limits.items() if limit != "MAX_RANK"}


def columns(signature: Signature, common: list[str]) -> dict[str, str]:
    """The arguments whose types the rows give, each with its variable."""
    owners = first_owners({name: signature.parameters[name].element for name in common})
    return {name: variable for variable, name in owners.items() if any(variable in row for row, _ in signature.rows)}


def row_facts(signature: Signature, variables: Mapping[str, str], spec: Specification) -> Facts:
    options: dict[str, Need] = {}
    for row, need in signature.rows:
        key = " ".join(["row", *(f"{name}={row.get(variable, ANY)}" for name, variable in variables.items())])
        options[key] = (*options.get(key, ()), *need)
    return {key: spell_need(spec.with_host_profiles(need)) for key, need in options.items()}


def differing(xml: Facts, rules: Facts, prefix: str = "") -> Iterator[str]:
    for key in {**xml, **rules}:
        if xml.get(key) != rules.get(key):
            yield f"{prefix}{key}: the XML has {xml.get(key, 'nothing')}; the rules have {rules.get(key, 'nothing')}"


def compare_operator(name: str, xml: Signature, rules: Signature, spec: Specification) -> Iterator[str]:
    common = [argument for argument in xml.parameters if argument in rules.parameters]
    sides = [(signature, columns(signature, common)) for signature in (xml, rules)]
    shared = [argument for argument in common if all(argument in own for _, own in sides)]
    facts = [
        argument_facts(signature, common)
        | {f"{argument} in the rows": "it" for argument in own}
        | row_facts(signature, {argument: own[argument] for argument in shared}, spec)
        for signature, own in sides
    ]
    return differing(facts[0], facts[1], f"{name} ")


def compare(root: Element, version: str) -> list[str]:
    spec = specification(version)
    target = Target(spec, "", frozenset(), spec.level("none"))
    xml = {spec.operator_name(operator.findtext("name", "")): operator for operator in root.iter("operator")}
    rules = {rule.name: rule for rule in target.operator_rules()}
    lines = [*differing(xml_globals(root), rule_globals(target))]
    lines += differing(dict.fromkeys(xml, "it"), dict.fromkeys(rules, "it"), "operator ")
    for name in sorted(xml.keys() & rules.keys()):
        lines += compare_operator(name, xml_signature(xml[name]), rule_signature(rules[name]), spec)
    return lines


def unexplained(lines: list[str], listed: list[dict[str, Any]]) -> list[str]:
    """The differences that are not listed, and the listings that are out of date."""
    stale = []
    for entry in listed:
        for pattern, count in entry["differences"].items():
            matches = re.compile(".*".join(map(re.escape, pattern.split("*")))).fullmatch
            remaining = [line for line in lines if not matches(line)]
            if len(lines) - len(remaining) != count:
                stale.append(f"listed {count} times but found {len(lines) - len(remaining)}: {pattern}")
            lines = remaining
    return lines + stale


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds a tosa-VERSION*.xml for each version")
    parser.add_argument("versions", nargs="*", help="default: all")
    options = parser.parse_args()
    failed = False
    for version in options.versions or version_names():
        files = sorted(options.folder.glob(f"tosa-{version}[.-]*.xml"))
        if version not in version_names() or len(files) != 1:
            parser.error(f"expected one XML file of a known version {version} in {options.folder}, found {len(files)}")
        lines = compare(parse(files[0]).getroot(), version)
        listing = LISTS / f"{version}.yaml"
        faults = unexplained(lines, yaml.safe_load(listing.read_bytes()) if listing.exists() else [])
        print(*(f"{version}: {fault}\n" for fault in faults), sep="", end="")
        print(f"TOSA {version} against {files[0].name}: {len(lines)} differences, {len(faults)} not explained")
        failed = failed or bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
