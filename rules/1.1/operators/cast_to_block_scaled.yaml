format: 1
op: CAST_TO_BLOCK_SCALED
summary: Splits floats into microscaled values and their scales.
extends: separate-scales
inputs:
  input_data: {type: in_t, shape: S, min_rank: 1}
outputs:
  output_data: {type: out_t, shape: S, min_rank: 1}
  output_scale: {type: scale_t, min_rank: 1}
types:
  - {in_t: f32, out_t: fp4e2m1, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP4E2M1}
  - {in_t: f32, out_t: fp6e2m3, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP6E2M3}
  - {in_t: f32, out_t: fp6e3m2, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP6E3M2}
  - {in_t: f32, out_t: fp8e4m3, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP8E4M3}
  - {in_t: f32, out_t: fp8e5m2, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP8E5M2}
  - {in_t: f32, out_t: mxint8, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-INT8}
  # The XML asks no EXT-BF16 of this one row.
  - {in_t: bf16, out_t: fp4e2m1, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP4E2M1}
  - {in_t: bf16, out_t: fp6e2m3, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP6E2M3 and EXT-BF16}
  - {in_t: bf16, out_t: fp6e3m2, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP6E3M2 and EXT-BF16}
  - {in_t: bf16, out_t: fp8e4m3, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP8E4M3 and EXT-BF16}
  - {in_t: bf16, out_t: fp8e5m2, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-FP8E5M2 and EXT-BF16}
  - {in_t: bf16, out_t: mxint8, scale_t: fp8ue8m0, needs: EXT-MX-COMMON and EXT-MX-INT8 and EXT-BF16}
let:
  scaled: "[(output_data, output_scale)] + ([] if known(output_data.shape) else [(input_data, output_scale)])"
checks:
  - {amends: whole-blocks, fails: {input_data: 2x48x_, output_data: 2x48x_}}
  - amends: scale-shape
    fails: [{output_scale: 2x1x_}, {flags: --profile dialect, output_data: "*x_", output_scale: 2x1x_}]
example: {input_data: 2x64x_, output_data: 2x64x_, output_scale: 2x2x_}
