format: 1
op: MUL
inputs:
  shift: null
attributes:
  # LLVM 20 leaves out a shift of 0.
  shift: {kind: int, default: 0}
types:
  - {in_t: [f32, f16, bf16], out_t: in_t, needs: MI or MT}
  - {in_t: [i8, i16, i32], out_t: i32}
let:
  shift_amount: shift
example: {written_as: {shift: i8}}
