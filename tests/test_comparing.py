"""--compare runs two graphs, and says whether, where and by how much they part."""

import json

import numpy as np
import pytest

import tosa_verify
from tests.fixes.support import mlir
from tests.graphs import GOOD, chain, files, put
from tosa_verify.checks import comparison
from tosa_verify.reports import FORMATS


def network(layers=6, element="f32", changed=None, prefix="v", weight_change=0.0):
    """Returns residual layers of 6 lines each, from line 3. In the layer `changed`, the TANH is a SIGMOID."""
    random, x, t = np.random.default_rng(0), "%x", f"<1x4x16x{element}>"
    square, one = f"<1x16x16x{element}>", f"<1x{element}>"
    lines = [f"func.func @main(%x: {t}) -> {t} {{", f"%zero = const dense<0.0> : <1x{element}>"]
    for layer in range(layers):
        weights = (random.standard_normal((1, 16, 16)) / 4 + weight_change * (layer == 2)).round(4).tolist()
        w, p, a, n, s, y = (f"%{prefix}{6 * layer + step}" for step in range(6))
        lines += [
            f"{w} = const dense<{weights}> : {square}",
            f"{p} = tosa.matmul {x}, {w}, %zero, %zero : ({t}, {square}, {one}, {one}) -> {t}",
            f"{a} = tosa.{'sigmoid' if layer == changed else 'tanh'} {p} : ({t}) -> {t}",
            f"{n} = tosa.reverse {a} {{axis = 2 : i32}} : ({t}) -> {t}",
            f"{s} = tosa.add {n}, {x} : ({t}, {t}) -> {t}",
            f"{y} = tosa.identity {s} : ({t}) -> {t}",
        ]
        x = y
    return mlir("\n".join([*lines, f"return {x} : {t}", "}\n"]))


def errors(graph, reference, **options):
    report = tosa_verify.compare(graph, reference, **options)
    return [(each.location.line, each.message) for each in report.diagnostics if each.severity == "error"]


@pytest.mark.parametrize("emit", ["mlir", "json", "tosa"])
def test_a_graph_equals_itself_in_every_format(emit):
    other = tosa_verify.fix(network(), emit=emit).content
    for report in (tosa_verify.compare(other, network()), tosa_verify.compare(network(), other)):
        (found,) = report.comparisons
        assert (report.passed, found.changes, found.outputs[0].largest_absolute_change) == (True, (), 0)
        assert [layer.error for layer in found.layers] == [0] * 30


@pytest.mark.parametrize(
    "reference",
    [
        network(),
        network(prefix="other"),
        network(element="f64", prefix="other"),
        network(element="f16", prefix="other"),
    ],
    ids=["same names", "other names", "f64", "f16"],
)
def test_a_changed_operator_is_found_on_its_line(reference):
    report = tosa_verify.compare(network(changed=3), reference)
    (found,) = report.diagnostics
    assert (found.rule, found.location.line, found.op) == ("run/graphs-differ", 23, "SIGMOID")
    (jump,) = [layer for layer in report.comparisons[0].layers if layer.is_jump]
    assert jump.location.line == 23
    assert max(layer.error for layer in report.comparisons[0].layers if layer.location.line < 23) < 0.01


def test_a_changed_weight_is_found_at_its_constant():
    assert [line for line, _ in errors(network(weight_change=0.01), network(prefix="other"))] == [15]


def test_an_operator_that_now_does_nothing_is_found():
    graph = network().replace("tosa.tanh %v19", "tosa.identity %v19")
    assert [line for line, _ in errors(graph, network())] == [23]


def test_one_wrong_element_among_many_is_found():
    def graph(bound):
        return mlir(f"""func.func @main(%x: <100000xi32>) -> <100000xi32> {{
  %a = tosa.abs %x : (<100000xi32>) -> <100000xi32>
  %k{bound} = const dense<{bound}> : <1xi32>
  %b{bound} = tosa.minimum %a, %k{bound} : (<100000xi32>, <1xi32>) -> <100000xi32>
  %c = tosa.bitwise_not %b{bound} : (<100000xi32>) -> <100000xi32>
  return %c : <100000xi32>
}}""")

    x = np.arange(100_000) % 7 + 500 * (np.arange(100_000) == 54_321)
    assert [line for line, _ in errors(graph(100), graph(200), inputs=[x])] == [4]


def test_rounding_passes_and_is_blamed_on_no_one_operator_where_it_may_not():
    narrow, wide = network(element="f16"), network()
    report = tosa_verify.compare(narrow, wide)
    (found,) = report.comparisons
    assert (report.passed, 1e-4 < found.outputs[0].share < 1e-2) == (True, True)
    assert ("interface", "input 0", "tensor<1x4x16xf32>", "tensor<1x4x16xf16>") in found.changes
    ((_, message),) = errors(narrow, wide, rtol=0, atol=1e-5)
    assert "no one operator is to blame" in message
    assert errors(narrow, wide, atol=found.outputs[0].passing_atol, rtol=0) == []


