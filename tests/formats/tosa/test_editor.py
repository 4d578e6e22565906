"""The JSON editor writes whatever a revision holds, and the result reads back as that revision."""

import io
import json
import random
from pathlib import Path

import pytest

from tests.fixes.support import fix
from tests.formats.tosa.samples import block, document, model, operator, read_bytes, tensor
from tosa_verify.formats.io.content import Content
from tosa_verify.formats.tosa.json import FORMAT
from tosa_verify.graph import elements
from tosa_verify.graph.constants import Constant, Splat
from tosa_verify.graph.edits import Change, Edit
from tosa_verify.graph.model import Operator, Value
from tosa_verify.graph.revision import Revision
from tosa_verify.graph.types import Type, shape_type
from tosa_verify.graph.use_def import UseDef

DATA = Path(__file__).parents[2] / "data" / "tosa"
F32 = Type("f32", (2,))


def meaning(graph):
    """Describes a graph without the names of its values, and without the IDENTITY that only gives a name."""
    numbers, lines = {}, []
    for each in graph.blocks():
        lines.append(
            [(numbers.setdefault(value, len(lines) + at / 100), value.type) for at, value in enumerate(each.inputs)]
        )
        for op in each.operators:
            if op.name == "IDENTITY":
                numbers[op.results[0]] = numbers[op.operands[0]]
                continue
            numbers.update({value: len(lines) + at / 100 for at, value in enumerate(op.results)})
            attributes = {k: elements.expand(v) if isinstance(v, Constant) else v for k, v in op.attributes.items()}
            lines.append((op.name, [numbers[v] for v in op.operands], [v.type for v in op.results], attributes))
        lines.append([numbers[value] for value in each.outputs])
    return graph.version, lines


def edited(written, change, **style):
    """Returns the JSON after `change(revision, main)`, which may give an Edit."""
    content = Content(io.BytesIO(json.dumps(written, **style).encode()))
    revision = Revision(FORMAT.read(content)[0])
    if edit := change(revision, revision.graph.functions[0]):
        Change(revision.graph, UseDef(revision.graph), [edit], lambda operator: True).make()
        revision.record([edit])
    text = b"".join(FORMAT.edit(content, [revision], io.BytesIO()).content.chunks())
    graph = read_bytes(text)
    assert meaning(graph) == meaning(revision.graph)
    assert {fault.rule for fault in graph.reader_findings} <= {"file/handed-on-input"}
    return json.loads(text)


def main_of(written):
    return written["regions"][0]["blocks"][0]


def chain():
    operators = [operator("ABS", ["x"], ["a"]), operator("EXP", ["a"], ["b"]), operator("LOG", ["b"], ["y"])]
    return document(block("main", operators, map(tensor, "xaby"), ["x"], ["y", "b"]))


def replacing(old, *new):
    edit = Edit()
    edit.inserted, edit.retired = dict.fromkeys(new, old), [old]
    edit.replaced = {old.results[0]: new[-1].results[0]}
    edit.stands_for = {new[-1].results[0]: old.results[0]}
    return edit


@pytest.mark.parametrize("style", [{}, {"indent": 2}, {"indent": "\t", "sort_keys": True}])
def test_new_operators_may_have_attributes_several_results_and_any_constant(style):
    def change(revision, main):
        size, real, imaginary, y = Value("", shape_type(1)), Value("", F32), Value("", F32), Value("", F32)
        return replacing(
            main.operators[1],
            Operator("CONST_SHAPE", [], [size], {"values": Splat(Type("index", (1,)), 2)}),
            Operator("FFT2D", main.inputs * 2, [real, imaginary], {"inverse": True, "local_bound": False}),
            Operator("RESHAPE", [imaginary, size], [y], {}),
        )

    assert main_of(edited(chain(), change, **style))["outputs"] == ["y", "b"]


def test_an_input_is_reshaped_or_removed_and_the_version_changed():
    written = chain()
    main_of(written)["tensors"] += [tensor("unused"), tensor("any", is_unranked=True)]
    main_of(written)["inputs"] += ["unused", "any"]

    def change(revision, main):
        revision.graph.version = "1.1"
        del main.inputs[1]
        main.inputs[1].type = Type("i8", (3, None))

    main = main_of(edited(written, change))
    assert (main["inputs"], [each["name"] for each in main["tensors"]]) == (["x", "any"], [*"xaby", "any"])


