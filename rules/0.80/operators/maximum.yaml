format: 1
op: MAXIMUM
extends: nan-mode
attributes:
  # Only LLVM 20 writes it.
  nan_mode: {kind: nan_mode, optional: true}
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: i32}
let:
  ignores_nan: first_known([nan_mode == 'IGNORE', false]) and is_float(in_out_t)
