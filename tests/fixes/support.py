"""Fixing a graph given as text, and short ways to write one."""

import io
import re
from typing import NamedTuple

from tests.support import job, selection, verify
from tosa_verify import repairing
from tosa_verify.formats import read
from tosa_verify.formats.io.content import Content
from tosa_verify.interpreter import run_graph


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
    report = repairing.fix_file(given, chunks.extend, unsafe=unsafe)
    left = [diagnostic.rule for diagnostic in report.diagnostics]
    return Fixed(
        b"".join(chunks), report.fixes, report.fix_notes, left, repairing.preview_fixes(given, unsafe=unsafe).diff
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


def function_of(arrays, statements):
    """Writes a function that takes the arrays as %0, %1..., and returns the result of each statement, of its type."""
    elements = ["i1" if each.dtype == bool else f"{each.dtype.kind}{8 * each.itemsize}" for each in arrays]
    sizes = ["".join(f"{size}x" for size in each.shape) for each in arrays]
    inputs = ", ".join(
        f"%{index}: <{sizes[index]}{element.replace('u', 'ui')}>" for index, element in enumerate(elements)
    )
    body = "".join(f"  %r{index} = {statement}\n" for index, (statement, _) in enumerate(statements))
    names, types = (
        ", ".join(f"%r{index}" for index in range(len(statements))),
        ", ".join(type for _, type in statements),
    )
    return mlir(f"func.func @main({inputs}) -> ({types}) {{\n{body}  return {names} : {types}\n}}\n")


def outputs(graph, arrays, flags=""):
    """Runs a graph, which must break no REQUIRE."""
    run = run_graph(graph_of(graph), selection(flags).target("1.0"), arrays)
    assert not run.broken_requirements
    return run.outputs
