import io
import json

import pytest

from tosa_verify.formats.io.content import Content
from tosa_verify.formats.tosa.json.layout import JsonLayout
from tosa_verify.formats.tosa.json.text import JsonText

VALUES = [
    b"[]",
    b"[[1], [2, [3]]]",
    b'["a]", "[b_1", "}"]',
    rb'["a\"]_", "\\", {"k_": ["]"]}]',
    b"['a]_', 1 /* ] */, 2_b, c_ // ]\n]",
    json.dumps([[f"n_{index}" for index in range(600)], *[[0]] * 600]).encode(),
    b"{a: {b: [{}]}, c_d: 1}",
]


@pytest.mark.parametrize("value", VALUES, ids=range(len(VALUES)))
def test_a_member_ends_at_its_own_bracket(value):
    data = b'{"first": ' + value + b", second: " + value + b"}"
    layout = JsonLayout(JsonText(Content(io.BytesIO(data)), 0))
    members = layout.members(layout.root).values()
    assert [(each.key, data[each.value_start : each.stop]) for each in members] == [("first", value), ("second", value)]
