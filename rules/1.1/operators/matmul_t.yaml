format: 1
op: MATMUL_T
summary: A batch of matrix products, with B transposed.
extends: [matrix-product, zero-points, scaled-zero-points]
traits: [accumulates]
inputs:
  A: {type: A_t, min_rank: 2}
  B: {type: B_t, min_rank: 2}
  A_zp: {shape: [1], constant: unless EXT-DYNAMIC}
  B_zp: {shape: [1], constant: unless EXT-DYNAMIC}
outputs:
  output: {type: out_t, min_rank: 2}
types:
  - A_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    B_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    out_t: f32
    needs: DEDUCED
  - A_t: [bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    B_t: [f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    out_t: bf16
    needs: DEDUCED
  - {A_t: f16, B_t: [bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled], out_t: bf16, needs: DEDUCED}
  - {A_t: f16, B_t: f16, out_t: f16, needs: PRO-FP}
  - {A_t: i8, B_t: i8, out_t: i32, needs: PRO-INT}
  - {A_t: i16, B_t: i16, out_t: i48, needs: EXT-INT16}
let:
  depth: B.shape[-1]
  width: B.shape[-2]
  offsets: "[(A, A_zp), (B, B_zp)]"
  zero_points:
    A_zp: {element: A_zp.element, value: A_zp.value}
    B_zp: {element: B_zp.element, value: B_zp.value}
checks:
  - amends: batches-broadcast
    passes: {A: 5x2x3x_, output: 5x2x4x_}
    fails: {A: 5x2x3x_, B: 2x4x3x_, output: 5x2x4x_}
  - amends: zero-point
    passes: {A_t: i8, A_zp: 1xi8 = 7, B_zp: 1xi8 = 0}
    fails: [{B_zp: 1xf32 = 7}, {A_zp: 1xf32 = -1}]
  - amends: zero-point-type
    passes:
      - {}
      - {flags: --extension mx-common --extension mx-int8, A_t: bs32_fp8ue8m0_mxint8, A: 1x2x32x_, B: 1x4x32x_}
    fails: [{B_zp: 1xf16 = 0}, {A_zp: 1xf16 = 0}]
fixes:
  transpose:
    for: operator/needs-version
    summary: Under TOSA 1.0, MATMUL_T becomes a TRANSPOSE and a MATMUL.
    safety: safe
    when: known(B.rank) and block_of(A_t) == block_of(B_t) == 1
    build:
      columns: {op: TRANSPOSE, input1: B, perms: "range(B.rank - 2) + [B.rank - 1, B.rank - 2]"}
      alike: {op: MATMUL, like: this, B: columns, output_type: out_t, output_shape: output.shape}
      # f32 holds each of two different float types exactly.
      wide: {op: CAST, each: "factor in [A, columns]", input: factor, output_type: f32, if_needed: true}
      mixed: {op: MATMUL, A: "wide[0]", B: "wide[1]", A_zp: 0, B_zp: 0, output_shape: output.shape}
      output: mixed if A_t != B_t and is_float(A_t) and is_float(B_t) and out_t == 'f32' else alike
    example:
      - {flags: --spec 1.0, A: 5x2x3x_, B: 4x3x_, output: 5x2x4x_}
      - {flags: --spec 1.0, B_t: f16, B_zp: 1xf16 = 0}
multiplications: output.size * depth
example: {A: 1x2x3x_, B: 1x4x3x_, A_zp: 1xf32 = 0, B_zp: 1xf32 = 0, output: 1x2x4x_}
