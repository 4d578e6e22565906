format: 1
op: IDENTITY
summary: Passes a tensor on unchanged.
traits: [moves-data, elementwise]
inputs:
  input1: {type: in_out_t, shape: S}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: [bool, i8, i16, i32], needs: PRO-INT or PRO-FP}
  - {in_out_t: i4, needs: EXT-INT4}
  - {in_out_t: i48, needs: EXT-INT16}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: fp8e4m3, needs: EXT-FP8E4M3}
  - {in_out_t: fp8e5m2, needs: EXT-FP8E5M2}
computes: input1
range: input1.range
example: {input1: 2x3x_, output: 2x3x_}
