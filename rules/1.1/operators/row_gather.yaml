format: 1
op: ROW_GATHER
summary: Picks runs of rows by the index of the first.
extends: row-gather
inputs:
  values: {type: in_out_t, shape: [N, K, C]}
  indices: {type: index_t, shape: [N, W]}
  row_count: {type: i32, values: [rows], constant: always}
outputs:
  output: {type: in_out_t, shape: [N, OW, C]}
types:
  - in_out_t: [f32, f16, bf16, fp8e4m3, fp8e5m2, bool, i8, i32, i64, Tosa_BlockScaled]
    index_t: [i32, i64]
    needs: DEDUCED
  - {in_out_t: i16, index_t: [i32, i64], needs: EXT-INT16 and DEDUCED}
checks:
  - amends: too-many-rows
    passes: {row_count: 1x_ = 5, output: 1x10x64x_}
range: values.range
