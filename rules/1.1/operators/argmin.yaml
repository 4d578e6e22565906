format: 1
op: ARGMIN
# Newer than the XML: the serialization schema and the conformance generator have it, with ARGMAX's types.
summary: The index of the least element along an axis.
extends: axis
traits: [gives-index]
inputs:
  input: {type: in_t, min_rank: 1}
attributes:
  nan_mode: {kind: nan_mode, default: PROPAGATE}
outputs:
  output: {type: out_t}
needs: EXT-ARGMIN
types:
  - {in_t: [f32, f16, bf16, fp8e4m3, fp8e5m2], out_t: [i32, i64], needs: DEDUCED}
  - {in_t: i8, out_t: i32, needs: PRO-INT}
  - {in_t: i16, out_t: i32, needs: EXT-INT16}
  - {in_t: [i8, i16, i32, i64], out_t: i64, needs: EXT-INT64}
let:
  rank: first_known([input.rank, output.rank + 1])
  remaining: input.shape[:axis] + input.shape[axis + 1:]
checks:
  - id: output-shape
    summary: The output is the input without the axis.
    clause: as ARGMAX
    breach: invalid
    after: axis-in-range
    require: output.shape == remaining
    message: the output has the shape {output.shape}, but {input.shape} without axis {axis} is {remaining}
    help: ARGMIN drops its axis. Reshape afterwards to keep it.
    passes: [{}, {input: 2x3x4x_, output: 2x4x_}]
    fails: {output: 2x1x_}
  - amends: axis-in-range
    passes: [{}, {flags: --profile dialect, input: "*x_"}]
    fails:
      - {axis: 2}
      - {flags: --profile dialect, input: "*x_", axis: 2}
      - {flags: --profile dialect, output: "*x_", axis: 2}
fixes:
  first-least:
    for: type/unsupported
    summary: ARGMIN of i32 becomes an ARGMAX of i8, among marks of where REDUCE_MIN's result is.
    safety: safe
    # Known values are better folded.
    when: >-
      (in_t == 'i32' or (in_t == 'i64' and 'EXT-INT64' in features)) and not input.is_quantized
      and not known(input.values)
    build:
      is_least: {op: EQUAL, input1: input, input2: {op: REDUCE_MIN, input: input, axis: axis}}
      output: {op: ARGMAX, input: {op: CAST, input: is_least, output_type: i8}, axis: axis, output_type: out_t}
    example: {in_t: i32, out_t: i32}
  reverse-order:
    for: [operator/needs-version, operator/needs-extension]
    summary: Where the target lacks it, ARGMIN becomes an ARGMAX of -x, or for integers of -1 - x.
    safety: safe
    when: in_t in ['i8', 'i16', 'i32'] and input.storage == in_t or is_float(in_t)
    build:
      # NEGATE lacks the 8-bit floats.
      real: {op: CAST, input: input, output_type: "'f16' if bits(in_t) == 8 else in_t", if_needed: true}
      negated: {op: NEGATE, input1: real, input1_zp: 0, output_zp: 0}
      complement: {op: SUB, input1: -1, input2: {op: CAST, input: input, output_type: i32, if_needed: true}}
      narrow: {op: CAST, input: complement, output_type: in_t, if_needed: true}
      output: {op: ARGMAX, like: this, input: negated if is_float(in_t) else narrow, output_type: out_t}
    example: [{flags: --spec 1.0}, {flags: --spec 1.1, in_t: i8}]
range: "[0, input.shape[axis] - 1]"
example: {flags: --extension argmin, input: 2x3x_, axis: 1, output: 2x_}
