format: 1
op: TANH
summary: The hyperbolic tangent of each element.
extends: [activation, float-types]
nonnegative: input.is_nonnegative
