"""Symbols, variables, aliases and resources belong to their module and to their part of a file."""

import pytest

from tests.fixes.support import fix, mlir
from tests.formats.mlir.samples import T, function, numbers, read, read_all, refusal
from tests.support import rules_broken

SPLIT = "\n// -----\n"
MAIN = function("")
CALL = function(f"call @helper(%x) : ({T}) -> ()")
HELPER = f"func.func private @helper(%x: {T}) {{ return }}\n"


def dump(name):
    return f"// -----// IR Dump After {name} ({name.lower()}) //----- //\n"


@pytest.mark.parametrize(
    ("text", "members"),
    [
        (MAIN, [None]),
        (f"module @outer {{ module @inner {{ {MAIN} }} }}", [None]),
        (f"module {{ {CALL}{SPLIT}{HELPER} }}", [None]),
        (f"{CALL}// ---------- helpers\n{HELPER}", [None]),
        (f"// a comment{SPLIT}{MAIN}{SPLIT}", [None]),
        (f"module @a {{ {MAIN} }} module {{ {MAIN} }}", ["a", "module2"]),
        (f"module @a {{ {MAIN} }} module @a {{ {MAIN} }}", ["module1", "module2"]),
        (MAIN + SPLIT + MAIN, ["part1", "part2"]),
        ((MAIN + SPLIT + MAIN).replace("\n", "\r\n"), ["part1", "part2"]),
        (dump("CSE") + MAIN + dump("Canonicalizer") + MAIN, ["part1", "part2"]),
        (f"{MAIN}{SPLIT}module @a {{ {MAIN} }} module @b {{ {MAIN} }}", ["part1", "part2/a", "part2/b"]),
    ],
)
def test_each_module_of_each_part_is_a_graph(text, members):
    assert [graph.member for graph in read_all(text)] == members
    assert rules_broken(text) == []


@pytest.mark.parametrize("joined", ["{}" + SPLIT + "{}", "module {{ {} }} module {{ {} }}", "{} module {{ {} }}"])
def test_a_symbol_is_not_seen_from_elsewhere(joined):
    assert rules_broken(joined.format(CALL, HELPER)) == ["graph/unknown-function"]
    reads = function(f"%v = tosa.variable_read @v : {T}")
    declares = f"tosa.variable @v = dense<0.0> : {T}\n"
    assert rules_broken(joined.format(reads, declares), "--extension variable") == ["variable/undeclared"]


def test_a_call_cannot_name_another_module():
    assert rules_broken(CALL.replace("@helper", "@other::@helper") + HELPER) == ["graph/unknown-function"]


def test_aliases_end_with_their_part():
    first, second = (f"!t = tensor<{size}xf32>\n" + function("", "%x: !t") for size in (1, 2))
    assert [graph.functions[0].inputs[0].type.shape for graph in read_all(first + SPLIT + second)] == [(1,), (2,)]
    assert "!t is not defined" in str(refusal(first + SPLIT + function("", "%x: !t")))
    located = function(f"%0 = tosa.abs %x : ({T}) -> {T} loc(#here)")
    graphs = read_all(SPLIT.join(f'{located}#here = loc("m.py":{line}:0)' for line in (1, 2)))
    assert [graph.source.origin(graph.functions[0].operators[0]).source for graph in graphs] == ["m.py:1", "m.py:2"]
    assert "#here is not defined" in str(refusal(f"{located}{SPLIT}{MAIN}#here = loc(unknown)"))


def test_a_module_inherits_what_the_one_around_it_declares():
    target = 'specification_version = "1.1.draft", level = none, profiles = [pro_int], extensions = [mx_common, bf16]'
    inner = f'module @a {{ {MAIN} }} module @b attributes {{tosa.fbs_version = "1.0.2d"}} {{ {MAIN} }}'
    a, b, c = read_all(
        f"module attributes {{tosa.target_env = #tosa.target_env<{target}>}} {{ {inner} }} module {{ {MAIN} }}"
    )
    assert (a.version, b.version, c.version) == ("1.1", "1.0", None)
    assert (a.declared_target, c.declared_target) == ((("pro-int",), ("mx-common", "bf16"), "none"), None)


@pytest.mark.parametrize(
    ("signature", "inputs", "outputs"),
    [
        (f"(%x: {T}, %y: {T}) -> {T}", [], []),
        (f'(%x: {T} {{tosa.tensor_name = "a"}}, %y: {T}) -> ({T} {{tosa.tensor_name = "c"}})', ["a", "input-1"], ["c"]),
        (f'(%x: {T}, %y: {T}) -> ({T} {{tf_saved_model.index_path = ["c", 0]}})', [], ["c.0"]),
        (f'(%x: {T}, %y: {T}) -> {T} attributes {{tf.entry_function = {{inputs = "a:0,b:0"}}}}', ["a:0", "b:0"], []),
    ],
)
def test_names_of_inputs_and_outputs(signature, inputs, outputs):
    (main,) = read(f"func.func @main{signature} {{ return %x : {T} }}").functions
    assert (list(main.input_names), list(main.output_names)) == (inputs, outputs)


def with_weight(digits):
    body = "%0 = const dense_resource<w> : <1xf64>\n%1 = tosa.cast %0 : (<1xf64>) -> <1xf32>\nreturn %1 : <1xf32>"
    trailer = f'{{-# dialect_resources: {{builtin: {{w: "0x08000000{digits}"}}}} #-}}'
    return mlir(f"func.func @main() -> <1xf32> {{\n{body}\n}}\n") + trailer


def weights(data):
    return [numbers(graph.functions[0].operators[0].attributes["values"]) for graph in read_all(data)]


def test_each_part_has_its_own_resource_of_one_name():
    assert weights(fix(with_weight("000000000000F03F") + SPLIT + with_weight("0000000000000040")).data) == [[1], [2]]


def test_modules_of_one_part_share_a_resource_that_only_one_of_them_narrows():
    narrows, _, trailer = with_weight("0000000000000040").partition("{-#")
    keeps = mlir("func.func @main() -> <1xf64> {\n%0 = const dense_resource<w> : <1xf64>\nreturn %0 : <1xf64>\n}")
    assert weights(fix(f"module {{ {narrows} }}\nmodule {{ {keeps} }}\n{{-#{trailer}").data) == [[2], [2]]


def test_a_second_main_is_as_public_as_the_first():
    main = mlir(
        "func.func @main(%x: <1xf64>) -> <1xf32> {\n%0 = tosa.cast %x : (<1xf64>) -> <1xf32>\nreturn %0 : <1xf32>\n}"
    )
    assert fix(main + SPLIT + main).fixes == ()
    assert "f64" not in fix(main + SPLIT + main, unsafe=True).text


def test_helpers_of_one_name_are_each_fixed_with_their_own_callers():
    module = mlir("""module {
      func.func @main() -> <1xf32> {
        %0 = const dense<0.1> : <1xf64>
        %1 = func.call @h(%0) : (<1xf64>) -> <1xf32>
        return %1 : <1xf32>
      }
      func.func private @h(%x: <1xf64>) -> <1xf32> {
        %d = tosa.OP : (<1xf64>) -> <1xf64>
        %0 = tosa.cast %d : (<1xf64>) -> <1xf32>
        return %0 : <1xf32>
      }
    }\n""")
    fixed = fix(module.replace("OP", "exp %x") + module.replace("OP", "identity %x"), unsafe=True)
    assert (fixed.left, "f64" in fixed.text, len(read_all(fixed.data))) == ([], False, 2)
