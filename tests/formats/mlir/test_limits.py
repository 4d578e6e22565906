import re
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.mlir import samples
from tests.formats.mlir.samples import GENERIC, LLVM_22, LLVM_24, content_of, function, outline, refusal, with_attribute
from tosa_verify.errors import UnreadableError
from tosa_verify.formats.io import limits
from tosa_verify.formats.mlir.text import FORMAT, reader
from tosa_verify.formats.mlir.text.layout import read_layout

TOKENS = r'"[^"\n]*"|[%#!@^]?[\w.]+|\s+|.'
STRAYS = ["", "\n", "\0", "é", '"', "//", "-1", "0x", "9" * 5000, "{-#", "loc(", "?", "a.b", "sparse", "[" + "1, " * 99]


def nested_regions(depth):
    return function('"tosa.op"() ({\n' * depth + '"tosa.yield"() : () -> () }) : () -> ()\n' * depth)


def test_regions_nest_to_the_limit():
    assert len(list(samples.read(nested_regions(limits.MAX_REGION_DEPTH)).blocks())) == limits.MAX_REGION_DEPTH + 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (nested_regions(5000), "regions nest deeper"),
        ("module {" * 5000, "regions nest deeper"),
        (with_attribute("[" * 5000), "brackets nest deeper"),
        (with_attribute("{a = " * 5000), "brackets nest deeper"),
        (with_attribute("#tosa.a<b = " * 5000), "brackets nest deeper"),
        (with_attribute("tuple<" * 5000), "brackets nest deeper"),
        (with_attribute(f"dense<{'[' * 5000}1{']' * 5000}> : tensor<i8>"), "nests at most"),
        (with_attribute(f"tensor<{'1x' * 65}i8>"), "rank is past the limit"),
        (with_attribute(f"tensor<{'9' * 5000}xi8>"), "a size below 2^63"),
        (with_attribute("9" * 5000), "at most 128 bits"),
        (with_attribute(f"dense<[{'9' * 5000}]> : tensor<1xi8>"), "at most 128 bits"),
        (function(f"%{'a' * 70_000} = a.b"), "longer than the limit"),
        (function("%a:999999999 = a.b"), "more operators than the limit"),
    ],
    ids=lambda value: value[-24:],
)
def test_past_a_limit(text, message):
    assert message in str(refusal(text))


def test_plain_operators_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(reader, "MAX_OPERATORS", 5)
    lines = [f"%{n} = tosa.op : () -> i1" for n in range(9)]
    assert "more operators than the limit" in str(refusal(function("\n".join(lines))))


def test_attribute_aliases_that_double_at_each_step_are_not_expanded():
    aliases = "#a0 = [1]\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(200))
    graph = samples.read(aliases + with_attribute("#a200"))
    assert str(graph.functions[0].operators[0].attributes["a"]) == "[#a199, #a199]"


@pytest.mark.parametrize(("opening", "item", "closing"), [('"0x', "01", '"'), ("[", "-1234567890123456789, ", "1]")])
def test_weights_do_not_sit_in_memory(opening, item, closing):
    content = content_of(with_attribute(f"dense<{opening}{item * (12_000_000 // len(item))}{closing}> : tensor<9xi64>"))
    tracemalloc.start()
    try:
        FORMAT.read(content)
        assert tracemalloc.get_traced_memory()[1] < content.size / 3
    finally:
        tracemalloc.stop()


def outcome(read, text):
    try:
        graph = read(content_of(text))
        subjects = [subject for block in graph.blocks() for subject in (block, *block.inputs, *block.operators)]
        return outline(graph), [
            (graph.source.text_location(each.position), graph.source.origin(each).source) for each in subjects
        ]
    except UnreadableError as error:
        return str(error), error.line, error.column


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from([GENERIC, LLVM_22, LLVM_24]), st.randoms(use_true_random=False))
def test_a_mutant_is_read_or_refused_alike_by_the_quick_and_the_general_parser(text, random):
    tokens = re.findall(TOKENS, text)
    for _ in range(random.randint(0, 2)):
        tokens[random.randrange(len(tokens))] = random.choice(random.choice([tokens, STRAYS]))
    mutant = "".join(tokens)
    assert outcome(lambda content: FORMAT.read(content)[0], mutant) == outcome(
        lambda content: read_layout(content).graphs[0], mutant
    )
