"""Small graphs with known findings, and ways to put them on disk and read a report."""

import json
from pathlib import Path


def chain(op, type, count=1, prefix="v"):
    """`count` operators in a row, each of which is a finding if the operator does not support the type."""
    names = [f"%{prefix}{index}" for index in range(count + 1)]
    lines = [f"  {names[i + 1]} = tosa.{op} {names[i]} : ({type}) -> {type}\n" for i in range(count)]
    return f"func.func @main({names[0]}: {type}) -> {type} {{\n{''.join(lines)}  return {names[-1]} : {type}\n}}\n"


GOOD = chain("abs", "tensor<4xf32>")
UNSUPPORTED = chain("abs", "tensor<4xi8>")
NEEDS_BF16 = chain("abs", "tensor<4xbf16>", 3)
DYNAMIC = chain("abs", "tensor<?xf32>")
WARNED = f'module attributes {{tosa.fbs_version = "1.1.0"}} {{\n{GOOD}}}\n'
"""With --spec 1.0."""

FIXABLE = """\
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<[0.1, 0.2]> : tensor<2xf64>}> : () -> tensor<2xf64>
  %1 = tosa.cast %0 : (tensor<2xf64>) -> tensor<2xf32>
  %2 = tosa.add %x, %1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
"""
UNSAFELY_FIXABLE = chain("abs", "tensor<4xf64>")


def put(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def files(result):
    """A JSON report's files, by path."""
    return {file["path"].replace("\\", "/"): file for file in json.loads(result.out)["files"]}
