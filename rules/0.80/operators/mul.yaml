format: 1
op: MUL
inputs:
  shift: null
  # LLVM 20 has this in place of the attribute, and leaves it out where it is 0.
  shift_input: {type: i8, shape: [1], optional: true, constant: always}
attributes:
  shift: {kind: int, default: 0}
types:
  - {in_t: [f32, f16, bf16], out_t: in_t, needs: MI or MT}
  - {in_t: [i8, i16, i32], out_t: i32}
let:
  shift_amount: shift_input.value if len(inputs) == 3 else shift
checks:
  - amends: shift-range
    fails: [{in_t: i32, shift: 64}, {in_t: i32, shift: -1}, {in_t: i32, shift: null, shift_input: 1x_ = 64}]
upgrade:
  build:
    output: {like: this, shift: shift_input if len(inputs) == 3 else shift}
  example: [{in_t: i32, shift: 3}, {in_t: i32, shift: null, shift_input: 1x_ = 3}]
example: {written_as: {shift: i8}}
