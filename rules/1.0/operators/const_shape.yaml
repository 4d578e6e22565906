format: 1
op: CONST_SHAPE
summary: A constant list of sizes.
traits: [constant]
attributes:
  values: {kind: constant, type: index}
outputs:
  output: {type: shape, constant: always}
needs: PRO-INT or PRO-FP
limits:
  MAX_LOG2_SIZE: max([0] + [bit_length(size) for index, size in extremes(values)])
checks:
  - id: length
    summary: The shape is as long as its list of values.
    clause: Arguments
    breach: invalid
    # LLVM once wrote the empty shape with a single unused value.
    when: values.shape != [1] or not known(output.size) or output.size != 0
    require: output.shape == values.shape
    message: the values have the shape {values.shape}, but the output is a list of {output.size}
    help: Give the output the values' length.
    passes: [{}, {values: "1xindex = [0]", output: shape<0>}, {values: "0xindex = []", output: shape<0>}]
    fails: [{output: shape<3>}, {values: "1xindex = [3]"}, {output: shape<0>}]
example: {values: "2xindex = [3, 4]", output: shape<2>}
