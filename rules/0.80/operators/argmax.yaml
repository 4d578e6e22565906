format: 1
op: ARGMAX
extends: nan-mode
attributes:
  # Only LLVM 20 writes it.
  nan_mode: {kind: nan_mode, optional: true}
types:
  - {in_t: [f32, f16, bf16], out_t: i32, needs: MI or MT}
  - {in_t: [i8, i16], out_t: i32}
upgrade:
  - when: not is_float(in_t) or known(nan_mode)
    build:
      output: {like: this}
  - safety: unsafe
    help: ARGMAX of a row with a NaN then gives the first NaN's index, and no longer the row's last index
    build:
      output: {like: this}
