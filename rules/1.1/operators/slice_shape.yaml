format: 1
op: SLICE_SHAPE
summary: Cuts a run of entries out of a shape.
inputs:
  input: {type: shape, constant: always}
  start: {type: i32, values: [first], constant: always}
  size: {type: i32, values: [taken], constant: always}
# The XML marks only the inputs as compile-time constants. So is the output: every shape resolves at compile time.
outputs:
  output: {type: shape, shape: [length], constant: always}
needs: EXT-SHAPE
limits:
  MAX_SHAPE_LEN: input.size
checks:
  - id: start-not-negative
    summary: The start is not negative.
    clause: ERROR_IF
    breach: invalid
    require: first >= 0
    message: start is {first}, but must be at least 0
    help: "TOSA does not count from the end: add the shape's length."
    passes: {start: 1x_ = 0}
    fails: {start: 1x_ = -1}
  - id: size-positive
    summary: The size is at least 1.
    clause: ERROR_IF
    breach: invalid
    require: taken >= 1
    message: size is {taken}, but must be at least 1
    help: Write out how many entries to take.
    passes: {size: 1x_ = 1, output: shape<1>}
    fails: {size: 1x_ = 0}
  - id: inside-input
    summary: The run lies inside the input.
    clause: ERROR_IF
    breach: invalid
    after: [start-not-negative, size-positive]
    require: first + taken <= input.size
    message: the input has {input.size} entries, but the run takes {taken} from {first} on
    help: Start earlier or take fewer.
    fails: {start: 1x_ = 2}
  - id: output-length
    summary: The output has the run's length.
    clause: Arguments
    breach: invalid
    after: size-positive
    require: length == taken
    message: the output has {length} entries, but size is {taken}
    help: Give the output that length.
    fails: [{output: shape<1>}, {output: shape<3>}]
computes: "[entry for i, entry in enumerate(input.values) if first <= i < first + taken]"
example: {flags: --extension shape, input: [2, 3, 4], start: 1x_ = 1, size: 1x_ = 2, output: shape<2>}
