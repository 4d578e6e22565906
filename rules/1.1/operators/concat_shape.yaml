format: 1
op: CONCAT_SHAPE
summary: Joins shapes.
inputs:
  input: {type: shape, list: true, constant: always}
# The XML marks only the inputs as compile-time constants. So is the output: every shape resolves at compile time.
outputs:
  output: {type: shape, shape: [length], constant: always}
needs: EXT-SHAPE
limits:
  MAX_TENSOR_LIST_SIZE: len(input)
  MAX_SHAPE_LEN: output.size
checks:
  - id: has-inputs
    summary: There is at least one input.
    clause: ERROR_IF
    breach: invalid
    require: len(input) > 0
    message: the list of inputs is empty, but must hold at least one shape
    help: Use CONST_SHAPE for an empty shape.
    passes: {input: ["shape = [2, 3, 4]"]}
    fails: {input: []}
  - id: input-not-empty
    summary: No input is the empty shape.
    clause: ERROR_IF
    breach: invalid
    each: part in input
    require: part.size >= 1
    message: "{part.name} is empty, but must have at least one entry"
    help: Leave it out.
    fails: {input: ["shape = []", "shape = [2, 3, 4]"]}
  - id: output-length
    summary: The output is as long as the inputs together.
    clause: ERROR_IF
    breach: invalid
    after: has-inputs
    let:
      total_length: sum(part.size for part in input)
    require: length == total_length
    message: the output has {length} entries, but the inputs have {total_length}
    help: Give the output that length.
    fails: [{output: shape<2>}, {output: shape<4>}]
computes: flattened(part.values for part in input)
example: {flags: --extension shape, input: ["shape = [2]", "shape = [3, 4]"], output: shape<3>}
