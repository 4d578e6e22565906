format: 1
op: CAST_FROM_BLOCK_SCALED
summary: Multiplies microscaled values by their scales.
extends: separate-scales
inputs:
  input_data: {type: in_t, shape: S, min_rank: 1}
  input_scale: {type: scale_t, min_rank: 1}
outputs:
  output_data: {type: out_t, shape: S, min_rank: 1}
types:
  - {in_t: fp4e2m1, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP4E2M1}
  - {in_t: fp6e2m3, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP6E2M3}
  - {in_t: fp6e3m2, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP6E3M2}
  - {in_t: fp8e4m3, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP8E4M3}
  - {in_t: fp8e5m2, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-FP8E5M2}
  - {in_t: mxint8, scale_t: fp8ue8m0, out_t: f32, needs: EXT-MX-COMMON and EXT-MX-INT8}
  - {in_t: fp4e2m1, scale_t: fp8ue8m0, out_t: bf16, needs: EXT-MX-COMMON and EXT-MX-FP4E2M1 and EXT-BF16}
  - {in_t: fp6e2m3, scale_t: fp8ue8m0, out_t: bf16, needs: EXT-MX-COMMON and EXT-MX-FP6E2M3 and EXT-BF16}
  - {in_t: fp6e3m2, scale_t: fp8ue8m0, out_t: bf16, needs: EXT-MX-COMMON and EXT-MX-FP6E3M2 and EXT-BF16}
  - {in_t: fp8e4m3, scale_t: fp8ue8m0, out_t: bf16, needs: EXT-MX-COMMON and EXT-MX-FP8E4M3 and EXT-BF16}
  - {in_t: fp8e5m2, scale_t: fp8ue8m0, out_t: bf16, needs: EXT-MX-COMMON and EXT-MX-FP8E5M2 and EXT-BF16}
  - {in_t: mxint8, scale_t: fp8ue8m0, out_t: bf16, needs: EXT-MX-COMMON and EXT-MX-INT8 and EXT-BF16}
let:
  scaled: "[(input_data, input_scale)] + ([] if known(input_data.shape) else [(output_data, input_scale)])"
checks:
  - {amends: whole-blocks, fails: {input_data: 2x48x_, output_data: 2x48x_}}
  - amends: scale-shape
    passes: {input_data: 32x_, input_scale: 1x_, output_data: 32x_}
    fails: [{input_scale: 2x1x_}, {flags: --profile dialect, input_data: "*x_", input_scale: 2x1x_}]
example: {input_data: 2x64x_, input_scale: 2x2x_, output_data: 2x64x_}
