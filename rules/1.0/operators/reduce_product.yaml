format: 1
op: REDUCE_PRODUCT
summary: The product along an axis.
extends: reduced-shape
inputs:
  input: {type: in_out_t, min_rank: 1}
outputs:
  output: {type: in_out_t, min_rank: 1}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
range: nonnegative_if(is_float(in_out_t) and input.low >= 0)
example: {input: 2x3x_, axis: 1, output: 2x1x_}
