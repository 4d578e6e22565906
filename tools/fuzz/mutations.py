"""Changes that keep a file readable, and so reach the checks behind the readers."""

from __future__ import annotations

import copy
import json
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import yaml

from tosa_verify.formats.tosa.schema import ATTRIBUTE_TABLES, ENUMS, TABLES
from tosa_verify.rulebook.language.functions import all_functions
from tosa_verify.rulebook.language.kinds import FIELDS

_INT32 = [0, 0, 1, 1, -1, -2, 2, 3, 7, 31, 32, 63, 64, 127, -128, 255, 256, 8193, 65536, 10**6, 2**31 - 1, -(2**31)]
_INTEGERS = [*_INT32, 2**31, 2**32, 10**12, 2**63 - 1, -(2**63), 2**64, 2**127, -(10**40)]
_FLOATS = ["0.0", "-0.0", "0.5", "-2.0", "3.0", "1.0e38", "1.0e999", "-1.0e999", "1.0e-320", "0x7FC00000", "0x7F800000"]
_SIZES = ["?", "?", "0", "1", "1", "2", "3", "32", "65537", "1000000", "1000000000000", "9223372036854775807"]
_ELEMENTS = [
    *["i1", "i2", "i4", "i8", "i16", "i32", "i48", "i64", "i128", "i0", "i999", "ui8", "ui16", "si8", "index", "none"],
    *["f16", "bf16", "f32", "f64", "f80", "f8E4M3FN", "f8E5M2", "f8E8M0FNU", "f6E2M3FN", "f4E2M1FN", "!tosa.mxint8"],
    *["complex<f32>", "!quant.uniform<i8:f32, 0.5:3>", "!quant.uniform<u8<1:9>:f32:0, {0.5:1, 2.0}>", "!quant.any<i4>"],
    *["!quant.uniform<f32:f32:-7, {0.0}>", "!tosa.block_scaled<BLOCK_SHAPE_32:f8E8M0FNU:f4E2M1FN>"],
    "!tosa.block_scaled<BLOCK_SHAPE_0:i8:i1>",
]
_ATTRIBUTES = [
    *[
        "true",
        '""',
        '"x"',
        "unit",
        "[]",
        "[1.5]",
        "{a = 1}",
        "@main",
        "array<i64>",
        "array<f32: 1.0>",
        "1.5",
        "() -> ()",
    ],
    *["#tosa.nan_mode<IGNORE>", "#tosa.conv_quant<input_zp = 1.5, weight_zp = [1]>", "#a.b<c>", "tensor<?xi8>"],
]
_TYPE = re.compile(r"tensor<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>|!tosa\.shape<\d+>")
_SHAPE = re.compile(r"tensor<((?:[0-9?*]+x)*)(.*)>")


def _pick(random: Random, pattern: str | re.Pattern[str], text: str) -> re.Match[str] | None:
    matches = list(re.finditer(pattern, text))
    return random.choice(matches) if matches else None


def _one(pattern: str, new: Callable[[Random, str], object]) -> Callable[[Random, str], str]:
    """Replaces one match."""

    def change(random: Random, text: str) -> str:
        match = _pick(random, pattern, text)
        return f"{text[: match.start()]}{new(random, match[0])}{text[match.end() :]}" if match else text

    return change


def _every(pattern: str, choices: Sequence[str]) -> Callable[[Random, str], str]:
    """Replaces every match that reads like one of them, so that what agreed still does."""

    def change(random: Random, text: str) -> str:
        chosen, new = _pick(random, pattern, text), random.choice(choices)
        return re.sub(pattern, lambda match: new if chosen and match[0] == chosen[0] else match[0], text)

    return change


