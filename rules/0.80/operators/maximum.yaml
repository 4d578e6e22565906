format: 1
op: MAXIMUM
attributes:
  nan_mode: null
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: i32}
let:
  # LLVM 20 has a nan_mode, which this version does not read.
  ignores_nan: is_float(in_out_t)