def test_a_tensor_of_a_type_that_the_format_lacks_can_be_given_its_shape():
    odd = {"block_shape": "BLOCK_SHAPE_32"}
    tensors = [tensor("x", (32,)), tensor("y", (), is_unranked=True, **odd)]
    written = document(block("main", [operator("CAST", ["x"], ["y"])], tensors, ["x"], ["y"]))

    def change(revision, main):
        main.outputs[0].type = main.outputs[0].type._replace(shape=(32,))

    assert main_of(edited(written, change))["tensors"][1] == tensor("y", (32,), is_unranked=None, **odd)


def test_a_variable_and_a_region_are_retyped():
    def change(revision, main):
        (variable,) = revision.graph.declarations.operators
        variable.attributes = {**variable.attributes, "var_shape": (400,), "type": "i16"}
        main.operators[4].results[0].type = main.operators[-1].regions[0].inputs[0].type = Type("i16", (400,))

    assert main_of(edited(model(), change))["operators"] == main_of(model())["operators"]


def test_an_operator_that_writes_a_variable_is_split():
    def change(revision, main):
        transpose = main.operators[4]
        half, whole = (Value("", transpose.results[0].type) for _ in range(2))
        first = Operator("REVERSE", transpose.operands, [half], {"axis": 1})
        return replacing(transpose, first, Operator("TRANSPOSE", [half], [whole], {"perms": (0, 1)}))

    assert main_of(edited(model(), change))["operators"][-2]["outputs"] == ["state"]


def test_a_region_goes_with_its_operator():
    def change(revision, main):
        edit, branch = Edit(), main.operators[-1]
        edit.replaced, edit.retired = {branch.results[0]: branch.operands[1]}, [branch]
        return edit

    assert edited(model(), change)["regions"][1]["blocks"] == []


def test_every_operator_may_go_and_the_outputs_keep_their_names():
    def change(revision, main):
        edit = Edit()
        edit.replaced, edit.retired = dict.fromkeys(main.outputs, main.inputs[0]), list(main.operators)
        return edit

    main = main_of(edited(chain(), change, indent=1))
    assert main["operators"] == [operator("IDENTITY", ["x"], ["y"]), operator("IDENTITY", ["x"], ["b"])]


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_read_back(seed):
    generator = random.Random(seed)
    names, operators = ["x", "state"], []
    for index in range(6):
        result = generator.choice([f"t{index}", f"t{index}", f"fixed_f32_{index}", "state"])
        operators.append(operator("ADD", generator.choices(names, k=2), [result]))
        names += [result] * (result != "state")
    tensors = [tensor(name, variable=name == "state") for name in names]
    generator.shuffle(tensors)
    outputs = generator.choices([name for name in names if name not in ("x", "state")], k=3)

    def change(revision, main):
        edit = Edit()
        for old in generator.sample([op for op in main.operators if op.name == "ADD"], 3):
            new = Operator("MAXIMUM", old.operands, [Value("", F32)], {"nan_mode": "IGNORE"})
            kind = generator.choice(["bypass", "replace", "redirect"])
            if kind != "bypass":
                edit.inserted[new] = old
            if kind == "redirect":
                edit.redirected[main, generator.randrange(len(main.outputs))] = new.results[0]
                continue
            edit.replaced[old.results[0]] = old.operands[0] if kind == "bypass" else new.results[0]
            edit.stands_for.update({new.results[0]: old.results[0]} if generator.random() < 0.5 else {})
            edit.retired.append(old)
        return edit

    written = document(block("main", operators, tensors, ["x"], list(dict.fromkeys(outputs))))
    main = main_of(edited(written, change, indent=generator.choice([None, 2])))
    assert (main["inputs"], main["outputs"]) == (["x"], main_of(written)["outputs"])


def test_an_offered_fix_is_written():
    fixed = fix((DATA / "offered_then_refused.json").read_bytes(), unsafe=True)
    assert fixed.fixes and not fixed.left


@pytest.mark.parametrize("unsafe", [False, True])
def test_outputs_of_a_chain_of_casts_keep_their_names(unsafe):
    fixed = fix((DATA / "output_renamed.json").read_bytes(), unsafe=unsafe)
    assert fixed.fixes and main_of(json.loads(fixed.text))["outputs"] == ["y", "z"]
