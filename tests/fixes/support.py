"""Fixing a graph given as text, and short ways to write one."""

import io
import re
from typing import NamedTuple

from tests.support import job, verify
from tosa_verify import pipeline
from tosa_verify.formats import read
from tosa_verify.formats.io.content import Content


class Fixed(NamedTuple):
    data: bytes
    fixes: tuple
    notes: tuple
    left: list
    """The rules that the result breaks."""
    diff: str

    @property
    def text(self):
        return self.data.decode()

    @property
    def operators(self):
        return [operator.name for block in graph_of(self.data).blocks() for operator in block.operators]


def graph_of(graph):
    return read(Content(io.BytesIO(graph if isinstance(graph, bytes) else graph.encode()))).graphs[0]


def _fix_once(data, flags, unsafe):
    given, chunks = job(data, flags), []
    report = pipeline.fix_file(given, chunks.extend, unsafe=unsafe)
    left = [diagnostic.rule for diagnostic in report.diagnostics]
    return Fixed(
        b"".join(chunks), report.fixes, report.fix_notes, left, pipeline.preview_fixes(given, unsafe=unsafe).diff
    )


def fix(graph, flags="", unsafe=False):
    """Also holds every fix to what all must do: be written, be final, and mend what the check offered."""
    data = graph if isinstance(graph, bytes) else graph.encode()
    fixed = _fix_once(data, flags, unsafe)
    assert (fixed.data != data) == bool(fixed.fixes) == bool(fixed.diff)
    again = _fix_once(fixed.data, flags, unsafe)
    assert (again.data, again.fixes) == (fixed.data, ())
    assert unsafe or {each.kind for each in fixed.fixes} <= {"safe"}
    mended = ("safe", "unsafe") if unsafe else ("safe",)
    unpromised = {each.rule for each in verify(data, flags).diagnostics if each.fix not in mended}
    assert set(fixed.left) <= {*unpromised, "type/i64", "type/f64"}
    return fixed


def mlir(text):
    """`<2xf32>` is a tensor, `const X : T` a constant, and `shape [...]` a constant shape."""
    text = re.sub(r"(?<![\w>])<(?=[\d?]|[if]\d|!q)", "tensor<", text)
    text = re.sub(r"= const (.*) : (tensor<.*>)", r'= "tosa.const"() <{values = \1 : \2}> : () -> \2', text)

    def shape(match):
        length = match[1].count(",") + 1
        values = f"{{values = dense<{match[1]}> : tensor<{length}xindex>}}"
        return f"= tosa.const_shape {values} : () -> !tosa.shape<{length}>"

    return re.sub(r"= shape (\[.*\])", shape, text)


def constant_cast(literal, source, result):
    return mlir(f"""func.func @main() -> <{result}> {{
  %c = const {literal} : <{source}>
  %y = tosa.cast %c : (<{source}>) -> <{result}>
  return %y : <{result}>
}}
""")
