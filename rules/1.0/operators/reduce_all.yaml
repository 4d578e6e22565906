format: 1
op: REDUCE_ALL
summary: Whether all elements along an axis are true.
extends: [reduction, bool-types]
