"""The shipped rules are compiled only when a graph has their operator, so these compile them all."""

from pathlib import Path

import pytest

from tests.fixes.support import fix, mlir
from tests.graphs import put
from tests.support import selection, verify
from tosa_verify.rulebook.specification import version_names


@pytest.mark.parametrize("version", version_names())
def test_every_one_compiles(version):
    target = selection("--profile dialect").target(version)
    fixes = [fix for rule in target.described_operators() for fix in target.fixes(rule)]
    assert fixes


@pytest.mark.parametrize("op", ["EQUAL", "GREATER", "BITWISE_AND", "MAXIMUM"])
def test_a_user_may_do_away_with_a_name_that_only_shipped_formulas_and_fixes_use(op):
    signature = "inputs: {input1: {type: T}, input2: {type: T}}\noutputs: {output: {type: U}}"
    rules = put("renamed.yaml", f"format: 1\nop: {op}\n{signature}\ntypes: [{{T: i32, U: i32}}]\n")
    graph = mlir(f"""func.func @main(%x: <2xELEMENT>) -> <2xELEMENT> {{
  %y = tosa.{op.lower()} %x, %x : (<2xELEMENT>, <2xELEMENT>) -> <2xELEMENT>
  return %y : <2xELEMENT>
}}""")
    flags = f"--rules '{Path(rules).resolve()}'"
    assert verify(graph.replace("ELEMENT", "i32"), flags).passed
    assert fix(graph.replace("ELEMENT", "i1"), flags=flags).left == ["type/unsupported"]
