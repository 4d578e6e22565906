import contextlib
import json
import re
import struct
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.tosa.samples import block, document, model, numbers, operator, outline, read_bytes, read_json, tensor
from tosa_verify.errors import NotAGraphError, UnreadableError
from tosa_verify.formats.io.content import CHUNK_BYTES
from tosa_verify.formats.io.limits import CHECKED_WEIGHT_BYTES

PRETTY = json.dumps(model(), indent=2, ensure_ascii=False)
MINIFIED = json.dumps(model(), separators=(",", ":"), ensure_ascii=False)
UNQUOTED = re.sub(r'"(\w+)":', r"\1:", PRETTY)
LONG_ARRAY = "[" + "1, " * 300 + "1]"

SPELLINGS = {
    "minified": MINIFIED,
    "sorted keys": json.dumps(model(), sort_keys=True),
    "crlf": PRETTY.replace("\n", "\r\n"),
    "unquoted keys": UNQUOTED,
    "unquoted enumerators": re.sub(r'"([A-Z]\w+)"', r"\1", UNQUOTED),
    "single quotes": PRETTY.replace('"flag"', "'flag'"),
    "trailing commas": re.sub(r"(?<=[\w\"\]}])(\n *[\]}])", r", /* last */\1", PRETTY),
    "comments": PRETTY.replace("{\n", f"{{ // it's \"{LONG_ARRAY} }}\n/* {LONG_ARRAY} {{ */"),
    "comment among weights": PRETTY.replace(" 200,", " 200, // ], 3\n"),
    "other numerals": PRETTY.replace(" 251\n", " 0xFB\n").replace('"rank": 2', '"rank": "+2"').replace("true", "1"),
    "byte escapes": PRETTY.replace("ö", r"\xC3\xB6", 1),
    "null and unknown fields": PRETTY.replace('"rank"', f'"later": {{"a": {LONG_ARRAY}}}, "rank"').replace(
        '"variable"', '"variable_name": null, "variable"'
    ),
}


def constant(data, type="INT8"):
    return document(block("main", [operator("CONST", [], ["c"])], [tensor("c", [len(data)], type, data=data)]))


def values(graph):
    return graph.functions[0].operators[0].attributes["values"]


def refusal(text):
    with pytest.raises(UnreadableError) as caught:
        read_bytes(text.encode())
    assert not isinstance(caught.value, NotAGraphError)
    return caught.value


