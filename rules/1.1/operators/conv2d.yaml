format: 1
op: CONV2D
extends: scaled-zero-points
inputs:
  input_zp: {shape: [1], constant: unless EXT-DYNAMIC}
  weight_zp: {shape: [1], constant: unless EXT-DYNAMIC}
more_types:
  - in_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    weight_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    out_t: f32
    acc_t: f32
    needs: DEDUCED
  - in_t: [f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    weight_t: [f16, bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    out_t: f16
    acc_t: [f32, bf16]
    needs: DEDUCED
  # Newer than the XML: the conformance generator has these two.
  - in_t: [f16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    weight_t: [f16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    out_t: f16
    acc_t: f16
    needs: DEDUCED
  - in_t: [bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    weight_t: [bf16, fp8e4m3, fp8e5m2, Tosa_BlockScaled]
    out_t: bf16
    acc_t: [f32, bf16]
    needs: DEDUCED
let:
  offsets: "[(input, input_zp), (weight, weight_zp)]"
checks:
  - amends: zero-point
    passes: {in_t: i8, input_zp: 1xi8 = -128, weight_zp: 1xi8 = 0}
    fails: {input_zp: 1xf32 = 1}
  - amends: zero-point-type
    fails: [{weight_zp: 1xf16 = 0}, {input_zp: 1xf16 = 0}]
example: {input_zp: 1xf32 = 0, weight_zp: 1xf32 = 0}
