"""Files that Arm's readers abort on, and files from an earlier or a later schema."""

import json
import tracemalloc

import pytest

from tests.formats.tosa.samples import block, document, operator, read_bytes, tensor
from tests.support import verify
from tosa_verify.formats.tosa.binary.encoder import to_bytes


def graph(op=None, **fields):
    main = block("main", [op or operator("ABS", ["x"], ["y"])], map(tensor, "xy"), ["x"], ["y"])
    return {**document(main), **fields}


def verdict(data):
    report = verify(data)
    return report.status, [diagnostic.rule for diagnostic in report.diagnostics]


MAXIMUM = {"op": "MAXIMUM", "inputs": ["x", "x"], "outputs": ["y"]}
LATER = {"_major": 2030, "_minor": 1}


@pytest.mark.parametrize("save", [to_bytes, json.dumps])
@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (graph(MAXIMUM), ("fail", ["operator/attribute-table"])),
        (graph({**MAXIMUM, "attribute_type": "MaximumAttribute"}), ("fail", ["operator/attribute-table"])),
        (graph({**MAXIMUM, "op": "ADD"}), ("pass", [])),
        (graph(version={"_major": 2, "_minor": 0}), ("unreadable", ["file/unreadable"])),
        (graph(compatibility={"min_reader_version": LATER}), ("unreadable", ["file/unreadable"])),
        (graph(compatibility={"features": 8}), ("unreadable", ["file/unreadable"])),
        (graph(compatibility={"features": 6}, software_version=LATER), ("pass", [])),
        (graph(regions=[*graph()["regions"], {"name": "empty"}]), ("fail", ["file/malformed"])),
        (graph(regions=[{"name": "main", "blocks": [block("other"), block("main")]}]), ("fail", ["file/malformed"])),
    ],
)
def test_what_arms_readers_abort_on_is_refused(save, written, expected):
    assert verdict(save(written)) == expected


def test_only_json_may_leave_out_the_table_of_a_cast():
    written = graph({"op": "CAST", "inputs": ["x"], "outputs": ["y"]})
    written["regions"][0]["blocks"][0]["tensors"][1]["type"] = "FP16"
    assert (verdict(to_bytes(written))[0], verdict(json.dumps(written))[0]) == ("fail", "pass")


@pytest.mark.parametrize(
    ("data", "expected"), [([0] * 24, []), ([5] * 12 + [0] * 4, []), ([5] * 11 + [6], ["constant/data-too-long"])]
)
def test_a_zero_point_may_be_repeated_for_each_channel(data, expected):
    main = block("main", [operator("CONST", [], ["zero"])], [tensor("zero", [1], "INT8", data=data)], [], ["zero"])
    assert verdict(to_bytes(document(main))) == ("pass", expected)


def test_a_draft_of_2024_is_warned_of_and_not_fixed():
    draft = graph(version={"_major": 1, "_minor": 0, "_patch": 0})
    assert verdict(to_bytes(draft)) == ("pass", ["file/early-draft"])
    assert "2024" in read_bytes(to_bytes(draft)).read_only
    assert verdict(json.dumps(draft)) == ("pass", [])
    assert verdict(to_bytes(graph(version={**draft["version"], "_draft": False}))) == ("pass", [])
    draft["regions"][0]["blocks"][0]["shapes"] = []
    assert verdict(to_bytes(draft)) == ("pass", [])


@pytest.mark.parametrize(
    "filler",
    ["//\n" * 40_000, 'note: "' + "\\n" * 40_000 + '",', "note: '" + "\\x41" * 20_000 + "',"],
    ids=["comments", "escapes", "bytes"],
)
def test_comments_and_escapes_take_a_few_copies_of_their_text(filler):
    text = json.dumps(graph(MAXIMUM, weights=[1] * 400)).replace('"regions"', filler + '"regions"').encode()
    verify(json.dumps(graph(MAXIMUM)))
    tracemalloc.start()
    report = verify(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert report.diagnostics[0].location.line == 1 + filler.count("\n")
    assert peak < 10 * len(text)
