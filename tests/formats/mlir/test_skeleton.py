"""The skeleton's way back to the file."""

import io
import re

import pytest

import tosa_verify
from tests.formats.tosa.test_binary import CountingStream
from tosa_verify.formats.io.content import Content
from tosa_verify.formats.io.lines import Lines
from tosa_verify.formats.mlir.text.skeleton import Skeleton


def test_places_among_large_weights_are_those_of_a_count_through_the_whole_file():
    large, small = (f'"0x{"AB" * size}"' for size in (150_000, 200))
    lines = [f"é @ {large} @ é {large} @", "@", "", f"@ {small} @\r", f"{large}", f"@ {large} {small} é @", "é @"]
    content = Content(io.BytesIO("\n".join(lines * 2).encode()))
    skeleton, whole = Skeleton(content), Lines(content, 0)
    positions = [mark.start() for mark in re.finditer("@", skeleton.text)]
    assert len(positions) == 18
    for position in reversed(positions):
        offset = skeleton.offset(position)
        assert skeleton.text_location(position, 1) == whole.text_location(offset, offset + 1)


def test_a_carriage_return_ends_a_comment_that_looks_like_a_weight():
    # At some of these lengths, the two slashes fall into different reads.
    for padding in (0, *range(8180, 8200)):
        text = f'{" " * padding}// "0x{"AB" * 5000}\r%kept "'
        assert Skeleton(Content(io.BytesIO(text.encode()))).text.endswith('\r%kept "')


def with_resources(first, second="00" * 400_000):
    return f"""func.func @main() -> (tensor<2x100000xf16>, tensor<400000xi8>) {{
  %a = "tosa.const"() <{{values = dense_resource<a.f16> : tensor<2x100000xf16>}}> : () -> tensor<2x100000xf16>
  %b = "tosa.const"() <{{values = dense_resource<b> : tensor<400000xi8>}}> : () -> tensor<400000xi8>
  return %a, %b : tensor<2x100000xf16>, tensor<400000xi8>
}}
{{-#
  dialect_resources: {{ builtin: {{
      a.f16: "0x02000000{first}",
      b: "0x01000000{second}"
  }} }}
#-}}
""".encode()


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_resource_of_the_size_that_its_type_gives_is_not_read(line_end):
    text = with_resources("00" * 400_000).replace(b"\n", line_end)
    file = CountingStream(text)
    assert Skeleton(Content(file)).text.count("\0") == 2
    assert file.bytes_read < len(text) // 10
    assert tosa_verify.verify(text).passed


@pytest.mark.parametrize(
    ("digits", "rule"),
    [
        ("00" * 399_999, "constant/data-too-short"),
        ("00" * 200_000, "constant/data-too-short"),
        ("00" * 400_001, "constant/count"),
        ("00" * 300_000 + "\n" + "00" * 100_000, "file/unreadable"),
    ],
    ids=["short", "half", "long", "wrapped"],
)
def test_a_resource_of_another_size_is_still_measured(digits, rule):
    assert [found.rule for found in tosa_verify.verify(with_resources(digits)).diagnostics] == [rule]
