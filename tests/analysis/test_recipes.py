"""The revisions of a graph share the constants that were computed for it."""

from tests.fixes.support import graph_of, mlir
from tests.support import selection
from tosa_verify.checks.checker import Checker
from tosa_verify.graph.elements import expand
from tosa_verify.graph.revision import Revision

GRAPH = mlir("""func.func @main() -> <2xi32> {
  %a = "tosa.const"() <{values = dense<[1, 2]> : <2xi32>}> : () -> <2xi32>
  %b = "tosa.const"() <{values = dense<[30, 40]> : <2xi32>}> : () -> <2xi32>
  %c = tosa.sub %b, %a : (<2xi32>, <2xi32>) -> <2xi32>
  return %c : <2xi32>
}""")


def test_a_constant_is_computed_again_only_once_its_operators_change():
    checker, original = Checker(selection().target("1.0")), graph_of(GRAPH)

    def result(graph):
        return checker.check(graph).facts.of(graph.functions[0].outputs[0], "constant")

    first, revised = result(original), Revision(original).graph
    assert expand(first) == (29, 38)
    assert result(revised) is first
    revised.functions[0].operators[-1].operands.reverse()
    assert expand(result(revised)) == (-29, -38)
