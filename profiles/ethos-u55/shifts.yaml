format: 1
# ARITHMETIC_RIGHT_SHIFT and LOGICAL_LEFT_SHIFT on the Ethos-U55.
let:
  is_folded: >-
    op == 'LOGICAL_LEFT_SHIFT' and output.is_constant and all(name in
    ['CONST', 'IDENTITY', 'RESHAPE', 'TRANSPOSE', 'MUL', 'LOGICAL_LEFT_SHIFT'] for name in output.computed_by)
checks:
  - id: ethos-u55/shift-type
    summary: A shift is on i32, unless it is a left shift of constants, which Vela works out itself.
    clause: Vela's constraints
    when: input1.element in ['i8', 'i16']
    require: is_folded
    message: "{op} is on {input1.element}, but the NPU shifts only i32"
    help: CAST to i32, shift, and CAST back.
    passes: {in_out_t: i32}
    fails:
      - {in_out_t: i8}
      - {op: ARITHMETIC_RIGHT_SHIFT, in_out_t: i8, input1: 2x_ = 1, input2: 2x_ = 1, output: 2x_}
      - {op: LOGICAL_LEFT_SHIFT, in_out_t: i8, input1: 2x_, input2: 2x_ = 1, output: 2x_}
      - {op: LOGICAL_LEFT_SHIFT, in_out_t: i8, input1: 2x_ = 1, input2: 2x_, output: 2x_}
      - {op: LOGICAL_LEFT_SHIFT, in_out_t: i16, input1: 2x_, input2: 2x_, output: 2x_}
