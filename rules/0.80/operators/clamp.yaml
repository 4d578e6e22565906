format: 1
op: CLAMP
extends: nan-mode
# MLIR writes two pairs of bounds, and the element type says which counts.
attributes:
  # Only LLVM 20 writes it.
  nan_mode: {kind: nan_mode, optional: true}
  min_val: null
  max_val: null
  min_int: number
  max_int: number
  min_fp: number
  max_fp: number
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [i8, i16]}
let:
  # A formula that read a missing nan_mode would give no range, so it allows for either mode.
  ignores_nan: is_float(in_out_t)
  min_val: min_fp if is_float(in_out_t) else min_int
  max_val: max_fp if is_float(in_out_t) else max_int
checks:
  - {amends: bounds-not-nan, fails: {max_fp: nan}}
  - amends: bounds-ordered
    let:
      suffix: "'fp' if is_float(in_out_t) else 'int'"
    message: min_{suffix} is {min_val}, above max_{suffix} {max_val}
    passes: {min_fp: 6, min_int: 7}
    fails: [{min_fp: 7}, {in_out_t: i8, min_int: 7}]
  - id: bounds-in-range
    summary: Some value of an integer type lies between the bounds. A bound past its end of the type stands for that end.
    clause: Arguments
    breach: invalid
    after: bounds-ordered
    when: is_integer(in_out_t)
    require: min_int <= limits(input.storage)[1] and max_int >= limits(input.storage)[0]
    message: the bounds are {[min_int, max_int]}, but {input.storage} holds {limits(input.storage)}
    help: Give the bounds as stored values, with the zero point added.
    passes: [{in_out_t: i8, min_int: 127, max_int: 2147483647}, {in_out_t: i8, min_int: -1000, max_int: -128}]
    fails: [{in_out_t: i8, min_int: 128, max_int: 255}, {in_out_t: i8, min_int: -1000, max_int: -129}]
upgrade:
  build:
    output:
      like: this
      min_val: min_fp if is_float(in_out_t) else max(min_int, limits(input.storage)[0])
      max_val: max_fp if is_float(in_out_t) else min(max_int, limits(input.storage)[1])
example:
  min_int: 0
  max_int: 6
  min_fp: 0
  max_fp: 6
  written_as: {min_int: i64, max_int: i64, min_fp: f32, max_fp: f32}
