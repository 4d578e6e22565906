format: 1
op: RSQRT
summary: One over the square root of each element.
traits: [elementwise]
inputs:
  input1: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
# -0.0 gives minus infinity.
range: nonnegative_if(input1.low > 0)
example: {input1: 2x3x_, output: 2x3x_}
