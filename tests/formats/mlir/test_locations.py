import pytest

from tests.formats.mlir.samples import GENERIC, LLVM_22, T, content_of, function, read
from tosa_verify.formats.io.frames import model_frame
from tosa_verify.formats.mlir.text.layout import read_layout

TORCH = "/env/site-packages/torch/nn/linear.py"
BLOB = f'dense<"0x{"00" * 5000}"> : tensor<5000xi8>'


def origin(location, before="", after=""):
    graph = read(before + function(f"%0 = tosa.abs %x : ({T}) -> {T} loc({location})") + after)
    return graph.source.origin(graph.functions[0].operators[0]).source


def test_an_operator_stands_at_its_name():
    graph = read("\ufeff" + function(f'  %0 = tosa.abs %x : ({T}) -> {T}\r\n%1 = "tosa.exp"(%x) : ({T}) -> {T}'))
    custom, generic = (graph.source.text_location(operator.position) for operator in graph.functions[0].operators)
    assert custom == (2, 8, (f"  %0 = tosa.abs %x : ({T}) -> {T}", 7, 8))
    assert (generic.line, generic.column, generic.excerpt.length) == (3, 7, 8)
    assert graph.source.text_location(graph.functions[0].inputs[0].position)[:2] == (1, 17)


def test_a_long_line_is_clipped_and_its_columns_count_characters():
    line = f'"tosa.a"() {{a = {BLOB}, b = "é"}} : () -> () "tosa.b"() {{a = {BLOB}}} : () -> ()'
    graph = read(function(line))
    place = graph.source.text_location(graph.functions[0].operators[1].position)
    assert place.column == line.index("tosa.b") + 1
    shown, start, length = place.excerpt
    assert shown[start : start + length] == "tosa.b"
    assert len(shown) < 300


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ("unknown", None),
        ('"m.py":4:0', "m.py:4"),
        ('"Add"("x.tflite":0:0)', "Add"),
        (f'callsite("{TORCH}":9:0 at callsite("inner.py":2:0 at "outer.py":3:0))', "inner.py:2"),
        ('fused<"note">[unknown, "name"("m.py":5:1 to :9)]', "m.py:5"),
        ("callsite(#after at #before)", "m.py:6"),
        ("#loop", "looped"),
    ],
)
def test_origins(location, expected):
    after = f'#after = loc("{TORCH}":1:0)\n#loop = loc(fused[#loop, "looped"])'
    assert origin(location, '#before = loc("m.py":6:0)\n', after) == expected


def test_aliases_that_double_at_each_step_are_followed_once():
    aliases = "".join(f"#a{n} = loc(fused[#a{n + 1}, #a{n + 1}])\n" for n in range(3000))
    assert origin("#a0", after=aliases + '#a3000 = loc("m.py":1:0)') == "m.py:1"


@pytest.mark.parametrize(
    ("path", "is_model"),
    [
        (TORCH, False),
        ("C:\\env\\site-packages\\keras\\layer.py", False),
        ("/src/executorch/exir/pass_base.py", False),
        ("<eval_with_key>.3", False),
        ("/home/torch/env/site-packages/transformers/modeling_bert.py", True),
        ("/src/executorch/examples/models/llama.py", True),
        ("/src/pytorch/torch/nn/modules/conv.py", False),
        ("/srv/team/torch/net.py", True),
        ("C:\\work\\tensorflow\\layers\\block.py", True),
    ],
)
def test_framework_frames_are_passed_over(path, is_model):
    assert model_frame([(path, 1), ("main.py", 2)]) == (f"{path}:1" if is_model else "main.py:2")


def written(text, *spans):
    return [text.encode()[slice(*span)].decode() for span in spans]


def test_the_layout_of_an_operator_counts_the_files_own_bytes():
    line = f'%a, %b = "tosa.op"(%x) <{{n = "é", v = {BLOB}}}> : ({T}) -> (tensor<i8>, i1) loc("m.py":1:2)'
    text = "\ufeff" + function(line)
    position = read(text).functions[0].operators[0].position
    layout = read_layout(content_of(text), {position}).statements[position]
    assert written(text, layout.whole, layout.name, layout.location) == [line, "tosa.op", 'loc("m.py":1:2)']
    assert written(text, *layout.results, *layout.operands, *layout.types) == ["%a", "%b", "%x", T, "tensor<i8>", "i1"]
    assert written(text, layout.attributes["v"].value, *layout.attributes["v"].types) == [BLOB, "tensor<5000xi8>"]


@pytest.mark.parametrize("text", [GENERIC, LLVM_22], ids=["generic", "custom"])
def test_the_layout_of_regions_and_signatures(text):
    layout = read_layout(content_of(text))
    main = layout.graphs[0].functions[0]
    loop, signature = main.operators[4], layout.statements[main.position]
    assert written(text, *layout.arguments[main.inputs[1].position]) == ["%c: tensor<i1>", "tensor<i1>"]
    assert written(text, *layout.statements[loop.position].types) == [T, "tensor<i1>"] * 2
    assert written(text, *layout.statements[main.exit_position].operands) == ["%5"]
    if text is GENERIC:
        assert written(text, *signature.attributes["function_type"].types) == [T, "tensor<i1>", T]
    else:
        assert written(text, *signature.types, layout.parts[0].resources["w"]) == ["!pair", "0000C03F000000C0"]


ODD_LINES = [
    f"%a = tosa.abs %x : ({T}) -> {T} %b = tosa.abs %a : ({T}) -> {T}",
    f'%c, %d = "tosa.op"(%b) : ({T}) -> ({T}, {T}) // %e = tosa.abs',
    f"%e=tosa.abs %d\n : ({T}) -> {T}",
    f"%f = tosa.abs %e : ({T}) -> {T}",
    "module { func.func @inner() { return } }",
    f'%g = "tosa.const"() <{{values = {BLOB}}}> : () -> tensor<5000xi8>',
    f"%h = tosa.abs %f : ({T}) -> {T}",
    f"%i = tosa.abs %h : ({T}) -> {T}",
]


@pytest.mark.parametrize("text", [GENERIC, LLVM_22, function("\n".join(ODD_LINES))], ids=["generic", "custom", "odd"])
def test_leaping_over_operators_changes_no_layout_that_is_wanted(text):
    graphs = read_layout(content_of(text)).graphs
    blocks = [block for graph in graphs for block in graph.blocks()]
    for operator in (operator for block in blocks for operator in block.operators):
        wanted = {operator.position, *(block.exit_position for block in blocks)}
        assert read_layout(content_of(text), wanted, graphs)[1:] == read_layout(content_of(text), wanted)[1:]


def test_only_the_wanted_operators_and_the_last_are_parsed_again():
    text = function("\n".join(f"%v{index} = tosa.abs %x : ({T}) -> {T}" for index in range(50)))
    graph = read(text)
    (again,) = read_layout(content_of(text), {graph.functions[0].operators[20].position}, [graph]).graphs
    assert [operator.results[0].name for operator in again.functions[0].operators] == ["%v20", "%v49"]
