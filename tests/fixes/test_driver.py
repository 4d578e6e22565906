"""A check only plans, and yet it promises no fix that an effect further away would block."""

from pathlib import Path

from tests.fixes.support import fix, mlir
from tests.support import verify
from tosa_verify.analysis.memo import OperatorMemo


def clamp_then(operators):
    steps = "".join(f"  %v{i + 1} = tosa.{op} %v{i} : (<4xi32>) -> <4xi32>\n" for i, op in enumerate(operators))
    return mlir(f"""func.func @main(%x: <4xi32>) -> <4xi32> {{
  %v0 = tosa.clamp %x {{min_val = 0 : i32, max_val = 6 : i32}} : (<4xi32>) -> <4xi32>
{steps}  return %v{len(operators)} : <4xi32>
}}""")


def test_a_fix_that_breaks_a_rule_far_from_it_is_not_made():
    Path("far.yaml").write_text("""format: 1
op: CLZ
checks:
  - id: npu/after-minimum
    summary: No CLZ soon after a MINIMUM.
    require: input1.sources[0].sources[0].producer != 'MINIMUM'
    message: a MINIMUM is three operators before it
""")
    graph = clamp_then(["abs", "abs", "clz"])
    assert fix(graph).left == []
    assert verify(graph, f"--rules '{Path('far.yaml').resolve()}'").remedy is None
    kept = fix(graph, f"--rules '{Path('far.yaml').resolve()}'")
    assert (kept.fixes, kept.left) == ((), ["type/unsupported"])
    assert "the result would break npu/after-minimum" in kept.notes[0]


def test_a_lint_looks_at_an_operator_far_from_every_fix_only_once(monkeypatch):
    seen, results = [], OperatorMemo.results

    def recording(self, operators, facts):
        seen.extend(operator.name for operator in operators)
        return results(self, operators, facts)

    monkeypatch.setattr(OperatorMemo, "results", recording)
    assert verify(clamp_then(["abs", "abs", "clz"])).diagnostics[0].fix == "safe"
    assert seen.count("CLZ") == 1


def test_no_fix_is_offered_that_needs_that_of_an_ignored_rule(cli):
    Path("g.mlir").write_text(
        mlir("""func.func @main(%x: <2x4xf32>) -> <?xf32> {
  %open = tosa.abs %x : (<2x4xf32>) -> <?x4xf32>
  %flat = shape [-1]
  %y = tosa.reshape %open, %flat : (<?x4xf32>, !tosa.shape<1>) -> <?xf32>
  return %y : <?xf32>
}""")
    )
    assert "To fix" in cli("g.mlir").out
    options = "--ignore", "tensor/dynamic-size", "g.mlir"
    assert (cli("--fix", *options).code, "To fix" in cli(*options).out) == (1, False)
