format: 1
op: REDUCE_MIN
summary: The least element along an axis.
extends: extremum-reduction
