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
  # A formula that read a missing nan_mode would give no range, so it allows for either mode.
  ignores_nan: is_float(in_out_t)
