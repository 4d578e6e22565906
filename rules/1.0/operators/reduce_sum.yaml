format: 1
op: REDUCE_SUM
summary: The sum along an axis.
extends: [reduction, i32-and-float-types]
