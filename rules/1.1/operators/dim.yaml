format: 1
op: DIM
summary: The size of one of a tensor's dimensions.
extends: axis
inputs:
  # The XML makes the tensor a compile-time constant, though only its shape is read.
  input1: {type: in_t, min_rank: 1}
outputs:
  output: {type: shape, shape: [1], constant: always}
needs: EXT-SHAPE
types:
  - {in_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, bool, i64], needs: DEDUCED}
  - {in_t: [fp8ue8m0, fp4e2m1, fp6e2m3, fp6e3m2, mxint8, Tosa_BlockScaled], needs: DEDUCED}
  - {in_t: [i8, i16, i32], needs: PRO-INT}
computes: "[size for d, size in enumerate(input1.shape) if d == axis]"
example: {flags: --extension shape, input1: 2x3x_, axis: 1, output: shape<1>}
