format: 1
op: REDUCE_ANY
summary: Whether some element along an axis is true.
extends: [reduction, bool-types]
