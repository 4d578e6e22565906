format: 1
# ARITHMETIC_RIGHT_SHIFT and LOGICAL_LEFT_SHIFT on the Ethos-U55.
let:
  is_folded: >-
    output.is_constant
    and all(name in ['CONST', 'IDENTITY', 'RESHAPE', 'TRANSPOSE', 'LOGICAL_LEFT_SHIFT'] for name in output.computed_by)
checks:
  - id: ethos-u55/shift-type
    summary: A shift is on i32, unless it is a left shift of constants, which Vela works out itself.
    clause: Vela's constraints
    breach: unsupported
    when: input1.element in ['i8', 'i16']
    require: is_folded
    message: "{op} is on {input1.element}, but the NPU shifts only i32"
    help: CAST to i32, shift, and CAST back.
    passes: {in_out_t: i32}
    fails: {in_out_t: i8}
    more_examples: examples/shifts.yaml
    fix:
      summary: A shift of i8 or i16 is done in i32, between CASTs.
      safety: safe
      when: input1.storage == in_out_t
      build:
        wide: {op: CAST, each: "operand in [input1, input2]", input: operand, output_type: i32}
        output: {op: CAST, input: {like: this, input1: "wide[0]", input2: "wide[1]"}, output_type: in_out_t}
      example: {in_out_t: i8, input1: 2x3x_, input2: "1x3x_ = [[0, 3, 7]]", output: 2x3x_}
