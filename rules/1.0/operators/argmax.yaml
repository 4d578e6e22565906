format: 1
op: ARGMAX
summary: The index of the greatest element along an axis.
extends: [axis, unsigned-order]
traits: [gives-index]
inputs:
  input: {type: in_t, min_rank: 1}
attributes:
  nan_mode: {kind: nan_mode, default: PROPAGATE}
outputs:
  output: {type: out_t}
types:
  - {in_t: [f32, f16], out_t: i32, needs: PRO-FP}
  - {in_t: bf16, out_t: i32, needs: EXT-BF16}
  - {in_t: fp8e4m3, out_t: i32, needs: EXT-FP8E4M3}
  - {in_t: fp8e5m2, out_t: i32, needs: EXT-FP8E5M2}
  - {in_t: i8, out_t: i32, needs: PRO-INT}
  - {in_t: i16, out_t: i32, needs: EXT-INT16}
let:
  rank: first_known([input.rank, output.rank + 1])
  remaining: input.shape[:axis] + input.shape[axis + 1:]
checks:
  - id: output-shape
    summary: The output is the input without the axis.
    clause: ERROR_IF
    breach: invalid
    after: axis-in-range
    require: output.shape == remaining
    message: the output has the shape {output.shape}, but {input.shape} without axis {axis} is {remaining}
    help: ARGMAX drops its axis. Reshape afterwards to keep it.
    passes: [{}, {input: 2x3x4x_, output: 2x4x_}]
    fails: {output: 2x1x_}
  - amends: axis-in-range
    passes: [{}, {flags: --profile dialect, input: "*x_"}]
    fails:
      - {axis: 2}
      - {flags: --profile dialect, input: "*x_", axis: 2}
      - {flags: --profile dialect, output: "*x_", axis: 2}
fixes:
  first-greatest:
    for: [type/unsupported, type/needs-version]
    summary: ARGMAX of i32 becomes an ARGMAX of i8, among marks of where REDUCE_MAX's result is.
    safety: safe
    # Known values are better folded.
    when: >-
      (in_t == 'i32' or (in_t == 'i64' and 'EXT-INT64' in features)) and not input.is_quantized
      and not known(input.values)
    build:
      is_greatest: {op: EQUAL, input1: input, input2: {op: REDUCE_MAX, input: input, axis: axis}}
      output: {like: this, input: {op: CAST, input: is_greatest, output_type: i8}, output_type: out_t}
    example:
      - {in_t: i32, out_t: i32}
      - {in_t: i32, out_t: i32, input: 5x_, axis: 0, output: _}
  through-i8:
    for: type/unsupported
    summary: ARGMAX of bool goes through i8.
    safety: safe
    when: in_t == 'bool'
    build:
      output: {like: this, input: {op: CAST, input: input, output_type: i8}, output_type: out_t}
    example: {in_t: bool, out_t: i32}
range: "[0, input.shape[axis] - 1]"
example: {input: 2x3x_, axis: 1, output: 2x_}
