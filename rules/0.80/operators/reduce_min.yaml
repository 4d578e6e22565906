format: 1
op: REDUCE_MIN
extends: nan-mode
attributes:
  # Only LLVM 20 writes it.
  nan_mode: {kind: nan_mode, optional: true}
types:
  - {in_out_t: [f32, f16, bf16], needs: MI or MT}
  - {in_out_t: [i8, i16, i32]}