def _odd_type(random: Random, old: str = "tensor<2xi32>") -> str:
    parts = _SHAPE.fullmatch(old)
    if not parts or random.random() < 0.05:
        return random.choice([f"!tosa.shape<{random.choice([0, 1, 2, 4, 9, 10**12])}>", "i32", "tensor<2xindex>"])
    sizes, element = parts[1].replace("*x", "").split("x")[:-1], parts[2]
    at = random.randint(0, len(sizes))
    shape = random.choice([
        ["*"], [], sizes, sizes[1:], [random.choice(_SIZES)] * random.choice([len(sizes), 64]),
        [*sizes[:at], random.choice(_SIZES), *sizes[at:]], [*sizes[:at], random.choice(_SIZES), *sizes[at + 1 :]],
    ])  # fmt: skip
    return f"tensor<{'x'.join([*shape, random.choice(_ELEMENTS) if shape is sizes else element])}>"


def _odd_literal(random: Random, type: str) -> str:
    is_float = re.search(r"[<x]b?f\d", type)
    number = "true" if type.endswith("i1>") else random.choice(_FLOATS if is_float else _INTEGERS)
    zeros = ", ".join("0" * max(1, len(re.findall(r"[\d?]x", type))))
    others = [
        "dense<>",
        f"dense<[{number}, {number}]>",
        'dense<"0x00FF80FF">',
        "dense_resource<__elided__>",
        "sparse<>",
    ]
    return random.choice([*[f"dense<{number}>"] * 8, f"sparse<[[{zeros}]], [{number}]>", *others])


def _odd_attribute(random: Random, _: str) -> str:
    type, integers = _odd_type(random), ", ".join(map(str, random.choices(_INTEGERS, k=random.randint(1, 7))))
    number = f"{random.choice([*_INTEGERS, *_FLOATS])} : {random.choice(_ELEMENTS)}"
    literal = f"{_odd_literal(random, type)} : {type}"
    return random.choice([f"array<i64: {integers}>", number, literal, *map(random.choice, (_ATTRIBUTES, _ELEMENTS))])


def _retype(random: Random, text: str) -> str:
    match = _pick(random, _TYPE, text)
    return text.replace(match[0], _odd_type(random, match[0]), random.choice([-1, -1, -1, 2])) if match else text


def _make_constant(random: Random, text: str) -> str:
    """Turns one or all of a function's arguments into constants."""
    head, opening, body = text.partition("{\n")
    arguments = list(re.finditer(rf"(%\w+): ({_TYPE.pattern})", head))
    for argument in random.sample(arguments, random.choice([1, len(arguments)])) if arguments else ():
        name, type = argument.groups()
        key = "value" if "{value =" in text or random.random() < 0.1 else "values"
        head = head.replace(argument[0], f"{name}_: tensor<1xi8>")
        body = f'{name} = "tosa.const"() <{{{key} = {_odd_literal(random, type)} : {type}}}> : () -> {type}\n{body}'
    return head + opening + body


def _use_result(random: Random, text: str) -> str:
    """Gives a result to an operator that asks for its numbers or its sign."""
    match = _pick(random, rf"return (%\w+) : ({_TYPE.pattern})\n", text)
    if not match:
        return text
    name, type = match.groups()
    use = f"tosa.{random.choice(['pow', 'intdiv', 'add'])} {name}, {name} : ({type}, {type}) -> {type}"
    return f"{text[: match.start()]}%use{len(text)} = {use}\n{text[match.start() :]}"


def _widen(random: Random, text: str) -> str:
    """Gives the fixes something to do."""
    old, new = random.choice([("f32", "f64"), ("i32", "i64"), ("i8", "!quant.uniform<i8:f32, 0.5:3>")])
    return text.replace(f"x{old}>", f"x{new}>").replace(f"<{old}>", f"<{new}>")


def _cast_result(random: Random, text: str) -> str:
    match = _pick(random, rf"(%\w+) = .* -> ({_TYPE.pattern})(?: loc.*)?\n", text)
    if not match:
        return text
    name, type = match.groups()
    other = _SHAPE.sub(rf"tensor<\1{random.choice(['f64', 'f32', 'f16', 'i64', 'i32', 'i8'])}>", type)
    own, cast = f"%own{len(text)}", f"%cast{len(text)}"
    casts = f"{cast} = tosa.cast {own} : ({type}) -> {other}\n{name} = tosa.cast {cast} : ({other}) -> {type}\n"
    return f"{text[: match.start()]}{own}{text[match.end(1) : match.end()]}{casts}{text[match.end() :]}"