def rest_of_line(text, spot):
    return text.split("\n")[spot.line - 1][spot.column - 1 :]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_give_one_graph(spelling):
    assert outline(read_bytes(SPELLINGS[spelling].encode())) == outline(read_json(model()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings_give_one_graph_and_the_same_places(encoding):
    graph, clean = read_bytes(MINIFIED.encode(encoding)), read_bytes(MINIFIED.encode())
    position = clean.functions[0].operators[-1].position
    assert (outline(graph), graph.source.text_location(position)) == (
        outline(clean),
        clean.source.text_location(position),
    )


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_places(spelling):
    text = SPELLINGS[spelling]
    graph = read_bytes(text.encode())
    main = graph.functions[0]
    expected = {
        main.operators[-1].position: "op:COND_IF",
        main.outputs[0].position: "name:out",
        main.operators[-1].regions[0].position: "name:branch",
        main.exit_position: "outputs:[",
    }
    for position, words in expected.items():
        place = graph.source.text_location(position)
        shown, start, length = place.excerpt
        marked = shown[start : start + length]
        assert re.sub(r'[" ]', "", marked).startswith(words)
        assert rest_of_line(text, place).startswith(marked)
        assert len(shown) < 250


@pytest.mark.parametrize("text", [PRETTY, MINIFIED], ids=["pretty", "minified"])
def test_byte_spans_of_objects_and_their_fields(text):
    data = text.encode("utf-8-sig")
    graph = read_bytes(data)
    written = model()["regions"][0]["blocks"][0]["tensors"][0]
    position = graph.functions[0].operators[0].results[0].position
    assert json.loads(data[slice(*graph.source.layout.span(position))]) == written
    members = graph.source.layout.members(position).values()
    assert {member.key: json.loads(data[member.value_start : member.stop]) for member in members} == written


def test_fp64():
    written = document(block("main", [operator("CONST", [], ["c"])], [tensor("c", [], "FP64")]))
    written["regions"][0]["blocks"][0]["tensors"][0]["data"] = list(struct.pack("<d", 0.1))
    assert numbers(values(read_json(written))) == [0.1]


def test_a_misspelt_type_does_not_pass_for_a_real_one():
    assert values(read_json(constant([1], "i8"))).type.element == "I8"


def test_data_that_followed_the_flatbuffer_is_elided():
    written = constant([])
    written["regions"][0]["blocks"][0]["tensors"][0] |= {"offset": 4096, "size": 2}
    assert not values(read_json(written)).is_readable


@pytest.mark.parametrize("indent", [None, 1])
def test_weights_stay_in_the_file_until_they_are_read(indent):
    weights = bytes(range(256)) * 256
    data = json.dumps(constant(["*"])).replace('"*"', ",".join([json.dumps(list(weights), indent=indent)[1:-1]] * 40))
    data = data.encode()
    tracemalloc.start()
    blob = values(read_bytes(data)).blob
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert blob.size == 40 * len(weights)
    assert peak < 6 * CHUNK_BYTES < len(data)
    assert [blob.read(70_000, 90_000), blob.read(3, 5)] == [(weights * 2)[70_000:90_000], b"\3\4"]


@pytest.mark.parametrize("before_boundary", [0, 1, 300, 512, 513, 900])
def test_an_array_at_the_edge_of_a_chunk(before_boundary):
    text = json.dumps(constant([7] * 400))
    padding = " " * (CHUNK_BYTES - before_boundary - text.index("[7"))
    graph = read_bytes(("{" + padding + text[1:]).encode())
    assert numbers(values(graph)) == [7] * 400
    assert len(graph.source.text.runs) == 1


@pytest.mark.parametrize("name", [LONG_ARRAY * 2, f'" {LONG_ARRAY}'], ids=["twice", "after a quote"])
def test_an_array_inside_a_string_is_text(name):
    assert read_json(document(block("main", inputs=[name]))).functions[0].inputs[0].name == name


@pytest.mark.parametrize("number", [256, 260, 300, 1000])
def test_an_early_weight_that_is_no_byte_is_refused_unread(number):
    assert "0 to 255" in str(refusal(json.dumps(constant([*[255] * 20_000, number, 1]))))


@pytest.mark.parametrize(
    ("field", "written"),
    [
        ("perms", "prems"),
        ("perms", "perm"),
        ("perms", "permss"),
        ("perms", "Perms"),
        ("nan_mode", "nanMode"),
        ("_patch", "patch"),
        ("shape", "shope"),
        ("operators", "opreatos"),
        ("variable", "varible"),
    ],
)
def test_a_near_miss_of_an_absent_field_is_refused(field, written):
    text = PRETTY.replace(f'"{field}":', f'"{written}":', 1)
    error = refusal(text)
    assert f'no field "{written}"; did you mean {field}?' in str(error)
    assert rest_of_line(text, error).startswith(f'"{written}"')


@pytest.mark.parametrize("newer", ["perm", "inverse_perms", "layout"])
def test_a_new_field_beside_the_known_ones_is_passed_over(newer):
    text = PRETTY.replace('"perms":', f'"{newer}": 1, "perms":')
    assert outline(read_bytes(text.encode())) == outline(read_json(model()))


def test_a_late_weight_that_is_no_byte_is_refused_when_read():
    blob = values(read_json(constant([*[1] * CHECKED_WEIGHT_BYTES, 256, 1]))).blob
    with pytest.raises(UnreadableError, match="0 to 255"):
        blob.read(0, blob.size)


@pytest.mark.parametrize("text", [PRETTY, UNQUOTED], ids=["strict", "unquoted"])
@pytest.mark.parametrize(
    ("old", "new", "cause", "marked"),
    [
        ('"BOOL"', '"BOOL" "INT8"', "malformed", '"INT8"'),
        ('"BOOL"', "@", "malformed", "@"),
        (" 200,", " 200,,", "malformed", ","),
        (" 200,", " 256,", "`data` must be", "data"),
        (" 200,", " -1,", "`data` must be", "data"),
        ('"BOOL"', "[]", "`type` must be", "type"),
        ('"BOOL"', '"BOOL", "type": 1', '"type" is repeated', "type"),
        (" 400\n", " 2147483648\n", "32-bit", "shape"),
        (" 400\n", " 1.5\n", "32-bit", "shape"),
        ('"weights"', '"\\ud800"', "names", "outputs"),
        ('"TransposeAttribute"', "null", "needs an `attribute_type`", "attribute"),
    ],
)
def test_errors_say_where(text, old, new, cause, marked):
    text = text.replace(old, new, 1)
    error = refusal(text)
    assert cause in str(error)
    assert rest_of_line(text, error).startswith((marked, f'"{marked}'))


@pytest.mark.parametrize("text", [MINIFIED, UNQUOTED], ids=["minified", "unquoted"])
def test_every_truncation_is_refused(text):
    for size in [*range(1, 40), *range(40, len(text), len(text) // 100)]:
        error = refusal(text[:size])
        assert "truncated" in str(error)
        assert rest_of_line(text[:size], error) == ""


@pytest.mark.parametrize(("value", "cause"), [("[" * 200_000, "nested"), ("9" * 5000, "digits|32-bit")], ids=range(2))
def test_outlandish_values(value, cause):
    assert re.search(cause, str(refusal(MINIFIED.replace('"rank":2', f'"rank":{value}'))))


def assert_graph_or_clear_error(data):
    with contextlib.suppress(UnreadableError):
        graph = read_bytes(data)
        assert len(outline(graph)[1]) > 1
        for each in (each for function in graph.functions for each in function.operators):
            assert graph.source.text_location(each.position).line >= 1


QUICK = settings(derandomize=True, max_examples=200, deadline=None, database=None)
FRAGMENTS = st.sampled_from([b"", *rb"""" ' \ / /* */ // { } [ ] , : 0 -1 x \x null""".split(), b"\n", b"\xff"])


@QUICK
@given(st.lists(st.tuples(st.integers(0, len(MINIFIED)), st.integers(0, 3), FRAGMENTS), min_size=1, max_size=3))
def test_damaged_text(changes):
    data = bytearray(MINIFIED.encode())
    for offset, length, fragment in changes:
        data[offset : offset + length] = fragment
    assert_graph_or_clear_error(data)


@QUICK
@given(
    st.sampled_from([key.span() for key in re.finditer(r'"\w+":', MINIFIED)]),
    st.sampled_from(
        [None, True, -1, 1 << 70, 0.5, "", "ADD", "\0" + "0", [], [[]], ["\0" + "0"], [{}], {}, {"#": "a"}]
    ),
)
def test_any_field_of_any_type(key, value):
    start, stop = key
    assert_graph_or_clear_error(f'{MINIFIED[:stop]}{json.dumps(value)},"was{MINIFIED[start + 1 :]}'.encode())
