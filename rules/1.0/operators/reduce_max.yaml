format: 1
op: REDUCE_MAX
summary: The greatest element along an axis.
extends: extremum-reduction