def test_a_sum_that_cancels_is_not_blamed():
    def graph(element):
        t, row = f"<8x64x{element}>", f"<8x1x{element}>"
        return mlir(f"""func.func @main(%x: {t}) -> {t} {{
  %a = tosa.tanh %x : ({t}) -> {t}
  %b = tosa.add %a, %x : ({t}, {t}) -> {t}
  %c = tosa.sub %b, %x : ({t}, {t}) -> {t}
  %noise = tosa.sub %c, %a : ({t}, {t}) -> {t}
  %sum = tosa.reduce_sum %noise {{axis = 1 : i32}} : ({t}) -> {row}
  %y = tosa.add %b, %sum : ({t}, {row}) -> {t}
  return %y : {t}
}}""")

    ((_, message),) = errors(graph("f32"), graph("f64"), rtol=0, atol=0)
    assert "no one operator is to blame" in message


def test_what_changed_is_listed():
    (found,) = tosa_verify.compare(network(5), network()).comparisons
    changes = {(each.kind, each.what): (each.before, each.after) for each in found.changes}
    assert changes["operators", "MATMUL"] == (6, 5)
    assert changes["size", "MACs"] == (6 * 1024, 5 * 1024)
    (found,) = tosa_verify.compare(chain("abs", "tensor<4xbf16>"), GOOD).comparisons
    assert [("bf16" in each.before, "bf16" in each.after) for each in found.changes if each.kind == "target"] == [
        (False, True)
    ]


def test_a_quantised_graph_is_compared_through_its_scale():
    quantised = chain("identity", "tensor<64x!quant.uniform<i8:f32, 0.25:-3>>")
    real = chain("identity", "tensor<64xf32>")
    x = np.linspace(-10, 10, 64)
    for graph, reference in ((quantised, real), (real, quantised)):
        assert errors(graph, reference) == []
        (found,) = tosa_verify.compare(graph, reference, inputs=[x]).comparisons
        assert 0.4 < found.outputs[0].steps <= 0.5
    assert errors(quantised.replace("0.25:-3", "0.125:5"), quantised, inputs=[x]) == []
    assert len(errors(quantised, chain("abs", "tensor<64xf32>"))) == 1


def test_inputs_and_outputs_are_paired_by_name():
    def graph(first, second):
        head = ", ".join(f'%{name}: <2xf32> {{tf_saved_model.index_path = ["{name}"]}}' for name in (first, second))
        return mlir(f"""func.func @main({head}) -> <2xf32> {{
  %y = tosa.sub %a, %b : (<2xf32>, <2xf32>) -> <2xf32>
  return %y : <2xf32>
}}""")

    assert errors(graph("a", "b"), graph("b", "a")) == []


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        (chain("abs", "tensor<5xf32>"), "cannot take the same inputs"),
        (chain("abs", "tensor<3xf32>"), "cannot take the same inputs"),
        (
            GOOD.replace("-> tensor<4xf32> {", "-> (tensor<4xf32>, tensor<4xf32>) {").replace(
                "%v1 :", "%v1, %v1 : tensor<4xf32>,"
            ),
            "has 2",
        ),
        (GOOD.replace("tosa.abs", "math.unknown"), "the other graph cannot be run"),
    ],
)
def test_graphs_that_cannot_be_compared_fail(reference, words):
    ((_, message),) = errors(GOOD, reference)
    assert words in message


def test_every_module_and_public_function_is_compared():
    second = GOOD.replace("@main", "@second")
    wrong = second.replace("abs", "exp")
    assert [line for line, _ in errors(GOOD + wrong, GOOD + second)] == [6]
    assert [line for line, _ in errors(f"{GOOD}// -----\n{wrong}", f"{GOOD}// -----\n{second}")] == [7]
    assert [each.rule for each in tosa_verify.compare(GOOD + second, GOOD).diagnostics] == ["run/skipped"]
    assert ("second", None) in [each[2:] for each in tosa_verify.compare(GOOD, GOOD + second).comparisons[0].changes]
    assert tosa_verify.compare(f"{GOOD}// -----\n{second}", GOOD).status == "unreadable"


def test_a_fault_is_found_inside_a_function():
    def graph(operator):
        call = GOOD.replace("tosa.abs %v0", "func.call @f(%v0)")
        return call + chain(operator, "tensor<4xf32>").replace("@main", "private @f")

    assert [line for line, _ in errors(graph("exp"), graph("abs"))] == [6]


