"""A trial of the mutation tool tells an example that breaks its rule from one that does not."""

import pytest

from tools.mutate_conditions import Trial, _loaded
from tosa_verify.examples import Example

GRAPH = """
func.func @main(%a: tensor<?xf64>) -> tensor<?xf64> {
  %0 = tosa.abs %a : (tensor<?xf64>) -> tensor<?xf64>
  return %0 : tensor<?xf64>
}
"""


@pytest.mark.parametrize("infers_sizes", [True, False])
def test_a_trial_holds_only_for_the_rule_that_its_graph_breaks(infers_sizes, tmp_path):
    trial = Trial(*_loaded(Example(GRAPH), "", tmp_path / "unused.yaml"), "type/f64", [], infers_sizes)
    assert trial.holds()
    assert not trial._replace(broken_rule="type/i64").holds()
    assert not trial._replace(broken_rule=None).holds()
