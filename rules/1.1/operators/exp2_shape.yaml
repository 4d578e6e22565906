format: 1
op: EXP2_SHAPE
summary: 2 to the power of each entry.
extends: shape-unary
checks:
  - id: exponent-range
    summary: Each exponent is at least 0 and below the level's MAX_LOG2_SIZE.
    clause: REQUIRE
    breach: invalid
    require: all(0 <= size < MAX_LOG2_SIZE for size in input.values)
    message: the input is {input.values}, with an entry outside 0 to {MAX_LOG2_SIZE - 1}
    help: Bound it with MIN_SHAPE and MAX_SHAPE.
    passes: {input: [0, 30]}
    fails: [{input: [0, 31]}, {input: [-1, 30]}]
computes: "[1 << size for size in input.values if 0 <= size < MAX_LOG2_SIZE]"
