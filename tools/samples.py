"""Makes seeded arrays for any static function, without regard to what its operators require of them."""

from __future__ import annotations

import numpy as np

from tosa_verify.graph.model import Block
from tosa_verify.interpreter import Array
from tosa_verify.rule_tests.comparison import sample


def sample_inputs(function: Block, seed: int) -> list[Array]:
    random = np.random.default_rng(seed)
    return [sample(value.type, random) for value in function.inputs if value.type]
