format: 1
op: ERF
summary: The error function of each element.
extends: [activation, float-types]
nonnegative: input.is_nonnegative
