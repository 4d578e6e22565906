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
fixes:
  gather:
    for: operator/needs-version
    summary: Under TOSA 1.0, ROW_GATHER becomes a GATHER with an index for each row.
    safety: safe
    when: known([N, W]) and 1 <= rows <= K
    build:
      each_row:
        op: ADD
        input1: {op: RESHAPE, input1: indices, shape: [N, W, 1]}
        input2: {op: CONST, values: range(rows), output_type: index_t, output_shape: [1, 1, rows]}
      listed: {op: RESHAPE, input1: each_row, shape: [N, W * rows]}
      output: {op: GATHER, values: values, indices: indices if rows == 1 else listed}
    example: {flags: --spec 1.0, indices: "1x2x_ = [[2, 0]]"}
range: values.range
