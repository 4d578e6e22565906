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
    when: input1.element in ['i8', 'i16']
    require: is_folded
    message: "{op} is on {input1.element}, but the NPU shifts only i32"
    help: CAST to i32, shift, and CAST back.
    passes:
      - {in_out_t: i32}
      - |
        func.func @main() -> tensor<2x1xi8> {
          %c = "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> tensor<2xi8>
          %shape = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
          %same = tosa.identity %c : (tensor<2xi8>) -> tensor<2xi8>
          %row = tosa.reshape %same, %shape : (tensor<2xi8>, !tosa.shape<2>) -> tensor<1x2xi8>
          %t = tosa.transpose %row {perms = array<i32: 1, 0>} : (tensor<1x2xi8>) -> tensor<2x1xi8>
          %y = tosa.logical_left_shift %t, %t : (tensor<2x1xi8>, tensor<2x1xi8>) -> tensor<2x1xi8>
          return %y : tensor<2x1xi8>
        }
    fails:
      - {in_out_t: i8}
      - {op: ARITHMETIC_RIGHT_SHIFT, in_out_t: i8, input1: 2x_ = 1, input2: 2x_ = 1, output: 2x_}
      - {op: LOGICAL_LEFT_SHIFT, in_out_t: i8, input1: 2x_, input2: 2x_ = 1, output: 2x_}
      - {op: LOGICAL_LEFT_SHIFT, in_out_t: i8, input1: 2x_ = 1, input2: 2x_, output: 2x_}
      - {op: LOGICAL_LEFT_SHIFT, in_out_t: i16, input1: 2x_, input2: 2x_, output: 2x_}
    fix:
      summary: A shift of i8 or i16 is done in i32, between CASTs.
      safety: safe
      when: input1.storage == in_out_t
      build:
        wide: {op: CAST, each: "operand in [input1, input2]", input: operand, output_type: i32}
        output: {op: CAST, input: {like: this, input1: "wide[0]", input2: "wide[1]"}, output_type: in_out_t}
      example: {in_out_t: i8, input1: 2x3x_, input2: "1x3x_ = [[0, 3, 7]]", output: 2x3x_}
