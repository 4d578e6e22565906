format: 1
op: TRANSPOSE
summary: Reorders the dimensions.
extends: same-rank
traits: [moves-data, transposes]
inputs:
  input1: {type: in_out_t, min_rank: 1}
attributes:
  perms: ints
outputs:
  output: {type: in_out_t, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bool, needs: PRO-INT or PRO-FP}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
let:
  order: perms
  permuted: "[input1.shape[d] for d in order]"
  keeps_channels: order[-1] == len(order) - 1
checks:
  - id: perms-length
    summary: perms has one entry for each dimension.
    clause: Arguments
    breach: invalid
    require: len(order) == rank
    message: perms has {len(order)} entries, but the {ranked_side} has rank {rank}
    help: List every dimension, also those that stay in place.
    fails: [{perms: [0]}, {perms: [1, 0, 2]}]
  - id: perms-in-range
    summary: Each entry of perms is one of the dimensions.
    clause: ERROR_IF
    breach: invalid
    after: perms-length
    each: d in order
    require: 0 <= d < len(order)
    message: perms is {order}, and {d} is outside the dimensions 0 to {len(order) - 1}
    help: Number the dimensions from 0, and not from the end.
    fails: [{perms: [2, 0]}, {perms: [-1, 0]}]
  - id: perms-distinct
    summary: No dimension occurs twice in perms.
    clause: ERROR_IF
    breach: invalid
    after: perms-in-range
    each: d in order
    require: count(order, d) == 1
    message: perms is {order}, which names dimension {d} more than once
    help: List each dimension once.
    fails: {perms: [1, 1]}
  - id: output-shape
    summary: The output has the input's sizes in the order of perms.
    clause: ERROR_IF
    breach: invalid
    after: [output-rank, perms-distinct]
    require: output.shape == permuted
    message: the output has the shape {output.shape}, but {input1.shape} in the order {order} is {permuted}
    help: Give the output that shape.
    fails: {output: 2x3x_}
computes: transposed(input1, order)
range: input1.range
example: {input1: 2x3x_, perms: [1, 0], output: 3x2x_, written_as: {perms: i32}}
