format: 1
op: REDUCE_ALL
summary: Whether all elements along an axis are true.
extends: reduced-shape
inputs:
  input: {type: in_out_t, min_rank: 1}
outputs:
  output: {type: in_out_t, min_rank: 1}
types:
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
range: input.range
example: {input: 2x3x_, axis: 1, output: 2x1x_}