def _from(choices: Sequence[object]) -> Callable[[Random, str], object]:
    return lambda random, _: random.choice(choices)


_ODD_INTEGER = _one(r"(?<![\w%.#<-])-?\d+(?![\w.])|(?<=dense<)-?\d+(?=>)", _from(_INTEGERS))
_MLIR_CHANGES = [
    *[_retype, _make_constant, _ODD_INTEGER] * 3,
    *[_every(r"(?<=[<x])\d+(?=x)", _SIZES), _use_result, _widen, _cast_result] * 2,
    _every(r"(?<=[<x ])(?:u?i|b?f)\d+\b", _ELEMENTS),
    _one(r"-?\d+\.\d*(?:e[-+]?\d+)?", _from(_FLOATS)),
    _one(r"dense<[^<>]*> : \S+>", lambda random, old: f"{_odd_literal(random, old)} :{old.partition(' :')[2]}"),
    _one(r"(?<=\w = )(?:array<[^>]*>|#[\w.]+<[^>]*>|[-\w.]+(?: : \w+)?)(?=[,}])", _odd_attribute),
    _one(r"(?<=tosa\.)\w+(?=[\" ])", _from([name.lower() for name in ATTRIBUTE_TABLES])),
    _one(r"%\w+(?=[,)])", _from(["%input", "%input1", "%output", "%0", "%arg0", "%nothing"])),
    _one(r"  .*\n", lambda random, line: line * random.choice([0, 2])),
]


def mutate_mlir(random: Random, data: bytes) -> bytes:
    text = data.decode("latin-1")
    for _ in range(random.randint(1, 4)):
        text = random.choice(_MLIR_CHANGES)(random, text)
    return text.encode("latin-1")


def _slots(tree: Any) -> Iterator[tuple[Any, Any]]:
    """Each container with each of its keys. Of a list of numbers, only the start."""
    keys = tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()
    for key in keys:
        if not (isinstance(key, int) and key > 8 and isinstance(tree[key], int)):
            yield tree, key
            yield from _slots(tree[key])


def _mutate_tree(random: Random, tree: Any, alter: Callable[[Random, Any, Any, Any], Any]) -> None:
    """`alter` is given a key, its value, and the value of a like key elsewhere."""
    for _ in range(random.randint(1, 3)):
        if not (slots := list(_slots(tree))):
            return
        holder, key = random.choice(slots)
        alike = [other[name] for other, name in slots if name == key and type(other[name]) is type(holder[key])]
        roll = random.random()
        if roll < 0.1:
            del holder[key]
        elif roll < 0.15 and isinstance(holder, list):
            holder.append(copy.deepcopy(holder[key]))
        elif roll < 0.2:
            holder[key] = random.choice([None, True, 0, 1.5, "", "\ud800", "\0", [], {}, [[]], [{}], [None]])
        else:
            holder[key] = copy.deepcopy(alter(random, key, holder[key], random.choice(alike)))


_KINDS = {field: kind for fields in TABLES.values() for field, kind in fields.items()}
_SELDOM_SET = "variable is_unranked offset size scale_type block_shape scale_data data variable_name".split()  # noqa: SIM905


def _odd_field(random: Random, key: Any) -> Any:
    kind = _KINDS.get(key, "int32")
    if kind in ENUMS:
        return random.choice([*ENUMS[kind].values(), 200])
    if kind in ("blob", "bytes"):
        return random.choices([0, 1, 127, 128, 255], k=random.choice([0, 1, 2, 4, 8, 16, 32, 300]))
    if kind == "[int32]":
        return random.choices(_INT32, k=random.choice([0, 1, 2, 3, 4, 5, 6, 64]))
    others: dict[str, Any] = {"bool": random.random() < 0.7, "string": "main", "text": 'loc("a.py":1:0)'}
    return others.get(kind, random.choice(_INT32))


