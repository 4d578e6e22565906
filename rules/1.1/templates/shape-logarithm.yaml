format: 1
extends: shape-unary
checks:
  - id: input-positive
    summary: Each entry is at least 1.
    clause: REQUIRE
    breach: invalid
    require: all(size >= 1 for size in input.values)
    message: the input is {input.values}, with an entry below 1
    help: Bound it with MAX_SHAPE.
    fails: {input: [0, 5]}
