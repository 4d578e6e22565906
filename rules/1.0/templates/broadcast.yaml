format: 1
# Inputs that are broadcast to one shape. An operator with more than two lists them in `operands`.
parameters:
  input1: {summary: The first input.}
  input2: {summary: The second input.}
  output: {summary: The result.}
let:
  operands: "[input1, input2]"
  first_ranked: "[operand for operand in operands if known(operand.rank)][0]"
  dimensions: sizes_by_dimension([operand.shape for operand in operands], first_ranked.rank)
checks:
  - id: ranks-match
    summary: Inputs that are broadcast together have the same rank.
    clause: broadcast_shape
    breach: invalid
    each: other in operands[1:]
    require: other.rank == first_ranked.rank
    message: >-
      {other.name} has rank {other.rank} and {first_ranked.name} has rank {first_ranked.rank}, but they must be equal
    help: TOSA adds no dimensions by itself. Reshape the smaller input, with sizes of 1 in front.
    fails: [{input2: 3x_}, {input2: 1x1x3x_}]
  - id: broadcast
    summary: In each dimension, the inputs' sizes are equal or 1.
    clause: broadcast_shape
    breach: invalid
    after: ranks-match
    each: d, sizes in enumerate(dimensions)
    require: can_broadcast(sizes)
    message: the inputs' sizes in dimension {d} are {sizes}, but they must be equal or 1
    help: Only a size of 1 is broadcast. Tile, pad or slice an input to make them agree.
    fails: {input2: 2x4x_}
  - id: output-shape
    summary: The output has the shape that the inputs broadcast to.
    clause: ERROR_IF
    breach: invalid
    after: broadcast
    let:
      broadcast_shape: "[broadcast(sizes) for sizes in dimensions]"
    require: output.shape == broadcast_shape
    message: the output has the shape {output.shape}, but the inputs broadcast to {broadcast_shape}
    help: Give the output that shape.
    fails: [{output: 2x1x_}, {flags: --profile dialect, input1: "*x_", output: 1x2x3x_}]
fixes:
  equal-ranks:
    for: ranks-match
    summary: An input of lower rank is reshaped, with sizes of 1 in front, as NumPy broadcasts it.
    safety: safe
    let:
      most: max(operand.rank for operand in operands)
      shapes: "[[1 for d in range(most - x.rank)] + sizes_or_placeholders(x.shape) for x in operands]"
    when: known(most)
    message: reshaped the inputs of {op} to rank {most}
    help: reshapes the inputs to rank {most}
    build:
      output:
        like: this
        input1: {op: RESHAPE, input1: input1, shape: "shapes[0]", if_needed: true}
        input2: {op: RESHAPE, input1: input2, shape: "shapes[1]", if_needed: true}
    example: [{input1: 3x_, input2: 2x1x_}, {input2: _}]
