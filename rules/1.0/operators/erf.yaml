format: 1
op: ERF
summary: The error function of each element.
traits: [elementwise]
inputs:
  input: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
range: "[0 if input.low >= 0 else -1, 1]"
example: {input: 2x3x_, output: 2x3x_}
