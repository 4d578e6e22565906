format: 1
op: ROW_GATHER_BLOCK_SCALED
summary: Picks runs of rows from values, and from their scales if they have any.
extends: [row-gather, optional-scales]
inputs:
  values: {type: in_out_t, shape: [N, K, C]}
  values_scale: {type: scale_t, shape: [N, K, BLOCKS], optional: true}
  indices: {type: index_t, shape: [N, W]}
  row_count: {type: i32, values: [rows], constant: always}
outputs:
  output: {type: in_out_t, shape: [N, OW, C]}
  output_scale: {type: scale_t, shape: [N, OW, BLOCKS], optional: true}
types:
  - {in_out_t: fp4e2m1, scale_t: fp8ue8m0, index_t: i32, needs: EXT-MX-COMMON and EXT-MX-FP4E2M1}
  - {in_out_t: fp6e2m3, scale_t: fp8ue8m0, index_t: i32, needs: EXT-MX-COMMON and EXT-MX-FP6E2M3}
  - {in_out_t: fp6e3m2, scale_t: fp8ue8m0, index_t: i32, needs: EXT-MX-COMMON and EXT-MX-FP6E3M2}
  - {in_out_t: fp8e4m3, scale_t: fp8ue8m0, index_t: i32, needs: EXT-MX-COMMON and EXT-MX-FP8E4M3}
  - {in_out_t: fp8e5m2, scale_t: fp8ue8m0, index_t: i32, needs: EXT-MX-COMMON and EXT-MX-FP8E5M2}
  - {in_out_t: mxint8, scale_t: fp8ue8m0, index_t: i32, needs: EXT-MX-COMMON and EXT-MX-INT8}
  - {in_out_t: fp4e2m1, scale_t: fp8ue8m0, index_t: i64, needs: EXT-MX-COMMON and EXT-MX-FP4E2M1 and EXT-INT64}
  - {in_out_t: fp6e2m3, scale_t: fp8ue8m0, index_t: i64, needs: EXT-MX-COMMON and EXT-MX-FP6E2M3 and EXT-INT64}
  - {in_out_t: fp6e3m2, scale_t: fp8ue8m0, index_t: i64, needs: EXT-MX-COMMON and EXT-MX-FP6E3M2 and EXT-INT64}
  - {in_out_t: fp8e4m3, scale_t: fp8ue8m0, index_t: i64, needs: EXT-MX-COMMON and EXT-MX-FP8E4M3 and EXT-INT64}
  - {in_out_t: fp8e5m2, scale_t: fp8ue8m0, index_t: i64, needs: EXT-MX-COMMON and EXT-MX-FP8E5M2 and EXT-INT64}
  - {in_out_t: mxint8, scale_t: fp8ue8m0, index_t: i64, needs: EXT-MX-COMMON and EXT-MX-INT8 and EXT-INT64}
  - in_out_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, bool, i8, i16, i32]
    scale_t: none
    index_t: [i32, i64]
    needs: DEDUCED
  - {in_out_t: i64, scale_t: none, index_t: i64, needs: EXT-INT64}
let:
  has_scales: len(inputs) == 4
  scaled: >-
    [(values, values_scale)] + ([] if known(values.shape + values_scale.shape) else [(output, output_scale)])
    if has_scales else []
checks:
  - {amends: whole-blocks, fails: {values: 1x5x48x_, output: 1x6x48x_}}
  - amends: scale-shape
    fails:
      - {values_scale: 1x5x1x_, output_scale: 1x6x1x_}
      - {flags: --profile dialect, values: "*x_", output_scale: 1x6x1x_, values_scale: 1x5x1x_}
      - {flags: --profile dialect, values_scale: "*x_", output_scale: 1x6x1x_}
  - amends: block-size
    passes: [{}, {in_out_t: f32, values_scale: [], output_scale: [], block_size: BLOCK_SIZE_1}]
    fails: [{block_size: BLOCK_SIZE_1}, {in_out_t: f32, values_scale: [], output_scale: []}]
  - amends: scales-kept
    fails: [{output_scale: []}, {in_out_t: f32, values_scale: [], block_size: BLOCK_SIZE_1}]
example: {values_scale: 1x5x2x_, output_scale: 1x6x2x_}
