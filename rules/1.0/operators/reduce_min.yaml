format: 1
op: REDUCE_MIN
summary: The least element along an axis.
extends: [reduced-shape, unsigned-order]
traits: [picks-extreme]
inputs:
  input: {type: in_out_t, min_rank: 1}
attributes:
  nan_mode: {kind: nan_mode, default: PROPAGATE}
outputs:
  output: {type: in_out_t, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: [i8, i16, i32], needs: PRO-INT}
fixes:
  logical:
    for: type/unsupported
    summary: REDUCE_MIN of bool becomes REDUCE_ALL.
    safety: safe
    when: in_out_t == 'bool'
    build:
      output: {op: REDUCE_ALL, input: input, axis: axis}
    example: {in_out_t: bool}
range: input.range
example: {input: 2x3x_, axis: 1, output: 2x1x_}