def test_a_long_graph_keeps_its_jump_among_fewer_layers(monkeypatch):
    monkeypatch.setattr(comparison, "_MAX_LAYERS", 4)
    layers = tosa_verify.compare(network(changed=3), network()).comparisons[0].layers
    assert (len(layers), [layer.location.line for layer in layers if layer.is_jump]) == (4, [23])


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_shows_the_difference(format, cli):
    result = cli("--compare", put("old.mlir", network()), "--format", format, put("new.mlir", network(changed=3)))
    assert (result.code, "run/graphs-differ" in result.out) == (1, True)


def test_the_figures_are_in_the_text_and_in_json(cli):
    arguments = "--compare", put("old.mlir", network()), put("new.mlir", network(changed=3))
    text = cli(*arguments).out
    for words in ("SIGMOID from 0 to 1", "signal to noise", "cosine", "top class", "(SIGMOID, the jump)", "--atol"):
        assert words in text
    (found,) = files(cli(*arguments, "--format", "json"))["new.mlir"]["comparisons"]
    assert (found["kind"], found["file"], found["outputs"][0]["is_within_tolerance"]) == ("file", "old.mlir", False)
    assert [layer["location"]["line"] for layer in found["layers"] if layer["is_jump"]] == [23]
    json.dumps(found, allow_nan=False)


def test_a_quiet_report_has_no_figures_for_a_file_that_passes(cli):
    assert cli("--quiet", "--compare", put("g.mlir", GOOD), "g.mlir").out == ""


def test_a_configuration_names_the_file_and_random_inputs(cli):
    put("project/old.mlir", chain("exp", "tensor<4xf32>"))
    put("project/tosa-verify.toml", 'random-inputs = true\n[[overrides]]\npaths = "a.mlir"\ncompare = "old.mlir"\n')
    paths = put("project/a.mlir", GOOD), put("project/b.mlir", GOOD)
    reports = files(cli("--config", "project/tosa-verify.toml", "--format", "json", *paths)).values()
    assert [(each["status"], each["has_random_inputs"]) for each in reports] == [("fail", True), ("pass", True)]


def test_the_fixed_graph_is_what_is_compared(cli, folder):
    put("old.mlir", GOOD)
    arguments = "--unsafe-fixes", "--compare", "old.mlir", "--fix-output"
    assert cli(*arguments, "new.mlir", put("a.mlir", chain("abs", "tensor<4xf64>"))).code == 0
    assert cli(*arguments, "new.mlir", put("b.mlir", chain("exp", "tensor<4xf64>"))).code == 1
    assert "would be overwritten" in cli(*arguments, "old.mlir", "a.mlir").err


@pytest.mark.parametrize("content", [None, "func.func @main(", '{"name": "no graph"}'])
def test_a_bad_file_to_compare_with_is_named(content, cli):
    name = "old.json" if content is None else put("old.json", content)
    result = cli("--compare", name, put("models/g.mlir", GOOD).rpartition("/")[0])
    assert (result.code, "cannot compare with old.json" in result.out) == (2, True)


def test_an_operator_that_does_nothing_is_found_without_names():
    graph = network().replace("tosa.tanh %v19", "tosa.identity %v19")
    assert [line for line, _ in errors(graph, network(prefix="other"))] == [23]


def test_a_constant_that_differs_harmlessly_is_not_blamed():
    def graph(least, operator):
        return mlir(f"""func.func @main(%x: <32xi32>) -> <32xi32> {{
  %least = const dense<{least}> : <1xi32>
  %a = tosa.maximum %x, %least : (<32xi32>, <1xi32>) -> <32xi32>
  %b = tosa.{operator} %a : (<32xi32>) -> <32xi32>
  %y = tosa.maximum %b, %least : (<32xi32>, <1xi32>) -> <32xi32>
  return %y : <32xi32>
}}""")

    assert [line for line, _ in errors(graph(-1000, "abs"), graph(-9999, "bitwise_not"))] == [4]


def test_integers_without_a_scale_are_not_blamed_on_an_operator():
    floats = mlir(
        "func.func @main(%x: <8xf32>) -> <8xf32> {\n%y = tosa.tanh %x : (<8xf32>) -> <8xf32>\nreturn %y : <8xf32>\n}"
    )
    integers = floats.replace("f32", "i8").replace("tanh", "bitwise_not")
    for graph, reference in ((floats, integers), (integers, floats)):
        report = tosa_verify.compare(graph, reference)
        assert ([each.rule for each in report.diagnostics], report.comparisons[0].outputs) == (["run/no-scale"], ())


@pytest.mark.parametrize(("expected", "rule"), [(0.25, "run/no-scale"), (7.0, "run/output-differs")])
def test_fractions_are_not_compared_with_integers_that_have_no_scale(expected, rule):
    graph = mlir("func.func @main(%x: <1xi8>) -> <1xi8> {\nreturn %x : <1xi8>\n}")
    report = tosa_verify.verify(graph, inputs={"in0": np.int8([3]), "out0": np.float32([expected])})
    assert [each.rule for each in report.diagnostics] == [rule]
