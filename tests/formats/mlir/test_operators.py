import pytest

from tests.formats.mlir.samples import GENERIC, LLVM_22, LLVM_24, T, faults, function, operators, outline, read, refusal
from tosa_verify.errors import NotAGraphError, UnreadableError
from tosa_verify.graph.model import CALL, Scalar
from tosa_verify.graph.types import Type

PAIR = Type("f32", (2,))


def test_the_generic_form_gives_the_graph_that_it_says():
    graph = read(GENERIC)
    (main,) = graph.functions
    constant, maximum, transpose, variable, loop, conditional, write = main.operators
    assert (graph.version, main.name, graph.reader_findings) == ("1.0", "main", [])
    assert graph.declarations.operators[0].attributes == {"name": "a/b", "type": "f32", "var_shape": (2,)}
    assert (maximum.name, maximum.attributes) == ("MAXIMUM", {"nan_mode": "IGNORE"})
    assert maximum.operands == [main.inputs[0], *constant.results]
    assert transpose.attributes == {"perms": (0,)}
    assert conditional.operands == [loop.results[1], *variable.results]
    assert write.operands == [loop.results[0]]
    assert loop.regions[1].outputs == loop.regions[1].inputs
    call = conditional.regions[1].operators[0]
    assert (call.name, call.attributes) == (CALL, {"callee": "other"})
    assert main.outputs == conditional.results


@pytest.mark.parametrize(
    "text",
    [
        LLVM_22,
        LLVM_24,
        GENERIC.replace("<{nan", "{nan").replace("IGNORE>}>", "IGNORE>}"),
        GENERIC.replace("#tosa.nan_mode<IGNORE>", '"IGNORE"'),
        GENERIC.replace("#tosa.nan_mode<IGNORE>", "#tosa<nan_mode IGNORE>"),
        GENERIC.replace("\n", " "),
        GENERIC.replace(" : (", "\n : (").replace(" loc(", "\n loc("),
        LLVM_22.replace("variable_read", "variable.read").replace("variable_write", "variable.write"),
        "\ufeff" + LLVM_24.replace("\n", "\r\n"),
    ],
    ids=["22", "24", "16", "string", "verbose", "one-line", "wrapped", "19", "windows"],
)
def test_every_spelling_gives_the_same_graph(text):
    assert outline(read(text)) == outline(read(GENERIC))


def test_equal_operators_share_attributes_and_types():
    first, second = operators("\n".join(f"%{n} = tosa.op %x {{axis = 0 : i32}} : ({T}) -> {T}" for n in range(2)))
    assert first.attributes == {"axis": Scalar(0, "i32")}
    assert first.attributes is second.attributes
    assert first.results[0].type is second.results[0].type


@pytest.mark.parametrize(
    "written",
    [
        "tosa.cond_if %c {\n} else {\n} {a.b = 2}",
        "tosa.cond_if %c : tensor<i1> -> () {\n tosa.yield : \n} else {\n tosa.yield {a.b} : \n}",
        f"%0 = tosa.cond_if %c -> ({T}) {{ tosa.yield %x : {T} }} else {{ tosa.yield %x : {T} }}",
        f"%0 = tosa.cond_if %c : tensor<i1> -> {T} {{ tosa.yield %x : {T} }} else {{ tosa.yield %x : {T} }}",
    ],
)
def test_conditionals_with_no_block_arguments(written):
    graph = read(function(written, f"%c: tensor<i1>, %x: {T}"))
    condition, captured = graph.functions[0].inputs
    (conditional,) = graph.functions[0].operators
    assert (graph.reader_findings, conditional.operands) == ([], [condition])
    assert [region.outputs for region in conditional.regions] == [[captured] * len(conditional.results)] * 2


@pytest.mark.parametrize(
    "written",
    [
        "tosa.variable @v = dense<1> : tensor<2x2xi8>",
        '"tosa.variable"() <{name = "v", type = tensor<2x2xi8>, initial_value = dense<1> : tensor<2x2xi8>}> : () -> ()',
        '"tosa.variable"() <{sym_name = "v", type = i8, var_shape = dense<2> : tensor<2xindex>,'
        " initial_value = dense<1> : tensor<2x2xi8>}> : () -> ()",
    ],
)
def test_variables_take_the_specifications_form(written):
    attributes = dict(operators(written)[0].attributes)
    assert attributes.pop("initial_value").value == 1
    assert attributes == {"name": "v", "type": "i8", "var_shape": (2, 2)}


