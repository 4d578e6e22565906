format: 1
op: CLAMP
summary: Keeps each element between two bounds.
traits: [picks-extreme, elementwise, clamps]
inputs:
  input: {type: in_out_t, shape: S}
attributes:
  min_val: {kind: number, type: in_out_t}
  max_val: {kind: number, type: in_out_t}
  nan_mode: {kind: nan_mode, default: PROPAGATE}
outputs:
  output: {type: in_out_t, shape: S}
types:
  - {in_out_t: [f32, f16], needs: PRO-FP}
  - {in_out_t: bf16, needs: EXT-BF16}
  - {in_out_t: i8, needs: PRO-INT}
  - {in_out_t: i16, needs: EXT-INT16}
checks:
  - id: bounds-not-nan
    summary: Neither bound is NaN.
    clause: REQUIRE
    breach: invalid
    require: not is_nan(min_val) and not is_nan(max_val)
    message: the bounds are {[min_val, max_val]}, and one is NaN
    help: Use an infinity for a side that has no bound.
    fails: [{max_val: nan}, {min_val: nan}]
  - id: bounds-ordered
    summary: The lower bound is not above the upper one.
    clause: ERROR_IF
    breach: invalid
    after: bounds-not-nan
    require: min_val <= max_val
    message: min_val is {min_val}, above max_val {max_val}
    help: Swap the bounds.
    passes: {min_val: 6}
    fails: {min_val: 7}
fixes:
  maximum-and-minimum:
    for: [type/unsupported, type/needs-version]
    summary: CLAMP of i32 becomes MAXIMUM and MINIMUM.
    safety: safe
    let:
      # TOSA 0.80 writes its bounds as i64.
      least: max(min_val, limits(in_out_t)[0])
      greatest: min(max_val, limits(in_out_t)[1])
    when: input.storage == 'i32' and least <= greatest
    build:
      output: {op: MINIMUM, input1: {op: MAXIMUM, input1: input, input2: least}, input2: greatest}
    example: [{in_out_t: i32}, {in_out_t: i32, min_val: -2147483648, max_val: 2147483647}]
  unsigned:
    for: type/unsigned
    prepares: true
    summary: CLAMP of ui8 or ui16 becomes MAXIMUM and MINIMUM in i32, between CASTs that have their own fixes.
    tolerance: 0
    when: in_out_t in ['ui8', 'ui16'] and not input.is_quantized and not output.is_quantized
    help: computes it in i32
    build:
      raised: {op: MAXIMUM, input1: {op: CAST, input: input, output_type: i32}, input2: "max(min_val, 0)"}
      lowered: {op: MINIMUM, input1: raised, input2: "min(max_val, limits(in_out_t)[1])"}
      output: {op: CAST, input: lowered, output_type: in_out_t}
    example: {in_out_t: ui8, min_val: 20, max_val: 200}
let:
  ignores_nan: nan_mode == 'IGNORE' and is_float(in_out_t)
# A NaN that is ignored becomes the lower bound.
range: "[min(max(end, min_val), max_val) for end in [min_val if ignores_nan else input.low, input.high]]"
example: {input: 2x3x_, output: 2x3x_, min_val: 0, max_val: 6}
