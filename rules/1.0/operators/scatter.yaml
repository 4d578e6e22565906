format: 1
op: SCATTER
summary: Replaces rows by index.
extends: indexed
inputs:
  values_in: {type: in_out_t, shape: [N, K, C]}
  indices: {type: index_t, shape: [N, W]}
  input: {type: in_out_t, shape: [N, W, C]}
outputs:
  values_out: {type: in_out_t, shape: [N, K, C]}
checks:
  - id: too-many-indices
    summary: There are no more indices than rows, since no row may be written twice.
    clause: REQUIRE
    breach: invalid
    require: W <= K
    message: "{W} indices into {K} rows must write some row twice"
    help: Write each row at most once.
    passes: {indices: 1x5x_, input: 1x5x3x_}
    fails: {indices: 1x6x_, input: 1x6x3x_}
  - id: duplicate-index
    summary: Constant indices name each row at most once in a batch.
    clause: REQUIRE
    breach: invalid
    after: too-many-indices
    when: indices.is_constant
    require: len(repeats(indices)) == 0
    message: the index at {repeats(indices)[0][0]} writes row {repeats(indices)[0][1]} a second time
    help: Keep only the write that should win.
    passes: {indices: "1x2x_ = [[3, 1]]"}
    fails: {indices: "1x2x_ = [[3, 3]]"}
fixes:
  through-i8:
    for: [type/unsupported, type/needs-version]
    summary: SCATTER of bool goes through i8.
    safety: safe
    when: in_out_t == 'bool'
    build:
      scattered:
        like: this
        values_in: {op: CAST, input: values_in, output_type: i8}
        input: {op: CAST, input: input, output_type: i8}
      values_out: {op: CAST, input: scattered, output_type: bool}
    example: {in_out_t: bool, index_t: i32, indices: "1x2x_ = [[3, 1]]"}
range: hull([values_in.range, input.range])
example: {values_in: 1x5x3x_, indices: 1x2x_, input: 1x2x3x_, values_out: 1x5x3x_}