def _alter_record(random: Random, key: Any, value: Any, alike: Any) -> Any:
    if isinstance(value, dict) and "op" in value:
        name = random.choice(list(ATTRIBUTE_TABLES))
        table = ATTRIBUTE_TABLES[name]
        fields = {field: _odd_field(random, field) for field in TABLES[table]}
        return {**value, "op": name, "attribute_type": table, "attribute": fields}
    if isinstance(value, dict) and "type" in value:
        return {**value, **{field: _odd_field(random, field) for field in random.sample(_SELDOM_SET, 2)}}
    is_name = isinstance(value, str) and _KINDS.get(key) not in ENUMS
    is_nested = isinstance(value, dict) or _KINDS.get(key, "").startswith(("[T", "[s"))
    return alike if is_name or is_nested else _odd_field(random, key)


def mutate_document(random: Random, data: bytes) -> Any:
    """A graph's JSON as Python data, changed. Raises ValueError on anything but strict JSON."""
    document = json.loads(data)
    _mutate_tree(random, document, _alter_record)
    return document


def mutate_word(random: Random, data: bytes) -> bytes:
    """Changes what is likely an offset, a length or a size in a flatbuffer."""
    at = random.randrange(max(1, len(data) // 4)) * 4
    word = random.choice([*_INT32, -at, len(data) - at, 4 * random.randint(-at // 4, (len(data) - at) // 4)])
    return data[:at] + struct.pack("<i", word) + data[at + 4 :]


def _odd_expression(random: Random, names: Sequence[str], depth: int) -> str:
    if depth == 0:
        atoms = [
            *map(str, random.sample(_INTEGERS, 3)),
            "1.5",
            "1e999",
            "'i8'",
            "[]",
            "true",
            "range(65536)",
            "1 << 8000",
        ]
        return random.choice(random.choice([atoms, names, ["inputs", "inputs[0]", "outputs[0]", "op"]]))
    a, b, c = (_odd_expression(random, names, random.randrange(depth)) for _ in range(3))
    name = random.choice(sorted(all_functions()))
    call = f"{name}({', '.join([a, b, c, a][: random.choice(all_functions()[name].argument_counts[:3])])})"
    symbol = random.choice(["+", "-", "*", "//", "%", "<<", ">>", "&", "==", "<", "in", "and", "or"])
    return random.choice([
        call, call, call, f"({a} {symbol} {b})", f"({a}).{random.choice(sorted(FIELDS))}", f"({a})[{b}]",
        f"({a})[{b}:{c}]", f"[{a}, {b}]", f"[{a} for x in {b}]", f"[[x, y] for x, y in {a} if {b}]", f"-({a})",
    ])  # fmt: skip


_EXPRESSION_KEYS = ("require", "when", "computes", "range")
_WORDS = ["i8", "shape", "T", "op", "inputs", "ints", "constant", "number", "always", "binary", "main", "all", "1.1"]


def _alter_rule(random: Random, key: Any, value: Any, alike: Any) -> Any:
    if isinstance(value, dict) and "require" in value:
        key = random.choice(["require", "message", "each", "when"])
        return {**value, "require": False, key: _alter_rule(random, key, str(value["require"]), "")}
    if not isinstance(value, str):
        return random.choice(_INTEGERS) if isinstance(value, int) else alike
    names = [name for name in re.findall(r"(?<![.'])\b[A-Za-z_]\w*\b(?!\()", value) if len(name) > 3] or ["op"]
    expression = _odd_expression(random, names if key in _EXPRESSION_KEYS else ["op"], random.randint(1, 3))
    special = {
        "message": f"{{{expression}}}",
        "each": f"x in {expression}",
        **dict.fromkeys(_EXPRESSION_KEYS, expression),
    }
    return special.get(key) or random.choice([alike, expression, random.choice(_WORDS), random.choice(names)])


def to_yaml(document: Any) -> bytes:
    return b"---\n" + yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False, width=9999).encode()


def mutate_rules(random: Random, data: bytes) -> bytes:
    """Raises ValueError or YAMLError where there is no YAML to change, or the change cannot be written."""
    document = yaml.load(data, yaml.CSafeLoader)
    _mutate_tree(random, document, _alter_rule)
    return to_yaml(document)
