format: 1
op: SIGMOID
summary: The logistic function of each element.
extends: [activation, float-types]
nonnegative: true
