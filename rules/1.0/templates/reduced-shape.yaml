format: 1
# The shape of a reduction along an axis.
extends: axis
parameters:
  input: {summary: The input.}
  output: {summary: The result.}
let:
  rank: first_known([input.rank, output.rank])
  reduced: with_rank(input.shape, rank)[:axis] + [1] + with_rank(input.shape, rank)[axis + 1:]
checks:
  - id: output-shape
    summary: The output is the input with a size of 1 at the axis.
    clause: ERROR_IF
    breach: invalid
    after: axis-in-range
    require: output.shape == reduced
    message: >-
      the output has the shape {output.shape}, but reducing axis {axis} of {with_rank(input.shape, rank)} gives {reduced}
    help: A reduction keeps its axis with a size of 1. Reshape afterwards to drop it.
    passes: [{}, {input: 2x3x4x_, output: 2x1x4x_}]
    fails: [{output: 2x_}, {flags: --profile dialect, input: "*x_", output: 2x3x_}]
