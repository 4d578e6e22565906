format: 1
extends: shape-binary
checks:
  - id: dividend-not-negative
    summary: No dividend is negative.
    clause: REQUIRE
    breach: invalid
    require: all(size >= 0 for size in input1.values)
    message: input1 is {input1.values}, with an entry below 0
    help: Add a multiple of the divisor first.
    passes: {input1: [0, 7]}
    fails: {input1: [-1, 7]}
  - id: divisor-positive
    summary: Each divisor is at least 1.
    clause: REQUIRE
    breach: invalid
    require: all(size >= 1 for size in input2.values)
    message: input2 is {input2.values}, with an entry below 1
    help: Bound the divisor with MAX_SHAPE.
    passes: {input2: [1, 3]}
    fails: {input2: [0, 3]}