def test_reading_goes_on_past_other_dialects():
    graph = read(
        function(f"""
        %c = arith.constant dense<[1.0, 2.0]> : {T}
        %r = math.sqrt %c : {T}
        %q = quant.qcast %r : {T} to tensor<2x!quant.uniform<i8:f32, 0.5>>
        %m = arith.cmpf ogt, %r, %x : {T}
        %g = linalg.generic {{indexing_maps = [affine_map<(d0) -> (d0)>]}}
            ins(%r : {T}) outs(%x : {T}) {{
          ^bb0(%in: f32, %out: f32):
            linalg.yield %in : f32
        }} -> {T}
        %u:2 = some.thing %g
        "scf.execute_region"() ({{ "scf.yield"(%x) : ({T}) -> () }}) : () -> ()
        %s = tosa.select %m, %g, %x : (tensor<2xi1>, {T}, {T}) -> {T}""")
    )
    constant, root, cast, _, generic, thing, region, select = graph.functions[0].operators
    assert graph.reader_findings == []
    assert (constant.attributes["value"].type, root.name, root.operands) == (PAIR, "math.sqrt", constant.results)
    assert cast.results[0].type.quantization.scales == (0.5,)
    assert [value.name for value in generic.operands] == ["%r", "%x"]
    assert [value.type for value in thing.results] == [None, None]
    assert region.regions[0].operators == []
    assert [value.type for value in select.operands] == [Type("bool", (2,)), PAIR, PAIR]


def test_an_undefined_name_has_no_type_and_no_producer():
    inner = f"%in = tosa.abs %x : ({T}) -> {T}\n tosa.yield :"
    _, user = operators(f'"tosa.op"() ({{ {inner} }}) : () -> ()\n%0 = tosa.abs %in : ({T}) -> {T}')
    assert [(value.name, value.type) for value in user.operands] == [("%in", None)]


def test_a_use_before_its_definition_finds_the_value():
    graph = read(function(f"%0 = tosa.abs %1 : ({T}) -> {T}\n%1 = tosa.abs %0 : ({T}) -> {T}"))
    first, second = graph.functions[0].operators
    assert first.operands == second.results
    assert graph.reader_findings == [("graph/use-before-definition", first, {"name": "%1"})]


@pytest.mark.parametrize(
    ("text", "rule", "details"),
    [
        (function(f"%x = tosa.abs %x : ({T}) -> {T}"), "defined-twice", {"name": "%x"}),
        (function("") * 2, "defined-twice", {"name": "main"}),
        (
            function(f"%0 = tosa.abs %x : (tensor<2xi8>) -> {T}"),
            "type-mismatch",
            {"name": "%x", "used": Type("i8", (2,)), "defined": PAIR},
        ),
        (
            function("").replace(") {", f") -> {T} {{"),
            "signature",
            {"what": "results", "declared": f"({T})", "actual": "()"},
        ),
        (
            GENERIC.replace("function_type = (tensor<2xf32>, ", "function_type = ("),
            "signature",
            {"what": "arguments", "declared": "(tensor<bool>)", "actual": f"({T}, tensor<bool>)"},
        ),
        ("func.func @f() {}", "terminator", {"expected": "func.return"}),
        ("func.func @f() { tosa.yield : }", "terminator", {"expected": "func.return"}),
        (function('"func.return"() : () -> ()'), "terminator", {"expected": "func.return"}),
        (function('"tosa.cond_if"() ({}) : () -> ()'), "terminator", {"expected": "tosa.yield"}),
        (function("cf.br ^next\n^next:"), "multiple-blocks", {}),
    ],
)
def test_faults(text, rule, details):
    assert faults(text) == [(f"graph/{rule}", details)]


@pytest.mark.parametrize("text", ["", "// nothing\n", "module {}", "func.func private @f(i32)"])
def test_a_file_with_no_function_is_not_a_graph(text):
    assert isinstance(refusal(text), NotAGraphError)


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [
        (f"%0 tosa.abs %x : ({T}) -> {T}", 4, "expected '=', found 'tosa.abs'"),
        (f"%0 = tosa.abs %x : ({T}) {T}", 36, "expected '->', found 'tensor'"),
        (f"%0 = tosa.abs %x : {T}", 20, "expected the types of operands and results"),
        (f"%0 = tosa.add %x, %x : ({T}) -> {T}", 24, "expected a type for each operand: 2, not 1"),
        (f"%0:2 = tosa.abs %x : ({T}) -> {T}", 22, "expected a type for each result: 2, not 1"),
        (f"%0 = tosa.abs %x : ({T}) -> tensor<2xfloat>", 48, "expected a type, found 'float'"),
        (f"%0 = tosa.abs %x {{a = 1, a = 2}} : ({T}) -> {T}", 26, "the attribute 'a' is given twice"),
        (f'%0 = tosa.abs %x {{a = "é", b = }} : ({T}) -> {T}', 32, "expected the value of an attribute"),
        (f"%0 = tosa.abs %x {{mode = #tosa.nan_mode<IGNORE>}} : ({T}) -> {T}", 26, "expected '#tosa.resize_mode'"),
        (f"%0 = tosa.abs %x : ({T}) -> !t", 39, "the type alias !t is not defined"),
    ],
)
def test_a_syntax_error_says_where_and_what_was_expected(line, column, message):
    error = refusal(function(line))
    assert (error.line, error.column) == (2, column)
    assert message in str(error)


def test_a_function_without_a_body_must_be_private():
    assert len(read(f"func.func private @f({T})\n{LLVM_22}").functions) == 1
    with pytest.raises(UnreadableError, match="expected `private` or a body for the function @f"):
        read(f"func.func @f({T})\n{LLVM_22}")
