import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys

import pytest

from tests.formats.tosa.samples import model, read_bytes
from tosa_verify import formats
from tosa_verify.errors import NotAGraphError, UnreadableError
from tosa_verify.formats.io.content import Content
from tosa_verify.formats.tosa.binary.encoder import to_bytes as write

MLIR = "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {\n  return %x : tensor<2xf32>\n}\n"
JSON = json.dumps(model())


@pytest.mark.parametrize(
    ("data", "format"),
    [
        (write(model()), "tosa"),
        (JSON.encode(), "json"),
        (f"// licence\n/* more */ {JSON}".encode(), "json"),
        (MLIR.encode(), "mlir"),
        (MLIR.encode("utf-8-sig"), "mlir"),
        (f"//  TOSA {{\n{MLIR}".encode(), "mlir"),
    ],
    ids=range(6),
)
def test_content_decides_the_format(data, format):
    assert formats.read(Content(io.BytesIO(data))).format.name == format


CAUSES = [
    (b"", "empty"),
    (b"\xef\xbb\xbf \r\n", "empty"),
    (b"\x10\0\0\0TO", "truncated"),
    (b"\x10\0\0\0TOSA", "truncated"),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "git lfs pull"),
    (b"ML\xefR\x0dMLIR22\0", "bytecode is truncated"),
    (MLIR.encode("utf-16"), "UTF-16"),
    (MLIR.encode("utf-16-be"), "UTF-16"),
    (gzip.compress(b"{}", mtime=0), "gzip"),
    (lzma.compress(b"{}"), "xz"),
    (bz2.compress(b"{}"), "bzip2"),
    (b"\x28\xb5\x2f\xfd\0\0", "zstd"),
    (b"PK\x03\x04\0\0\0\0", "zip"),
    (b"graph.json".ljust(257, b"\0") + b"ustar\0", "tar"),
    (b"\x1c\0\0\0TFL3\0\0", "truncated or damaged"),
    (b"\x1c\0\0\0ET12\0\0", "ExecuTorch program is truncated"),
    (b"\x1c\0\0\0BP08\0\0", "bpte"),
    (b"\x1c\0\0\0FT01\0\0", "ptd"),
    (b"VGF1\0\0\0\0", "VGF"),
    (b"\x08\x0a\x12\x07pytorch", "onnx"),
    (b"\x93NUMPY\x01\0", "npy"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\r", "binary"),
]


@pytest.mark.parametrize(("data", "cause"), CAUSES, ids=[cause for _, cause in CAUSES])
def test_what_cannot_be_read_is_named_and_never_passed_over(data, cause):
    with pytest.raises(UnreadableError, match=cause) as caught:
        read_bytes(data)
    assert "\n" not in str(caught.value)
    assert not isinstance(caught.value, NotAGraphError)


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        "[1, 2]",
        '{"version": "1.0", "name": "package"}',
        '{"version": {"major": 1}}',
        '{"regions": ["north"], "blocks": 4}',
        '{"file": "a"}\n{"file": "b"}\n' * 3,
        '{"tool_major": 3}',
    ],
)
def test_other_json_is_not_a_graph(text):
    with pytest.raises(NotAGraphError):
        read_bytes(text.encode())


def test_only_the_reader_needed_is_imported():
    script = (
        "import sys; from tosa_verify.formats import read; from tosa_verify.formats.io import content; import io;"
        "read(content.Content(io.BytesIO(sys.stdin.buffer.read()))); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", script], input=write(model()), capture_output=True, check=True)
    assert b"tosa.binary" in modules.stdout
    assert b"formats.mlir" not in modules.stdout
    assert b"tosa.json" not in modules.stdout
